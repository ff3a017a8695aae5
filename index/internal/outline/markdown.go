package outline

import "bytes"

// headings lists a Markdown file's headings, each contained by the one above it in level.
func headings(text []byte) []Definition {
	var defs []Definition
	var above [7]string // the last heading of each level
	var fence, previous []byte
	add := func(level, start, end, offset int, name []byte) {
		d := Definition{Name: string(name), Kind: Heading, offset: offset, Start: start, End: end}
		for _, outer := range above[:level] {
			if outer != "" {
				d.Container = outer
			}
		}
		clear(above[level:])
		defs = append(defs, d)
		above[level] = d.Name
	}
	at := 0
	for raw := range bytes.Lines(text) {
		line := bytes.TrimRight(raw, " \t\r\n")
		bare := bytes.TrimLeft(line, " ")
		marks := len(line) - len(bytes.TrimLeft(line, "#"))
		paragraph := previous
		previous = nil
		switch {
		case fence != nil:
			if bytes.HasPrefix(bare, fence) {
				fence = nil
			}
		case at == 0 && string(line) == "---": // front matter
			fence = line
		case bytes.HasPrefix(bare, []byte("```")) || bytes.HasPrefix(bare, []byte("~~~")):
			rest := bytes.TrimLeft(bare, string(bare[:1]))
			if !bytes.Contains(rest, []byte("`")) {
				fence = bare[:len(bare)-len(rest)]
			}
		case 0 < marks && marks <= 6 && marks < len(line) && (line[marks] == ' ' || line[marks] == '\t'):
			name := bytes.TrimLeft(line[marks:], " \t")
			offset := at + len(line) - len(name)
			if cut := bytes.TrimRight(name, "#"); bytes.HasSuffix(cut, []byte(" ")) {
				name = bytes.TrimRight(cut, " ")
			}
			add(marks, at, at+len(line), offset, name)
		case paragraph != nil && len(line) > 1 && (len(bytes.Trim(line, "=")) == 0 || len(bytes.Trim(line, "-")) == 0):
			level, start := 1, at-len(paragraph)
			if line[0] == '-' {
				level = 2
			}
			add(level, start, at, start, bytes.TrimSpace(paragraph))
		case len(line) > 0 && !bytes.ContainsAny(line[:1], " \t-*>|"):
			previous = raw
		}
		at += len(raw)
	}
	return defs
}
