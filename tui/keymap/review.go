package keymap

// Reviewing keys work in a review that has the whole screen, together with those of the viewer.
const Reviewing Scope = "review"

// The actions of the Reviewing scope.
const (
	ReviewStage     Action = "review.stage"
	ReviewUndo      Action = "review.undo"
	ReviewOpen      Action = "review.open"
	ReviewNextMatch Action = "review.next_match"
)

func reviewSection() Section {
	return Section{Scope: Reviewing, Title: "Review", With: []Scope{List, Hunks, Diff}, Bindings: []Binding{
		bindYielding(ReviewStage, "s", "Stage the selection, the hunk or the file", "stage"),
		bindYielding(ReviewUndo, "u", "Undo the last take-back, staging or removal", "undo"),
		bindYielding(ReviewOpen, "enter", "Open the line in the editor, or the fold or comment", "open"),
		bindYielding(ReviewNextMatch, "n", "Go to the next match in the review", "next match"),
	}}
}

// Commenting keys work while a comment is written. Its text is edited with the editor's keys for moving and deleting.
const Commenting Scope = "comment"

// The actions of the Commenting scope.
const (
	CommentSave    Action = "comment.save"
	CommentNewLine Action = "comment.new_line"
	CommentClose   Action = "comment.close"
)

func commentSection() Section {
	return Section{Scope: Commenting, Title: "Writing a comment", Typing: true, Bindings: []Binding{
		bindYielding(CommentSave, "enter ctrl+s", "Save the comment", "save"),
		bindYielding(CommentNewLine, "ctrl+j shift+enter alt+enter", "Add a line to the comment", "new line"),
		bindYielding(CommentClose, "esc", "Stop, and keep the text as a draft", "keep as a draft"),
	}}
}
