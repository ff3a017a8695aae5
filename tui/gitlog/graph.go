package gitlog

import (
	"slices"

	"kazma/gitread"
)

// mostLanes is how many lanes of the graph are drawn. A commit further right is drawn in the last of them.
const mostLanes = 12

// graph lays out a history with one row for each commit, from the newest on. Each line of
// descent keeps its lane, which is two cells wide, until it reaches its next commit.
type graph struct {
	// lanes holds, for each lane, the id of the commit that it leads to, or "" if it is free.
	lanes []string
	drawn map[string]bool
}

// row returns the row of the next commit.
func (g *graph) row(commit gitread.Commit) string {
	if g.drawn == nil {
		g.drawn = map[string]bool{}
	}
	g.drawn[commit.ID] = true
	above := slices.Clone(g.lanes)
	own := slices.Index(g.lanes, commit.ID)
	if own < 0 {
		own = g.freeLane(-1)
	}
	// linked are the other lanes that this commit is joined to: those of its other children, and of its other parents.
	var linked []int
	for lane, id := range g.lanes {
		if id == commit.ID {
			g.lanes[lane] = ""
			linked = append(linked, lane)
		}
	}
	for i, parent := range commit.Parents {
		switch lane := slices.Index(g.lanes, parent); {
		case g.drawn[parent]: // its clock was ahead, so it is above its child, and no line can lead down to it
		case i == 0:
			g.lanes[own] = parent
		case lane >= 0:
			linked = append(linked, lane)
		default:
			lane = g.freeLane(own)
			g.lanes[lane] = parent
			linked = append(linked, lane)
		}
	}
	row := drawRow(above, g.lanes, own, linked, len(commit.Parents) > 1)
	for len(g.lanes) > 0 && g.lanes[len(g.lanes)-1] == "" {
		g.lanes = g.lanes[:len(g.lanes)-1]
	}
	return row
}

// freeLane returns the first free lane other than a given one. It adds a lane if there is none.
func (g *graph) freeLane(except int) int {
	for lane, id := range g.lanes {
		if id == "" && lane != except {
			return lane
		}
	}
	g.lanes = append(g.lanes, "")
	return len(g.lanes) - 1
}

func inUse(lanes []string, lane int) bool { return lane < len(lanes) && lanes[lane] != "" }

// drawRow draws a commit in its own lane, with a line across to the linked lanes.
func drawRow(above, below []string, own int, linked []int, isMerge bool) string {
	const up, down, left, right = 1, 2, 4, 8
	pieces := []rune(" ╵╷│╴╯╮┤╶╰╭├─┴┬┼") // by the sum of the directions in which they lead
	first, last := slices.Min(append(linked, own)), slices.Max(append(linked, own))
	count := min(len(below), mostLanes)
	row := make([]rune, 0, 2*count)
	for lane := range count {
		directions := 0
		if inUse(above, lane) {
			directions += up
		}
		if inUse(below, lane) {
			directions += down
		}
		// A lane that is only crossed stays a plain line, so that it does not look joined.
		if directions == 0 || slices.Contains(linked, lane) {
			if first < lane && lane <= last {
				directions += left
			}
			if first <= lane && lane < last {
				directions += right
			}
		}
		gap := ' '
		if first <= lane && lane < last {
			gap = '─'
		}
		row = append(row, pieces[directions], gap)
	}
	node := '●'
	if isMerge {
		node = '○'
	}
	row[2*min(own, count-1)] = node
	return string(row)
}

// childrenFirst orders commits so that none comes before its children, and otherwise keeps their order.
// Git lists by time unless it may read the whole history first, and commits often share a time.
func childrenFirst(commits []gitread.Commit) []gitread.Commit {
	places := make(map[string]int, len(commits))
	childrenLeft := make(map[string]int, len(commits))
	for i, commit := range commits {
		places[commit.ID] = i
		for _, parent := range commit.Parents {
			childrenLeft[parent]++
		}
	}
	ordered := make([]gitread.Commit, 0, len(commits))
	for i, commit := range commits {
		if childrenLeft[commit.ID] > 0 {
			continue // it is added after its last child
		}
		next := len(ordered)
		ordered = append(ordered, commit)
		for ; next < len(ordered); next++ {
			for _, parent := range ordered[next].Parents {
				childrenLeft[parent]--
				if at, listed := places[parent]; listed && at < i && childrenLeft[parent] == 0 {
					ordered = append(ordered, commits[at])
				}
			}
		}
	}
	return ordered
}
