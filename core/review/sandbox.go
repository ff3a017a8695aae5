package review

import (
	"strings"

	"kazma/core/internal/store"
)

// mostNames is how many names one line of a card lists.
const mostNames = 20

// describeSandbox words the card that holds a sandbox's change.
func (c *Card) describeSandbox() {
	from := c.Sandbox
	names := func(all []string) string { return strings.Join(shorten(all, mostNames, "paths"), ", ") }
	state := "Made in the sandbox " + from.Name + "."
	if from.Working && c.Status == store.Pending {
		state = "The sandbox " + from.Name + " is still in use, and this card follows its changes."
	}
	c.About = []string{state}
	for _, message := range from.Commits {
		c.About = append(c.About, "Commit there: "+strings.ReplaceAll(message, "\n", "\n    "))
	}
	if len(from.LeftBehind) > 0 {
		c.About = append(c.About, "Changed there, but not on this card: "+names(from.LeftBehind)+".")
	}
	if from.OwnPath != "" {
		c.About = append(c.About, "The copy had its own path, "+from.OwnPath+", since "+from.Cause+
			". An editable install or a link with an absolute path led to your files there, not to the copy.")
	}
	if len(from.Missing) > 0 {
		c.About = append(c.About, "The copy did not have: "+names(from.Missing)+".")
	}
	if len(from.Unreadable) > 0 {
		c.Warnings = append(c.Warnings, "These cannot be read in the sandbox, so any change to them is not on this card: "+names(from.Unreadable)+".")
	}
}

// describeCommandInSandbox says why a command in a sandbox waits, and reports whether it is cut off.
func (c *Card) describeCommandInSandbox() (cutOff bool) {
	in := c.Command.Sandbox
	if in == nil {
		return false
	}
	for _, need := range in.Needs {
		c.About = append(c.About, "Needs: "+need)
	}
	if in.CutOff {
		c.About = append(c.About, "Cut off: it runs in the sandbox, with no network, and without your sockets, credentials and secret files.")
		return true
	}
	if in.Cause != "" {
		c.About = append(c.About, "Commands cannot be cut off here, since "+in.Cause+", so each one asks.")
	}
	if c.Status == store.Pending && c.Command.Image == "" {
		c.Warnings = append(c.Warnings, "This runs in the sandbox, but is not cut off. It can reach the network and read your files, and may run code that you have not reviewed.")
	}
	return false
}
