package keymap

// Editor keys work on the text of the open file.
const Editor Scope = "editor"

// The actions of the Editor scope.
const (
	Save            Action = "editor.save"
	SaveAll         Action = "editor.save_all"
	Undo            Action = "editor.undo"
	Redo            Action = "editor.redo"
	FindText        Action = "editor.find"
	ReplaceText     Action = "editor.replace"
	FindNext        Action = "editor.find_next"
	FindPrevious    Action = "editor.find_previous"
	GoToLine        Action = "editor.go_to_line"
	GoToBracket     Action = "editor.go_to_bracket"
	NextChange      Action = "editor.next_change"
	JumpBack        Action = "editor.jump_back"
	JumpForward     Action = "editor.jump_forward"
	NextTab         Action = "editor.next_tab"
	PreviousTab     Action = "editor.previous_tab"
	CloseTab        Action = "editor.close_tab"
	Revert          Action = "editor.revert"
	Copy            Action = "editor.copy"
	Cut             Action = "editor.cut"
	Paste           Action = "editor.paste"
	SelectAll       Action = "editor.select_all"
	SelectLine      Action = "editor.select_line"
	Deselect        Action = "editor.deselect"
	NewLine         Action = "editor.new_line"
	Indent          Action = "editor.indent"
	Outdent         Action = "editor.outdent"
	ToggleComment   Action = "editor.toggle_comment"
	MoveLinesUp     Action = "editor.move_lines_up"
	MoveLinesDown   Action = "editor.move_lines_down"
	DuplicateLines  Action = "editor.duplicate_lines"
	DeleteLines     Action = "editor.delete_lines"
	DeleteLeft      Action = "editor.delete_left"
	DeleteRight     Action = "editor.delete_right"
	DeleteWordLeft  Action = "editor.delete_word_left"
	DeleteWordRight Action = "editor.delete_word_right"
	ToggleWrap      Action = "editor.toggle_wrap"
	Complete        Action = "editor.complete"

	Split            Action = "editor.split"
	SwitchSide       Action = "editor.switch_side"
	AddNextMatch     Action = "editor.add_next_match"
	AddAllMatches    Action = "editor.add_all_matches"
	AddCursorAbove   Action = "editor.add_cursor_above"
	AddCursorBelow   Action = "editor.add_cursor_below"
	Fold             Action = "editor.fold"
	FoldAll          Action = "editor.fold_all"
	OpenOutside      Action = "editor.open_outside"
	NextConflict     Action = "editor.next_conflict"
	PreviousConflict Action = "editor.previous_conflict"
	KeepOurs         Action = "editor.keep_ours"
	KeepTheirs       Action = "editor.keep_theirs"
	KeepBoth         Action = "editor.keep_both"
	KeepBase         Action = "editor.keep_base"
	CursorLeft       Action = "editor.left"
	SelectLeft       Action = "editor.select_left"
	CursorRight      Action = "editor.right"
	SelectRight      Action = "editor.select_right"
	CursorUp         Action = "editor.up"
	SelectUp         Action = "editor.select_up"
	CursorDown       Action = "editor.down"
	SelectDown       Action = "editor.select_down"
	CursorWordLeft   Action = "editor.word_left"
	SelectWordLeft   Action = "editor.select_word_left"
	CursorWordRight  Action = "editor.word_right"
	SelectWordRight  Action = "editor.select_word_right"
	CursorHome       Action = "editor.home"
	SelectHome       Action = "editor.select_home"
	CursorEnd        Action = "editor.end"
	SelectEnd        Action = "editor.select_end"
	CursorPageUp     Action = "editor.page_up"
	SelectPageUp     Action = "editor.select_page_up"
	CursorPageDown   Action = "editor.page_down"
	SelectPageDown   Action = "editor.select_page_down"
	CursorTop        Action = "editor.top"
	SelectTop        Action = "editor.select_top"
	CursorBottom     Action = "editor.bottom"
	SelectBottom     Action = "editor.select_bottom"
)

