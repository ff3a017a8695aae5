package review

import "kazma/core/internal/store"

// State returns the word for where a card stands. It is the card's status, except that a card may
// have been "undone", and that a command which was cancelled is "stopped" and not failed.
func State(card store.Card) string {
	switch {
	case card.UndoneBy != 0:
		return "undone"
	case card.Cancel && card.Status == store.Failed:
		return "stopped"
	}
	return string(card.Status)
}
