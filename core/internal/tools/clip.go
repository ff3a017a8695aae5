package tools

import (
	"fmt"
	"strings"
)

// Clip cuts the middle out of a text that is too long to send to a model.
func (r *Registry) Clip(text string) string {
	if len(text) <= int(r.config.Limits.OutputBytes) {
		return text
	}
	head, tail := r.ends(text)
	cut := text[len(head) : len(text)-len(tail)]
	first := strings.Count(head, "\n") + 1
	return fmt.Sprintf("%s\n[… cut: %d bytes, lines %d to %d of this output; ask for less to see them …]\n%s",
		strings.ToValidUTF8(strings.TrimSuffix(head, "\n"), ""), len(cut), first, first+strings.Count(strings.TrimSuffix(cut, "\n"), "\n"), strings.ToValidUTF8(tail, ""))
}

// ends returns what Clip keeps of a text that is too long.
func (r *Registry) ends(text string) (head, tail string) {
	const room = 200 // for the mark
	half := max(int(r.config.Limits.OutputBytes)-room, 0) / 2
	head = text[:half]
	tail = text[len(text)-half:]
	if end := strings.LastIndexByte(head, '\n'); end > half/2 {
		head = head[:end+1]
	}
	if start := strings.IndexByte(tail, '\n'); start >= 0 && start < half/2 {
		tail = tail[start+1:]
	}
	return head, tail
}
