package keymap

// Hunks keys move through the changes of a card, a file, a commit or a checkpoint.
const Hunks Scope = "hunks"

// The actions of the Hunks scope.
const (
	NextHunk     Action = "hunks.next"
	PreviousHunk Action = "hunks.previous"
	NextFile     Action = "hunks.next_file"
	PreviousFile Action = "hunks.previous_file"
)

func hunksSection() Section {
	return Section{Scope: Hunks, Title: "Hunks", With: []Scope{List, Diff}, Bindings: []Binding{
		bind(NextHunk, "l right", "Go to the next hunk", "next hunk"),
		bind(PreviousHunk, "h left", "Go to the previous hunk", ""),
		bind(NextFile, "]", "Go to the next file", "next file"),
		bind(PreviousFile, "[", "Go to the previous file", ""),
	}}
}
