package changeset

import (
	"slices"
	"strings"
	"testing"
)

func TestFindRenames(t *testing.T) {
	file := func(text string) *File { return &File{Mode: 0o644, Data: []byte(strings.ReplaceAll(text, " ", "\n"))} }
	changes := Set{
		{Path: "copy", After: file("one two three four five")},
		{Path: "edited", Before: file("one two three four"), After: file("one")},
		{Path: "empty", Before: file("")},
		{Path: "empty too", After: file("")},
		{Path: "exact", After: file("one two three four")},
		{Path: "letters", Before: file("alpha beta gamma delta")},
		{Path: "numbers", Before: file("one two three four")},
		{Path: "other", Before: file("red green blue")},
		{Path: "similar", After: file("\talpha\r \tbeta\r gamma omega")},
		{Path: "unlike", After: file("red cyan magenta yellow")},
	}
	var got []string
	for _, c := range changes.FindRenames() {
		got = append(got, strings.TrimPrefix(c.From+">"+c.Path, ">"))
	}
	if want := []string{"copy", "edited", "empty", "empty too", "numbers>exact", "other", "letters>similar", "unlike"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