func editorSection() Section {
	return Section{Scope: Editor, Title: "Editor", Typing: true, Bindings: []Binding{
		bind(Save, "ctrl+s", "Save", "save"),
		bind(SaveAll, "alt+s", "Save all files", ""),
		bind(Undo, "ctrl+z", "Undo", "undo"),
		bind(Redo, "ctrl+y ctrl+shift+z", "Redo", ""),
		bind(FindText, "ctrl+f", "Find in this file", "find"),
		bind(ReplaceText, "ctrl+r", "Replace in this file", ""),
		bind(FindNext, "ctrl+n alt+n", "Go to the next match", ""),
		bind(FindPrevious, "alt+p", "Go to the previous match", ""),
		bind(GoToLine, "ctrl+g", "Go to a line", ""),
		bind(GoToBracket, "ctrl+]", "Go to the matching bracket", ""),
		bind(NextChange, "alt+c", "Go to the next change since staging", ""),
		bind(JumpBack, "ctrl+o", "Jump back", ""),
		bind(JumpForward, "alt+o", "Jump forward again", ""),
		bind(NextTab, "alt+. ctrl+pgdown", "Show the next tab", ""),
		bind(PreviousTab, "alt+, ctrl+pgup", "Show the previous tab", ""),
		bind(CloseTab, "ctrl+w", "Close the tab", ""),
		bind(Revert, "", "Reload the file from disk, dropping unsaved edits", ""),
		bind(Copy, "ctrl+c", "Copy the selection or line", ""),
		bind(Cut, "ctrl+x", "Cut the selection or line", ""),
		bind(Paste, "ctrl+v", "Paste", ""),
		bind(SelectAll, "ctrl+a", "Select everything", ""),
		bind(SelectLine, "ctrl+l", "Select the line, then the next", ""),
		bind(Deselect, "esc", "Drop the selection, the extra cursors and the match highlights", ""),
		bind(NewLine, "enter shift+enter ctrl+j", "Start a new line", ""),
		bind(Indent, "tab", "Indent", ""),
		bind(Outdent, "shift+tab", "Outdent", ""),
		bind(ToggleComment, "ctrl+/ ctrl+_ alt+/", "Comment or uncomment lines", ""),
		bind(MoveLinesUp, "alt+up", "Move lines up", ""),
		bind(MoveLinesDown, "alt+down", "Move lines down", ""),
		bind(DuplicateLines, "ctrl+d", "Duplicate lines", ""),
		bind(DeleteLines, "alt+k", "Delete lines", ""),
		bind(DeleteLeft, "backspace shift+backspace ctrl+h", "Delete the character before the cursor", ""),
		bind(DeleteRight, "delete", "Delete the character at the cursor", ""),
		bind(DeleteWordLeft, "alt+backspace ctrl+backspace", "Delete the word before the cursor", ""),
		bind(DeleteWordRight, "alt+d ctrl+delete", "Delete the word after the cursor", ""),
		bind(ToggleWrap, "alt+w", "Wrap long lines, or scroll sideways", ""),
		bind(Complete, "ctrl+space", "Complete the word", ""),
		bindYielding(Split, `ctrl+\`, "Split the editor in two, or close the other side", ""),
		bindYielding(SwitchSide, "alt+'", "Go to the other side of the split", ""),
		bindYielding(AddNextMatch, "alt+a", "Select the word, then add a cursor at its next match", ""),
		bindYielding(AddAllMatches, "alt+*", "Add a cursor at every match of the word or selection", ""),
		bindYielding(AddCursorAbove, "alt+shift+up ctrl+alt+up", "Add a cursor in the column above", ""),
		bindYielding(AddCursorBelow, "alt+shift+down ctrl+alt+down", "Add a cursor in the column below", ""),
		bindYielding(Fold, "alt+r", "Fold the block at the cursor, or unfold it", ""),
		bindYielding(FoldAll, "alt+0", "Fold all outer blocks, or unfold everything", ""),
		bindYielding(OpenOutside, "alt+%", "Open the file in $VISUAL or $EDITOR, at the cursor", ""),
		bindYielding(NextConflict, "alt+)", "Go to the next merge conflict", ""),
		bindYielding(PreviousConflict, "alt+(", "Go to the previous merge conflict", ""),
		bindYielding(KeepOurs, "shift+f5 alt+<", "Resolve the conflict with ours, the upper side", ""),
		bindYielding(KeepTheirs, "shift+f6 alt+>", "Resolve the conflict with theirs, the lower side", ""),
		bindYielding(KeepBoth, "shift+f7 alt+&", "Resolve the conflict with both sides, ours first", ""),
		bind(KeepBase, "", "Resolve the conflict with the base, dropping both changes", ""),
		bind(CursorLeft, "left", "Move left", ""),
		bind(SelectLeft, "shift+left", "Select left", ""),
		bind(CursorRight, "right", "Move right", ""),
		bind(SelectRight, "shift+right", "Select right", ""),
		bind(CursorUp, "up", "Move up", ""),
		bind(SelectUp, "shift+up", "Select up", ""),
		bind(CursorDown, "down", "Move down", ""),
		bind(SelectDown, "shift+down", "Select down", ""),
		bind(CursorWordLeft, "ctrl+left alt+left alt+b", "Move a word left", ""),
		bind(SelectWordLeft, "alt+shift+left ctrl+shift+left", "Select a word left", ""),
		bind(CursorWordRight, "ctrl+right alt+right alt+f", "Move a word right", ""),
		bind(SelectWordRight, "alt+shift+right ctrl+shift+right", "Select a word right", ""),
		bind(CursorHome, "home", "Move to the start of the line", ""),
		bind(SelectHome, "shift+home", "Select to the start of the line", ""),
		bind(CursorEnd, "end ctrl+e", "Move to the end of the line", ""),
		bind(SelectEnd, "shift+end", "Select to the end of the line", ""),
		bind(CursorPageUp, "pgup", "Move a page up", ""),
		bindYielding(SelectPageUp, "alt+pgup shift+pgup", "Select a page up", ""),
		bind(CursorPageDown, "pgdown", "Move a page down", ""),
		bindYielding(SelectPageDown, "alt+pgdown shift+pgdown", "Select a page down", ""),
		bind(CursorTop, "ctrl+home", "Move to the start of the file", ""),
		bindYielding(SelectTop, "alt+shift+home ctrl+shift+home", "Select to the start of the file", ""),
		bind(CursorBottom, "ctrl+end", "Move to the end of the file", ""),
		bindYielding(SelectBottom, "alt+shift+end ctrl+shift+end", "Select to the end of the file", ""),
	}}
}
