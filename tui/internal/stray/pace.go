package stray

import (
	"slices"
	"time"
)

const (
	// DefaultPause ends a word until the user's own pace is known.
	DefaultPause = 450 * time.Millisecond
	// The pause that follows the user's pace stays within these bounds.
	shortestPause, longestPause = 350 * time.Millisecond, 1500 * time.Millisecond
	// minHumanGap is the least time between two keys that a person keeps up.
	minHumanGap = 20 * time.Millisecond
)

// pace holds the latest times between two keys of a text, in whichever pane it was typed.
type pace struct{ gaps []time.Duration }

func (p *pace) add(gap time.Duration) {
	const keep = 32
	if gap >= minHumanGap {
		p.gaps = append(p.gaps[max(len(p.gaps)-keep+1, 0):], gap)
	}
}

// pause is the silence that shows a key to stand alone.
func (p *pace) pause() time.Duration {
	if len(p.gaps) < 2 {
		return DefaultPause
	}
	median := slices.Sorted(slices.Values(p.gaps))[len(p.gaps)/2]
	return min(max(median*5/2, shortestPause), longestPause)
}

// idleTime is the silence after which someone who was typing has stopped.
func (p *pace) idleTime() time.Duration { return max(2*p.pause(), time.Second) }
