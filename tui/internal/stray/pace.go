package stray

import (
	"slices"
	"time"
)

const (
	// DefaultPause is the pause that ends a word until the user's typing speed is known.
	DefaultPause = 450 * time.Millisecond
	// The pause is derived from the user's typing speed, within these bounds.
	shortestPause, longestPause = 350 * time.Millisecond, 1500 * time.Millisecond
	// minHumanGap is the shortest time between keys that a person can sustain.
	minHumanGap = 20 * time.Millisecond
)

// pace holds the most recent gaps between the keys of typed text, in any pane.
type pace struct{ gaps []time.Duration }

func (p *pace) add(gap time.Duration) {
	const keep = 32
	if gap >= minHumanGap {
		p.gaps = append(p.gaps[max(len(p.gaps)-keep+1, 0):], gap)
	}
}

// pause returns how long no key must follow a key for it to count as a command.
func (p *pace) pause() time.Duration {
	if len(p.gaps) < 2 {
		return DefaultPause
	}
	median := slices.Sorted(slices.Values(p.gaps))[len(p.gaps)/2]
	return min(max(median*5/2, shortestPause), longestPause)
}

// idleTime returns how long no key must come before the user counts as having stopped typing.
func (p *pace) idleTime() time.Duration { return max(2*p.pause(), time.Second) }
