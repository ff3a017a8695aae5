// Package review describes a card for a person: its sections in order, its warnings,
// and what can be done with it. The screen, the command line, the web page and ACP
// editors all draw this one description, and decide nothing about it themselves.
// Every text in it may hold any character, so a front end must make it safe to draw.
package review

import (
	"cmp"
	"fmt"
	"strings"

	"kazma/core/internal/approval"
	"kazma/core/internal/store"
	"kazma/core/internal/tools"
)

// Card is a card in full, with the lines that describe it.
type Card struct {
	approval.Detail
	// About says, line by line, what a command, an external action or a grant will do.
	About []string `json:"about,omitempty"`
	// Warnings must stay in sight wherever the card can be accepted.
	Warnings []string `json:"warnings,omitempty"`
}

// Describe words a card.
func Describe(detail approval.Detail) Card {
	c := Card{Detail: detail}
	if c.Sandbox != nil {
		c.describeSandbox()
	}
	switch detail.Plan {
	case store.PlanCommand:
		c.describeCommand()
	case store.PlanGrant:
		c.describeGrant()
	case store.PlanExternal:
		c.describeExternal()
	case store.PlanReview:
		if c.Status == store.Pending {
			c.About = []string{c.Source + " waits for your review of the working tree, which `kazma review` opens.",
				"Accepting this card sends it your comments and the list of what you took back."}
		}
	}
	return c
}

func (c *Card) describeCommand() {
	command := c.Command
	if script := command.Script; script != nil {
		for _, part := range script.Parts {
			c.About = append(c.About, "Runs: "+part.String())
		}
		for _, redirect := range script.Redirects {
			c.About = append(c.About, "Redirects: "+redirect.Op+" "+redirect.Target)
		}
	}
	c.About = append(c.About, command.Notes...)
	cutOff := c.describeCommandInSandbox()
	if c.Confinement == nil {
		return // the command no longer waits
	}
	switch {
	case cutOff:
	case command.Image != "":
		c.About = append(c.About, "Confined: runs in a container ("+command.Image+") with no network.")
	case c.Confinement.Unavailable == "":
		c.About = append(c.About, "Confined: may write only "+strings.Join(c.Confinement.Writable, ", ")+", a private TMPDIR and toolchain caches. Reads and the network are open.")
	default:
		c.Warnings = append(c.Warnings, "This command is not confined: "+c.Confinement.Unavailable+". It can write whatever you can.")
	}
	for _, dir := range c.Confinement.Exposed {
		c.Warnings = append(c.Warnings, dir+" holds Kazma's data or config, which this command could change.")
	}
	if command.Background {
		c.About = append(c.About, "No time limit: it runs on as a job, until it is stopped or Kazma ends.")
	} else {
		c.About = append(c.About, fmt.Sprintf("Time limit: %d s.", command.Seconds))
	}
	if command.Track {
		c.About = append(c.About, coverage(c.Uncovered))
	}
}

func (c *Card) describeGrant() {
	c.About = []string{fmt.Sprintf("Grants %s access to %s for one hour.", c.Grant.Mode, c.Grant.Path), "Reason: " + c.Grant.Reason}
	if c.Grant.Secret {
		c.Warnings = []string{"This is a secret file. The agent's model will see it, except for the values that Kazma recognises and masks."}
	}
}

func (c *Card) describeExternal() {
	if c.External.Warning != "" {
		c.Warnings = []string{c.External.Warning}
	}
	if c.External.Track {
		c.About = []string{coverage(c.Uncovered)}
	}
}

// coverage says what an undo of a command will bring back.
func coverage(uncovered []string) string {
	line := "Undo covers the workspace's files, and git's hooks, config and HEAD. Not covered: "
	if len(uncovered) > 0 {
		line += strings.Join(uncovered, ", ") + ", other "
	}
	return line + "ignored dependency, cache and build folders, and anything outside the workspace."
}

// Label returns the word or two that name a card in a list, such as "patch" or "shell".
func Label(card store.Card) string {
	tool, _ := tools.Lookup(card.Tool)
	return tool.Label
}

// Heading returns the line that heads the card.
func (c Card) Heading() string {
	tool, _ := tools.Lookup(c.Tool)
	return cmp.Or(tool.Heading, c.Summary)
}

// Title names the part of the card that is text and not a diff. It is empty for a
// card that waits and only proposes changes to files, which needs no such part.
func (c Card) Title() string {
	switch {
	case c.Plan == store.PlanCommand:
		return "Command"
	case c.Plan == store.PlanExternal:
		return "Request"
	case c.Plan == store.PlanReview:
		return "Request for a review"
	case c.Plan == store.PlanGrant:
		return "Request for access"
	case c.Status.Open() && c.Sandbox != nil:
		return "Sandbox"
	case c.Status.Open() && len(c.Diffs) > 0:
		return ""
	}
	return "Outcome"
}

// MetadataChanges names the changes of mode, name or kind that accepting a pending card would make, in at most
// a few lines. Hunks do not show those, so a front end keeps them in sight wherever the card can be accepted.
func (c Card) MetadataChanges() []string {
	const most = 3
	// Renames go last, since they are the least surprising, and so are the first to be cut.
	var lines, renames []string
	for _, diff := range c.Diffs {
		line := diff.Path + ": " + strings.Join(diff.MetadataLabels, ", ")
		switch {
		case len(diff.MetadataLabels) == 0 || diff.LeftOut() || !c.Plan.HasHunks():
		case diff.From != "" && len(diff.MetadataLabels) == 1:
			renames = append(renames, line)
		default:
			lines = append(lines, line)
		}
	}
	return shorten(append(lines, renames...), most, "files change their mode, name or kind")
}
