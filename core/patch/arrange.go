package patch

// outcome is what a selection does with the lines of a Pair.
type outcome struct {
	Pair
	// stays says that the removed line is kept, and adds that the added line is written.
	stays, adds bool
}

// arrange returns the outcomes of a run of removed lines and the run that replaces it, in the order in which
// they are to be written. Decide says what the selection does with a pair.
//
// An added line takes the place of the line that it replaces. But where the selection keeps both versions,
// all of the old lines come before the new ones, since two blocks of code must not be shuffled together.
func arrange(removed, added []Line, decide func(Pair) (stays, adds bool)) (ordered []outcome) {
	var block []outcome
	keepsBoth := false
	endBlock := func() {
		var later []outcome
		for _, o := range block {
			if keepsBoth && o.adds {
				later = append(later, outcome{Pair: Pair{-1, o.Added}, adds: true})
				o.adds = false
			}
			ordered = append(ordered, o)
		}
		ordered = append(ordered, later...)
		block, keepsBoth = block[:0], false
	}
	for _, pair := range Pairs(removed, added) {
		o := outcome{Pair: pair}
		o.stays, o.adds = decide(pair)
		// An edited line of which one version is written has a certain place, so no line moves past it.
		if o.stays != o.adds && pair.Removed >= 0 && pair.Added >= 0 && Similarity(removed[pair.Removed].Text, added[pair.Added].Text) > 0 {
			endBlock()
			ordered = append(ordered, o)
			continue
		}
		block = append(block, o)
		keepsBoth = keepsBoth || o.stays && o.adds
	}
	endBlock()
	return ordered
}
