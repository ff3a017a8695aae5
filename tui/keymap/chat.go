package keymap

// Chat keys work in the chat pane. Its message is edited with the editor's keys for moving and deleting.
const Chat Scope = "chat"

// The actions of the Chat scope.
const (
	ChatSend         Action = "chat.send"
	ChatNewLine      Action = "chat.new_line"
	ChatCancel       Action = "chat.cancel"
	ChatComplete     Action = "chat.complete"
	ChatUp           Action = "chat.up"
	ChatDown         Action = "chat.down"
	ChatPreviousCall Action = "chat.previous_call"
	ChatNextCall     Action = "chat.next_call"
	ChatPageUp       Action = "chat.page_up"
	ChatPageDown     Action = "chat.page_down"
	ChatClear        Action = "chat.clear"
	ChatCopy         Action = "chat.copy"
	ChatMode         Action = "chat.mode"
	ChatCarryOut     Action = "chat.carry_out"
	ChatTurns        Action = "chat.turns"
	ChatModel        Action = "chat.model"
	ChatNew          Action = "chat.new"
	ChatResume       Action = "chat.resume"
	ChatSwarm        Action = "chat.swarm"
	ChatWorkers      Action = "chat.workers"
)

func chatSection() Section {
	return Section{Scope: Chat, Title: "Chat", Typing: true, Bindings: []Binding{
		bind(ChatSend, "enter", "Send the message, or open the selected tool line", "send"),
		bind(ChatNewLine, "ctrl+j shift+enter alt+enter", "Add a line to the message", "new line"),
		bind(ChatCancel, "esc", "Cancel the turn", "cancel"),
		bind(ChatComplete, "tab", "Complete an @file or a command, or unfold the selected line", ""),
		bind(ChatUp, "up", "Move up, or recall an earlier message", ""),
		bind(ChatDown, "down", "Move down, or recall a later message", ""),
		bind(ChatPreviousCall, "shift+tab alt+up", "Select the previous tool line", "tool lines"),
		bind(ChatNextCall, "alt+down", "Select the next tool line", ""),
		bind(ChatPageUp, "pgup", "Scroll a page up", ""),
		bind(ChatPageDown, "pgdown", "Scroll a page down", ""),
		bind(ChatClear, "ctrl+u", "Clear the message", ""),
		bind(ChatCopy, "ctrl+y", "Copy the last answer", ""),
		bindYielding(ChatMode, "ctrl+g", "Go to the next mode: ask, plan, edits, sandbox", "mode"),
		bindYielding(ChatCarryOut, "ctrl+x", "Have the agent carry out its plan", "carry out"),
		bindYielding(ChatTurns, "ctrl+l", "List the turns, to review or rewind one", "turns"),
		bind(ChatModel, "ctrl+o", "Choose the model or agent", "model"),
		bind(ChatNew, "ctrl+n", "Start a new conversation", "new"),
		bind(ChatResume, "ctrl+r", "Resume a conversation", "resume"),
		bind(ChatSwarm, "alt+s", "Send to swarm, with the open file or selection", "swarm"),
		bind(ChatWorkers, "alt+w", "Show or cancel the swarm's workers", "workers"),
	}}
}
