package viewer

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"kazma/core/ide"
	"kazma/core/patch"
	"kazma/core/terminal"
	"kazma/tui/diffview"
)

// Page is text that goes above the files, such as a commit's message or a command's output.
type Page struct {
	// Name names the page in the outline. A page without one has no row there.
	Name string
	// Header holds lines that stand out, above the text.
	Header []string
	Text   string
	// Colours are the styles in which a command printed parts of Text.
	Colours []terminal.Span
}

// Row is a line in the outline of some changes. It is a file's heading if Hunk
// is -1, the page of text if File is -1, and otherwise a hunk.
type Row struct{ File, Hunk int }

func (r Row) heading() bool { return r.File >= 0 && r.Hunk < 0 }

// File is one file's change, as it is shown.
type File struct {
	ide.ReviewFile
	// onlyNew says that this is just what has changed since the file was seen.
	onlyNew bool
	// readOnly is set for a part of a card that cannot be taken back, such as an edit that was never applied.
	readOnly bool
}

// unchanged reports whether the file is listed only because it has comments.
func (f File) unchanged() bool { return f.Count == 0 }

// displayed returns the diff that is drawn: the user's edit of the file, if there is one.
func (f File) displayed() ide.Diff {
	if f.Edit != nil {
		return *f.Edit
	}
	return f.Diff
}

// Changes is something to review: an optional page of text, then files.
type Changes struct {
	// Review says what can be done with the files, and its Title what is compared with what.
	Review ide.Review
	Page   Page
	Files  []File
	Rows   []Row
	// TakeBack, if set, replaces the service's way of taking back a part of a file.
	TakeBack func(ctx context.Context, file ide.Diff, part ide.Selection) ide.Result

	// compared is set for diffs that did not come from a review of the service, and so have no seen marks.
	compared bool
	// partial is set for a first look at large changes. It may lack files, and it shows no code as moved.
	partial bool
	content *diffview.Content
	list    []listRow
}

// ErrorPage is a page that says why there is nothing to review.
func ErrorPage(title string, err error) Changes {
	c := Changes{Review: ide.Review{Title: title}, Page: Page{Name: title, Header: strings.Split(err.Error(), "\n")}}
	return c.prepare(Changes{})
}

// prepare fills in what is derived from the page and the files. It reads all of their bytes, so call it in
// the background. If they look the same as in the earlier changes, it shares what was derived from those.
func (c Changes) prepare(earlier Changes) Changes {
	samePage := c.Page.Name == earlier.Page.Name && c.Page.Text == earlier.Page.Text && slices.Equal(c.Page.Header, earlier.Page.Header)
	if earlier.content != nil && !earlier.partial && samePage && slices.EqualFunc(c.Files, earlier.Files, looksTheSame) {
		c.Rows = earlier.Rows
		c.content = earlier.content
		c.list = earlier.list
		return c
	}
	if c.Page.Name != "" {
		c.Rows = append(c.Rows, Row{File: -1})
	}
	changes := make([]diffview.Change, len(c.Files))
	for i, f := range c.Files {
		shown := f.displayed()
		changes[i] = diffview.Change{Path: f.Path, Before: f.Before, After: shown.After, Hunks: shown.Hunks, Labels: shown.Labels, Notes: f.Notes, FirstHunk: shown.First}
		if len(c.Files) > 1 && !f.unchanged() {
			c.Rows = append(c.Rows, Row{i, -1})
		}
		for hunk := range f.Count {
			c.Rows = append(c.Rows, Row{i, hunk})
		}
	}
	build := diffview.Changes
	if c.partial {
		build = diffview.ChangesWithoutMoves
	}
	c.content = build(diffview.Page{Header: c.Page.Header, Text: c.Page.Text, Colours: c.Page.Colours}, changes)
	c.list = listFiles(c.Files)
	return c
}

func looksTheSame(a, b File) bool {
	x, y := a.displayed(), b.displayed()
	return x.Path == y.Path && x.First == y.First && a.Count == b.Count && slices.Equal(x.Labels, y.Labels) && slices.Equal(a.Notes, b.Notes) &&
		bytes.Equal(x.Before, y.Before) && bytes.Equal(x.After, y.After)
}

// matchingHunk returns the first of some hunks that ends after another version's hunk starts, or else the last.
// Both versions have the same old side.
func matchingHunk(hunks, others []patch.Hunk, other int) int {
	if other == 0 || other >= len(others) {
		return 0
	}
	at := slices.IndexFunc(hunks, func(h patch.Hunk) bool { return h.OldStart+h.OldLines > others[other].OldStart })
	if at < 0 {
		return max(len(hunks)-1, 0)
	}
	return at
}
