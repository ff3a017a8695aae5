package pane

import (
	"slices"
	"testing"
)

func TestFilterItems(t *testing.T) {
	items := []Item{
		{Label: "Undo the latest card"},
		{Label: "Run a command, such as the tests"},
		{Label: "Test the connection"},
		{Label: "Create a file", Keywords: "files.new"},
		{Label: "Make a folder, if its name ends in a slash, and open it"},
		{Label: "Start a new conversation"},
	}
	for typed, want := range map[string][]string{
		"test":      {"Test the connection", "Run a command, such as the tests", "Undo the latest card"},
		"new":       {"Start a new conversation", "Create a file"},
		"new file":  {"Create a file"},
		"utlc":      {"Undo the latest card"},
		"zebra":     nil,
		"cnnection": {"Test the connection"},
		"amend":     nil,
		"mais":      nil,
	} {
		var got []string
		for _, item := range filterItems(items, typed) {
			got = append(got, item.Label)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", typed, got, want)
		}
	}
}
