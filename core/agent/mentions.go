package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"kazma/core/ide"
	"kazma/index/typed"
)

const (
	maxMentions = 20
	// maxImageBytes is the largest image that every vendor takes, once it is encoded as base64.
	maxImageBytes = 3_750_000
)

// lineRange matches the end of a mention that names a line or a range of lines.
var lineRange = regexp.MustCompile(`^(.+):(\d{1,9})(?:-(\d{1,9}))?$`)

// attachMentions adds to a prompt the files and folders that its text names as @path or @"a path". With
// @path:10-20 it adds just those lines, and a picture is added as an image. A word that names nothing, such
// as a Python decorator, is ignored. It fails for lines that a file does not have, and for an image that cannot be sent.
func attachMentions(ctx context.Context, ws *ide.Workspace, caller ide.Caller, prompt *Prompt) error {
	attached := 0
	for _, name := range mentionsIn(prompt.Text) {
		found, err := attachMention(ctx, ws, caller, prompt, name)
		if err != nil {
			return fmt.Errorf("@%s cannot be attached: %w", name, err)
		}
		if found {
			attached++
		}
		if attached == maxMentions {
			break
		}
	}
	return nil
}

// withoutCodeBlocks returns a text without the lines inside its Markdown fences.
func withoutCodeBlocks(text string) string {
	var kept strings.Builder
	fence := ""
	for line := range strings.Lines(text) {
		marks := line[:len(line)-len(strings.TrimLeft(line, "`"))]
		switch {
		case fence == "" && len(marks) >= 3:
			fence = marks
		case fence == "":
			kept.WriteString(line)
		case len(marks) >= len(fence):
			fence = ""
		}
	}
	return kept.String()
}

// mentionsIn returns the words of a text that follow an @, once each. Quoted code mentions nothing.
func mentionsIn(text string) (names []string) {
	seen := map[string]bool{"": true}
	parts := strings.Split(" "+typed.Spaces(withoutCodeBlocks(text)), "@")
	for i := 1; i < len(parts); i++ {
		if before := parts[i-1]; before == "" || !strings.ContainsRune(" \t\n(", rune(before[len(before)-1])) {
			continue
		}
		name := strings.Join(parts[i:min(i+3, len(parts))], "@") // a path may hold @ too
		var quoted string
		if rest, ok := strings.CutPrefix(name, `"`); ok {
			quoted, name, _ = strings.Cut(rest, `"`)
		}
		name = strings.TrimRight(name[:strings.IndexAny(name+" ", " \t\r\n")], ".,;:!?)")
		if quoted != "" && !lineRange.MatchString(quoted+name) {
			name = ""
		}
		name = quoted + name
		if !seen[name] {
			seen[name] = true
			names = append(names, name)
		}
	}
	return names
}

func attachMention(ctx context.Context, ws *ide.Workspace, caller ide.Caller, prompt *Prompt, name string) (found bool, err error) {
	attach := func(tool string, args map[string]any) ide.Result {
		result := ws.Tools.Call(ctx, caller, tool, arguments(args))
		if result.Status == ide.OK {
			prompt.Attachments = append(slices.Clip(prompt.Attachments), Attachment{Name: name, Text: result.Output})
		}
		return result
	}
	for _, tool := range []string{"file_read", "file_list"} {
		if attach(tool, map[string]any{"path": name}).Status == ide.OK {
			return true, nil
		}
	}
	match := lineRange.FindStringSubmatch(name)
	if match == nil {
		raw, _ := ws.Tools.ReadForAgent(ctx, name) // what cannot be read is no image
		return prompt.AddImage(raw)
	}
	if _, err := ws.Tools.ReadForAgent(ctx, match[1]); err != nil {
		return false, nil
	}
	// The pattern has checked that these are numbers.
	first, _ := strconv.Atoi(match[2])
	last, _ := strconv.Atoi(cmp.Or(match[3], match[2]))
	if first < 1 || last < first {
		return false, errors.New("lines count from 1, and a range goes from the first to the last, as in 10-20")
	}
	return true, attach("file_read", map[string]any{"path": match[1], "offset": first, "limit": last - first + 1}).Err()
}

// AddImage adds data to the prompt if it is an image that models take, and reports whether it is.
func (p *Prompt) AddImage(data []byte) (isImage bool, err error) {
	kind := http.DetectContentType(data)
	if !slices.Contains([]string{"image/png", "image/jpeg", "image/webp", "image/gif"}, kind) {
		return false, nil
	}
	if len(data) > maxImageBytes {
		return true, fmt.Errorf("the image has %s, and model servers take up to %s; scale it down or crop it", humanize.Bytes(uint64(len(data))), humanize.Bytes(maxImageBytes))
	}
	p.Images = append(slices.Clip(p.Images), Image{MIME: kind, Data: data})
	return true, nil
}
