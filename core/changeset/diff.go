package changeset

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"kazma/core/internal/parallel"
	"kazma/core/patch"
)

// Diff is one file's change, ready to show.
type Diff struct {
	Path string `json:"path"`
	From string `json:"from,omitempty"`
	// Op is "create", "delete", "move" or "edit".
	Op string `json:"op"`
	// Labels say what hunks cannot: "new file", "mode 644 → 755".
	Labels []string `json:"labels,omitempty"`
	// MetadataLabels are those of the Labels that tell of a change of mode, name or kind.
	MetadataLabels []string `json:"-"`
	// Notes flag where a proposal was not taken literally.
	Notes []string `json:"notes,omitempty"`
	// The file's hunks have the numbers First to First+Count-1. A change with no
	// lines to show, such as a move or a binary file, has no Hunks but counts as one.
	// First is 0 where the hunks are not the proposed ones, and so have no numbers.
	First   int `json:"first_hunk"`
	Count   int `json:"hunks"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
	// Editable says that the proposed text can be edited before it is accepted.
	Editable bool `json:"editable"`
	// Dropped are the numbers of the hunks that the user has left out of a pending card, in order.
	Dropped []int `json:"dropped,omitempty"`
	// DroppedLines are the single lines that the user has left out of the other hunks. It maps the
	// number of a hunk to indexes into its Lines, in order.
	DroppedLines map[int][]int `json:"dropped_lines,omitempty"`
	// Edit is the user's own version of this change, which is applied in its place.
	Edit *Diff `json:"edit,omitempty"`
	// In the review of a checkpoint, these name the whole review, this file and each of its hunks by their content.
	Revision      string   `json:"revision,omitempty"`
	FileRevision  string   `json:"file_revision,omitempty"`
	HunkRevisions []string `json:"hunk_revisions,omitempty"`

	Before []byte       `json:"-"`
	After  []byte       `json:"-"`
	Hunks  []patch.Hunk `json:"-"`
	// Index is the place of the change in the list that was described.
	Index int `json:"-"`
	// unloaded stands for Before and After where those are too large to hold.
	unloaded string
	change   Change
}

// Describe cuts changes into hunks, numbered from 1 across all of them.
func (s Set) Describe() []Diff {
	incidental := s.Incidental()
	diffs := make([]Diff, 0, len(s))
	for i, c := range s {
		if !incidental(c) {
			diffs = append(diffs, Diff{Index: i})
		}
	}
	parallel.Each(len(diffs), func(i int) {
		index := diffs[i].Index
		diffs[i] = s[index].Describe()
		diffs[i].Index = index
	})
	next := 1
	for i := range diffs {
		diffs[i].First = next
		next += diffs[i].Count
	}
	return diffs
}

// Describe cuts one change into hunks, numbered from 1.
func (c Change) Describe() Diff {
	d := Diff{Path: c.Path, From: c.From, Op: op(c), Labels: labels(c), First: 1, Before: c.Before.Content(), After: c.After.Content(), change: c}
	d.Editable = c.After.IsRegular() && !patch.IsBinary(d.After)
	d.MetadataLabels = metadataLabels(c)
	if c.Uncertain {
		d.Notes = []string{"changed while this ran"}
	}
	switch {
	case c.Before.IsBlob() || c.After.IsBlob():
		d.Before = nil
		d.After = nil
		d.Editable = false
		d.unloaded = fmt.Sprintf("%x %x", hashOf(c.Before), hashOf(c.After))
	case !c.Before.IsLink() && !c.After.IsLink():
		d.Hunks = patch.Diff(d.Before, d.After)
	default:
		// Half of a link, or of a file that becomes one, would mean nothing.
		d.Hunks = append(patch.Diff(d.Before, nil), patch.Diff(nil, d.After)...)
		if len(d.Hunks) == 2 {
			old, fresh := d.Hunks[0], d.Hunks[1]
			d.Hunks = []patch.Hunk{{OldStart: 1, OldLines: old.OldLines, NewStart: 1, NewLines: fresh.NewLines, Lines: append(old.Lines, fresh.Lines...)}}
		}
	}
	d.setHunks(d.Hunks)
	return d
}

func (d *Diff) setHunks(hunks []patch.Hunk) {
	d.Hunks = hunks
	d.Count = max(len(hunks), 1)
	for _, hunk := range hunks {
		added, removed := hunk.Counts()
		d.Added = d.Added + added
		d.Removed = d.Removed + removed
	}
}

func hashOf(f *File) Hash {
	if f == nil {
		return Hash{}
	}
	return f.Hash()
}

func op(c Change) string {
	switch {
	case c.Before == nil:
		return "create"
	case c.After == nil:
		return "delete"
	case c.From != "":
		return "move"
	}
	return "edit"
}

// metadataLabels words a change of mode, name or kind. A new file counts if it can be run, or is a link.
func metadataLabels(c Change) []string {
	var labels []string
	switch {
	case c.After == nil:
	case c.Before == nil:
		if c.After.IsLink() || c.After.IsRegular() && c.After.Mode&0o111 != 0 {
			labels = append(labels, "new "+c.After.Noun())
		}
	case c.Before.Mode.Type() != c.After.Mode.Type():
		labels = append(labels, c.Before.Noun()+" becomes "+c.After.Noun())
	case !c.After.IsLink() && c.Before.Mode != c.After.Mode:
		labels = append(labels, fmt.Sprintf("mode %o → %o", c.Before.Mode.Perm(), c.After.Mode.Perm()))
	}
	if c.From != "" {
		labels = append(labels, "renamed from "+c.From)
	}
	return labels
}

func labels(c Change) []string {
	labels := metadataLabels(c)
	switch {
	case c.Before == nil && labels == nil:
		labels = append(labels, "new "+c.After.Noun())
	case c.After == nil:
		labels = append(labels, "deleted "+c.Before.Noun())
	case c.Before.IsLink() && c.After.IsLink():
		labels = slices.Insert(labels, 0, c.After.Noun())
	}
	before, after := c.Before.Content(), c.After.Content()
	sizes := func() string {
		return humanize.IBytes(uint64(c.Before.Size())) + " → " + humanize.IBytes(uint64(c.After.Size()))
	}
	switch {
	case Same(c.Before, c.After):
	case c.Before.IsBlob() || c.After.IsBlob():
		labels = append(labels, "too large to show, "+sizes())
	case patch.IsBinary(before) || patch.IsBinary(after):
		labels = append(labels, "binary, "+sizes())
	}
	return labels
}

// Place returns "path:line" for the hunk with the given number.
func (d Diff) Place(number int) string {
	if len(d.Hunks) == 0 {
		return d.Path
	}
	line, _ := d.Hunks[number-d.First].FirstChange()
	return fmt.Sprintf("%s:%d", d.Path, line)
}

// Text writes the change as a unified diff whose hunks carry their numbers.
// It is the result of the user's choices: a dropped hunk is only named, and an edit stands in for its file.
func (d Diff) Text() string {
	var text strings.Builder
	for _, number := range d.Dropped {
		fmt.Fprintf(&text, "# hunk %d (%s) is left out\n", number, oneLine(d.Place(number)))
	}
	for _, number := range slices.Sorted(maps.Keys(d.DroppedLines)) {
		fmt.Fprintf(&text, "# hunk %d (%s) goes in without these lines:\n", number, oneLine(d.Place(number)))
		for line := range strings.Lines(d.DroppedLinesText(number)) {
			text.WriteString("#   " + line)
		}
	}
	if d.Edit != nil {
		fmt.Fprintf(&text, "# %s: your edit stands for %s\n", oneLine(d.Path), HunkList(d.Taken()))
		return text.String() + d.Edit.Text()
	}
	if d.LeftOut() {
		return text.String()
	}
	from, to := "a/"+d.Path, "b/"+d.Path
	switch d.Op {
	case "create":
		from = "/dev/null"
	case "delete":
		if len(d.DroppedLines) == 0 {
			to = "/dev/null"
		}
	case "move":
		from = "a/" + d.From
	}
	for _, line := range append(d.Labels[:len(d.Labels):len(d.Labels)], d.Notes...) {
		fmt.Fprintf(&text, "# %s: %s\n", oneLine(d.Path), oneLine(line))
	}
	fmt.Fprintf(&text, "--- %s\n+++ %s\n", oneLine(from), oneLine(to))
	if len(d.Hunks) == 0 && d.First > 0 {
		fmt.Fprintf(&text, "# hunk %d\n", d.First)
	}
	for i := range d.Hunks {
		if d.IsDropped(d.First + i) {
			continue
		}
		header, body, _ := strings.Cut(patch.Unified([]patch.Hunk{d.ChosenHunk(d.First + i)}), "\n")
		if d.First > 0 {
			header += fmt.Sprintf(" hunk %d", d.First+i)
		}
		fmt.Fprintf(&text, "%s\n%s", header, body)
	}
	return text.String()
}

// oneLine keeps a name with a newline in it from posing as lines of the diff.
func oneLine(text string) string { return strings.ReplaceAll(text, "\n", `\n`) }

// DescribeByFile is Describe with hunks numbered from 1 in each file.
func (s Set) DescribeByFile() []Diff {
	diffs := s.Describe()
	for i := range diffs {
		diffs[i].First = 1
		diffs[i].Editable = false
	}
	return diffs
}

// Text joins the text of several diffs.
func Text(diffs []Diff) string {
	var text strings.Builder
	for _, d := range diffs {
		text.WriteString(d.Text())
	}
	return text.String()
}
