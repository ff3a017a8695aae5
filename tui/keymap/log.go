package keymap

// Log keys work in the list of commits.
const Log Scope = "log"

// LogUndo is the action of the Log scope.
const LogUndo Action = "log.undo"

func logSection() Section {
	return Section{Scope: Log, Title: "Log", With: []Scope{List, Hunks, Diff}, Bindings: []Binding{
		bindYielding(LogUndo, "u", "Undo the last take-back", ""),
	}}
}
