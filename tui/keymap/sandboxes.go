package keymap

// Sandboxes keys work in the list of sandboxes.
const Sandboxes Scope = "sandboxes"

// The actions of the Sandboxes scope.
const (
	SandboxOpen   Action = "sandboxes.open"
	SandboxRun    Action = "sandboxes.run"
	SandboxShell  Action = "sandboxes.shell"
	SandboxChat   Action = "sandboxes.chat"
	SandboxRemove Action = "sandboxes.remove"
)

func sandboxesSection() Section {
	return Section{Scope: Sandboxes, Title: "Sandboxes", With: []Scope{List}, Bindings: []Binding{
		bindYielding(SandboxOpen, "enter", "Go to the sandbox's card", "card"),
		bindYielding(SandboxRun, "$", "Run a command in the sandbox", "run"),
		bindYielding(SandboxShell, "X", "Open a shell in the sandbox", "shell"),
		bindYielding(SandboxChat, "S", "Go on with the sandbox's work in the chat", "chat"),
		bindYielding(SandboxRemove, "d delete", "Remove the sandbox", "remove"),
	}}
}
