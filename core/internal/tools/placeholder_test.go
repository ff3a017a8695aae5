package tools

import (
	"testing"

	"kazma/core/changeset"
)

func TestWhichLinesArePlaceholders(t *testing.T) {
	for line, want := range map[string]bool{
		"# ... rest of the code unchanged ...":     true,
		"// ... existing code ...":                 true,
		"  // Rest of the file remains the same":   true,
		"/* rest unchanged */":                     true,
		"{/* ... other components ... */}":         true,
		"<!-- previous content here -->":           true,
		"// ... (remaining methods omitted)":       true,
		"# (keep existing imports)":                true,
		"... unchanged ...":                        true,
		"// other helper functions stay the same":  true,
		"-- validation omitted for brevity":        true,
		"// The rest of the line is a comment.":    false,
		"// Existing code relies on this order.":   false,
		"...rest,":                                 false,
		"...":                                      false,
		"# Other tests":                            false,
		"// remaining lines":                       false,
		`print("rest of the code unchanged")`:      false,
		"// Returns the original file, unchanged.": false,
	} {
		change := changeset.Change{Before: &changeset.File{Data: []byte("a\nb\nc\n")}, After: &changeset.File{Data: []byte("a\n" + line + "\n")}}
		if number, _ := findPlaceholder(change); (number == 2) != want {
			t.Errorf("%q is found at line %d, want a placeholder: %t", line, number, want)
		}
		change.Before.Data = []byte("a\n")
		if _, text := findPlaceholder(change); text != "" {
			t.Errorf("%q counts as a placeholder where nothing is removed", line)
		}
	}
}
