package agent

import (
	"fmt"
	"strings"
)

// Usage counts the tokens of a conversation.
type Usage struct {
	// Input includes the Cached tokens.
	Input  int `json:"input"`
	Cached int `json:"cached"`
	Output int `json:"output"`
	// Context is how much of the model's Window the conversation fills now.
	Context int `json:"context"`
	Window  int `json:"window"`
}

// String summarises the usage in a few words. It returns "" if nothing was counted.
func (u Usage) String() string {
	var parts []string
	if u.Input+u.Output > 0 {
		cached := ""
		if u.Cached > 0 {
			cached = " (" + formatTokens(u.Cached) + " cached)"
		}
		parts = append(parts, formatTokens(u.Input)+" tokens in"+cached, formatTokens(u.Output)+" out")
	}
	if u.Window > 0 {
		parts = append(parts, fmt.Sprintf("context %d%%", (100*u.Context+u.Window-1)/u.Window))
	}
	return strings.Join(parts, ", ")
}

func formatTokens(n int) string {
	switch {
	case n >= 1e6:
		return fmt.Sprintf("%.2fM", float64(n)/1e6)
	case n >= 1e4:
		return fmt.Sprintf("%.1fk", float64(n)/1e3)
	}
	return fmt.Sprint(n)
}
