package disk

import (
	"path"

	"kazma/core/changeset"
	"kazma/core/workspace"
)

// Move renames files and folders that no checkpoint covers. It skips one whose new name is taken. If a
// move empties a folder that one of the other changes deletes, Move removes that folder.
func Move(guard *workspace.Guard, moves, others changeset.Set) {
	deleted := map[string]bool{}
	for _, c := range others {
		deleted[c.Path] = c.Before.IsFolder() && c.After == nil
	}
	for _, c := range moves {
		from, moved := rename(guard, c)
		for moved && deleted[path.Dir(from.Name)] {
			from, _ = from.Parent()
			moved = from.Dir.Remove(from.Rel) == nil
		}
	}
}

// rename moves one path, and returns where it was.
func rename(guard *workspace.Guard, c changeset.Change) (from workspace.Target, moved bool) {
	from, fromErr := guard.Exact(c.From, workspace.Write)
	to, toErr := guard.Exact(c.Path, workspace.Write)
	if fromErr != nil || toErr != nil || from.Linked || to.Linked || from.Dir != to.Dir {
		return from, false
	}
	taken, err := to.Stat()
	if taken != nil || err != nil {
		return from, false
	}
	return from, from.Dir.Rename(from.Rel, to.Rel) == nil
}
