package tools

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/dustin/go-humanize"

	"kazma/core/changeset"
	"kazma/core/internal/remedy"
	"kazma/core/patch"
	"kazma/core/workspace"
)

type readArgs struct {
	Path   string `json:"path"`
	Offset int    `json:"offset,omitempty" jsonschema:"first line, from 1"`
	Limit  int    `json:"limit,omitempty" jsonschema:"most lines"`
}

func fileRead(ctx context.Context, c *call, args readArgs) (string, error) {
	if args.Offset < 0 || args.Limit < 0 {
		return "", errors.New("offset and limit count lines and cannot be negative")
	}
	if err := c.checkRead(args.Path); err != nil {
		return "", err
	}
	c.waitIfLarge(args.Path)
	raw, err := c.guard.ReadFile(args.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", cmp.Or(c.refuseLeftOut(path.Clean(args.Path)), c.noteRead(ctx, args.Path, nil), err)
	}
	if err != nil {
		return "", err
	}
	if patch.IsBinary(raw) {
		return "", fmt.Errorf("%s is a binary file (%s); only text can be read", args.Path, humanize.IBytes(uint64(len(raw))))
	}
	text, _ := patch.Decode(raw)
	cells, asCells := parseNotebook(args.Path, text)
	if asCells {
		text = []byte(cells.Cells())
	}
	first, total := max(args.Offset, 1), 0
	start, end := 0, 0 // of the chosen lines in text
	for line := range bytes.Lines(text) {
		total++
		if total < first {
			start += len(line)
		}
		if total < first || args.Limit == 0 || total-first < args.Limit {
			end += len(line)
		}
	}
	chosen := string(text[start:end])
	if first > max(total, 1) {
		return "", fmt.Errorf("offset %d is past the end of %s, which has %d lines", first, args.Path, total)
	}
	if asCells { // the lines that were shown are not those of the file
		return chosen, c.noteRead(ctx, args.Path, &changeset.File{Data: raw}, LineRange{First: 1})
	}
	return chosen, c.noteRead(ctx, args.Path, &changeset.File{Data: raw}, c.linesShown(chosen, first, total)...)
}

// linesShown returns the lines that a model gets of a text that starts at line first of total, once it is clipped.
func (c *call) linesShown(text string, first, total int) []LineRange {
	last := first + strings.Count(strings.TrimSuffix(text, "\n"), "\n")
	shown := LineRange{First: first}
	if last < total {
		shown.Last = last
	}
	if len(text) <= int(c.config.Limits.OutputBytes) {
		return []LineRange{shown}
	}
	head, tail := c.ends(text)
	shown.First = last - strings.Count(strings.TrimSuffix(tail, "\n"), "\n")
	return []LineRange{{first, first + strings.Count(strings.TrimSuffix(head, "\n"), "\n")}, shown}
}

func (c *call) noteRead(ctx context.Context, path string, file *changeset.File, shown ...LineRange) error {
	if c.caller.Reads == nil {
		return nil
	}
	target, err := c.guard.Resolve(path, workspace.Read)
	if err != nil {
		return err
	}
	return c.NoteRead(ctx, c.caller, target.Name, file, shown...)
}

type listArgs struct {
	Path string `json:"path,omitempty" jsonschema:"default: the root"`
}

func fileList(_ context.Context, c *call, args listArgs) (string, error) {
	entries, err := c.guard.List(args.Path)
	if err != nil {
		return "", err
	}
	var listing strings.Builder
	for _, entry := range entries {
		listing.WriteString(entry.Name)
		if entry.Folder {
			listing.WriteByte('/')
		}
		if entry.Link != "" {
			listing.WriteString(" -> " + entry.Link)
		}
		listing.WriteByte('\n')
	}
	if len(entries) == 0 {
		return "The folder is empty.", nil
	}
	return listing.String(), nil
}

// SearchPath checks the path of a search, and returns it as the index takes it.
func SearchPath(guard *workspace.Guard, path string) (string, error) {
	target, err := guard.Resolve(path, workspace.Read)
	if err != nil || target.Name == "." {
		return "", err
	}
	if target.InLayer {
		return "", &remedy.Error{Cause: fmt.Errorf("%s is in an ignored folder, which only commands can search in a sandbox", path), Person: "; use grep", Model: "; run grep with shell_exec"}
	}
	if info, err := target.Stat(); err != nil {
		return "", err
	} else if info == nil {
		return "", fmt.Errorf("%s: %w; name a file or folder, relative to the workspace root", path, fs.ErrNotExist)
	}
	// A search passes over what it cannot read, which here would look like no hit.
	return target.Name, target.CheckReadable()
}
