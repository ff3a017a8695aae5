package patch

// LineRun is a run of lines that differ between two texts. Lines count from 0, and each To is the line after the last.
type LineRun struct {
	OldFrom int `json:"old_from"`
	OldTo   int `json:"old_to"`
	NewFrom int `json:"new_from"`
	NewTo   int `json:"new_to"`
}

// DifferingLines returns, in order, the runs of lines in which two texts differ.
func DifferingLines(before, after []byte) (runs []LineRun) {
	for _, h := range Diff(before, after) {
		oldLine := h.OldStart - 1
		newLine := h.NewStart - 1
		inRun := false
		for _, l := range h.Lines {
			if l.Kind != Context && !inRun {
				runs = append(runs, LineRun{OldFrom: oldLine, NewFrom: newLine})
			}
			if l.Kind != Added {
				oldLine++
			}
			if l.Kind != Removed {
				newLine++
			}
			inRun = l.Kind != Context
			if inRun {
				runs[len(runs)-1].OldTo = oldLine
				runs[len(runs)-1].NewTo = newLine
			}
		}
	}
	return runs
}
