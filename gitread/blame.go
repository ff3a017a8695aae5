package gitread

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"
)

// BlameLine says which commit last changed one line.
type BlameLine struct {
	// Line counts from 1.
	Line int
	Text string
	// ID is "" for a line that is not committed yet.
	ID, Author, Subject string
	Time                time.Time
	// OldPath and OldLine say where the line was in that commit. OldPath is "" if that is outside the workspace.
	OldPath string
	OldLine int
}

// Blame annotates the file as it is on disk.
func (r *Repo) Blame(ctx context.Context, path string) ([]BlameLine, error) {
	path, err := r.checkPath(r.root, path)
	if err != nil {
		return nil, err
	}
	g, err := r.guard(ctx, history)
	if err != nil {
		return nil, err
	}
	out, err := r.output(ctx, g.call(slices.Concat([]string{"blame", "--porcelain", "--encoding=UTF-8"}, r.blameOptions(g.config), []string{"--", path})...))
	if err != nil {
		return nil, err
	}
	var lines []BlameLine
	var commit *BlameLine
	commits := map[string]*BlameLine{} // git describes a commit only the first time
	for line := range strings.Lines(out) {
		line = strings.TrimSuffix(line, "\n")
		key, value, _ := strings.Cut(line, " ")
		switch {
		case commit == nil:
			commit = commits[key]
			if commit == nil {
				commit = &BlameLine{}
				commits[key] = commit
				if strings.Trim(key, "0") != "" {
					commit.ID = key
				}
			}
			oldLine, _, _ := strings.Cut(value, " ")
			commit.OldLine, _ = strconv.Atoi(oldLine)
		case strings.HasPrefix(line, "\t"):
			commit.Line = len(lines) + 1
			commit.Text = strings.TrimSuffix(line[1:], "\r")
			lines = append(lines, *commit)
			commit = nil
		case key == "author":
			commit.Author = value
		case key == "author-time":
			commit.Time = unixTime(value)
		case key == "summary":
			commit.Subject = value
		case key == "filename":
			if unquoted, err := strconv.Unquote(value); err == nil && value[0] == '"' {
				value = unquoted
			}
			commit.OldPath = ""
			if oldPath, inside := r.relativeToRoot(value); inside {
				commit.OldPath = oldPath
			}
		}
	}
	return lines, nil
}
