package keymap

// Grants keys work in the list of what agents may reach and run.
const Grants Scope = "access"

// The actions of the Grants scope.
const (
	AddReadRoot  Action = "access.add_read_root"
	AddWriteRoot Action = "access.add_write_root"
	Revoke       Action = "access.revoke"
)

func grantsSection() Section {
	return Section{Scope: Grants, Title: "Access", With: []Scope{List}, Bindings: []Binding{
		bind(AddReadRoot, "a", "Let agents read another folder", "add folder"),
		bind(AddWriteRoot, "w", "Let agents read and write another folder", "add writable"),
		bind(Revoke, "d delete", "Revoke the grant, root or rule", "revoke"),
	}}
}
