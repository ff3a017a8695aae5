package keymap

// Diff keys work in the viewer, wherever it is: in a review, or beside the approvals,
// the git pane or the history. The section of a pane that shows it should list Diff in With.
const Diff Scope = "diff"

// The actions of the Diff scope.
const (
	DiffDown        Action = "diff.down"
	DiffUp          Action = "diff.up"
	DiffPageDown    Action = "diff.page_down"
	DiffPageUp      Action = "diff.page_up"
	DiffTop         Action = "diff.top"
	DiffBottom      Action = "diff.bottom"
	DiffSplit       Action = "diff.toggle_split"
	OtherSide       Action = "diff.other_side"
	WholeScreen     Action = "diff.whole_screen"
	ListFiles       Action = "diff.list_files"
	DiffHistory     Action = "diff.file_history"
	Unfold          Action = "diff.unfold"
	UnfoldFile      Action = "diff.unfold_file"
	HideWhitespace  Action = "diff.toggle_whitespace"
	FollowMove      Action = "diff.follow_move"
	DiffSearch      Action = "diff.search"
	NextMatch       Action = "diff.next_match"
	PreviousMatch   Action = "diff.previous_match"
	SelectLines     Action = "diff.select_lines"
	TakeBackLines   Action = "diff.take_back_lines"
	TakeBackHunk    Action = "diff.take_back_hunk"
	MarkSeen        Action = "diff.mark_seen"
	ShowWhole       Action = "diff.toggle_whole_change"
	CommentLines    Action = "diff.comment"
	CommentFile     Action = "diff.comment_file"
	RemoveComment   Action = "diff.remove_comment"
	NextComment     Action = "diff.next_comment"
	PreviousComment Action = "diff.previous_comment"
	SendComments    Action = "diff.send_comments"
)

func diffSection() Section {
	return Section{Scope: Diff, Title: "Diffs", Bindings: []Binding{
		bind(DiffDown, "J shift+down", "Move a line down the diff", "line"),
		bind(DiffUp, "K shift+up", "Move a line up the diff", ""),
		bind(DiffPageDown, "pgdown ctrl+d", "Scroll the diff a page down", "scroll"),
		bind(DiffPageUp, "pgup ctrl+u", "Scroll the diff a page up", ""),
		bind(DiffTop, "ctrl+home <", "Scroll to the top of the diff", ""),
		bind(DiffBottom, "ctrl+end >", "Scroll to the end of the diff", ""),
		bindYielding(CommentLines, "m", "Comment on the line or selection, or edit a comment", "comment"),
		bindYielding(CommentFile, "M", "Comment on the file", ""),
		bindYielding(RemoveComment, "D delete", "Remove the comment", "remove"),
		bindYielding(NextComment, "}", "Go to the next comment", ""),
		bindYielding(PreviousComment, "{", "Go to the previous comment", ""),
		bindYielding(SendComments, "S", "Send the comments", "send"),
		bindYielding(SelectLines, "V", "Start selecting lines, or stop", "select"),
		bindYielding(TakeBackLines, "t", "Take back or leave out the line or selection", "take back"),
		bindYielding(TakeBackHunk, "T", "Take back or leave out the hunk", ""),
		bindYielding(MarkSeen, "y .", "Mark the file as seen, or as not seen", "seen"),
		bindYielding(ShowWhole, "Y", "Show the whole change, or only what is new to you", "whole"),
		bindYielding(ListFiles, "F", "List the files, and go to one", "files"),
		bindYielding(DiffHistory, "I", "Show the history of the file (git log --follow)", ""),
		bindYielding(Unfold, "z", "Unfold more lines, or collapse or open the file", "unfold"),
		bindYielding(UnfoldFile, "Z", "Unfold the whole file, or fold it again", ""),
		bindYielding(DiffSearch, "/", "Search the diff", "search"),
		bindYielding(NextMatch, "ctrl+n", "Go to the next match in the diff", "next match"),
		bindYielding(PreviousMatch, "N", "Go to the previous match in the diff", ""),
		bindYielding(FollowMove, "%", "Go to the other end of moved code", ""),
		bindYielding(HideWhitespace, "w", "Hide changes of whitespace, or show them", ""),
		bind(DiffSplit, "v", "Show the diff side by side, or inline", ""),
		bindYielding(OtherSide, "|", "Side by side, move the cursor to the other side", ""),
		bindYielding(WholeScreen, "o", "Give the diff the whole screen, or stop", "full screen"),
	}}
}
