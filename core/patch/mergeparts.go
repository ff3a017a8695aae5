package patch

import "slices"

// MergePart is a stretch of a merged text. Its two versions differ only if it is a conflict.
type MergePart struct {
	Conflict          bool
	Current, Proposed string
}

// MergeOrParts is Merge for a person who will settle the conflicts. If there are any, it returns the decoded result in
// parts instead, with all changes outside the conflicts made. It fails only for files that cannot be merged by lines.
func MergeOrParts(base, current, proposed []byte) (merged []byte, parts []MergePart, err error) {
	merged, compared, err := merge(base, current, proposed)
	if compared == nil || len(compared.conflicts) == 0 {
		return merged, nil, err
	}
	return nil, compared.parts(), nil
}

func (m *threeWay) parts() []MergePart {
	original, ours, theirs := m.original, m.ours, m.theirs
	var parts []MergePart
	at := 0
	addAgreed := func(to int, made []change) {
		if text := string(applyChanges(original, at, to, made)); text != "" {
			parts = append(parts, MergePart{Current: text, Proposed: text})
		}
	}
	for _, conflict := range m.conflicts {
		from, to := conflict[0], conflict[1]
		var oursBefore, oursInside, theirsBefore, theirsInside []change
		oursBefore, oursInside, ours = splitAround(ours, from, to)
		theirsBefore, theirsInside, theirs = splitAround(theirs, from, to)
		addAgreed(from, slices.Concat(oursBefore, theirsBefore))
		parts = append(parts, MergePart{
			Conflict: true,
			Current:  string(applyChanges(original, from, to, oursInside)),
			Proposed: string(applyChanges(original, from, to, theirsInside)),
		})
		at = to
	}
	addAgreed(original.len(), slices.Concat(ours, theirs))
	if len(parts) > 0 {
		last := &parts[len(parts)-1]
		last.Current = string(m.restoreEnd([]byte(last.Current)))
		last.Proposed = string(m.restoreEnd([]byte(last.Proposed)))
	}
	return parts
}

// splitAround divides one side's changes into those before a range of the base, those in it, and those after it.
func splitAround(list []change, from, to int) (before, inside, after []change) {
	start := 0
	for start < len(list) && list[start].a0 < from {
		start++
	}
	end := start
	for end < len(list) && list[end].a1 <= to {
		end++
	}
	return list[:start], list[start:end], list[end:]
}
