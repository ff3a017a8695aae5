package web

import (
	"errors"
	"strings"

	"kazma/core/agent/slash"
	"kazma/core/ide"
	"kazma/gitread"
)

func (c *call) git() (*reply, error) {
	var body struct{ Subcommand string }
	if err := c.decode(&body); err != nil {
		return nil, err
	}
	command, err := slash.Git(body.Subcommand)
	if err != nil {
		return resultReply(ide.Failure(err))
	}
	return c.useTool(command.Tool, command.Args)
}

func (c *call) status() (gitread.Status, error) {
	repo, err := c.ws.Git.Repo()
	if err != nil {
		return gitread.Status{}, err
	}
	return repo.Status(c.ctx)
}

func (c *call) gitStatus() (*reply, error) {
	status, err := c.status()
	if errors.Is(err, gitread.ErrNotRepository) {
		return okReply(fields{"repository": false, "entries": []fields{}}, nil)
	}
	letter := func(b byte) string { return strings.Trim(string(rune(b)), "\x00") }
	entries := make([]fields, len(status.Entries))
	for i, e := range status.Entries {
		entries[i] = fields{"path": e.Path, "staged": letter(e.Staged), "unstaged": letter(e.WorkTreeLetter())}
		if e.From != "" {
			entries[i]["from"] = e.From
		}
	}
	var message string
	if status.Operation != "" {
		message, _ = c.ws.Git.MessageDue(c.ctx) // without it, the user writes the message
	}
	return okReply(fields{
		"message": message, "repository": true, "branch": status.Branch, "ahead": status.Ahead, "behind": status.Behind,
		"operation": status.Operation, "filtered": status.Filtered, "entries": entries,
	}, err)
}

func (c *call) gitDiff() (*reply, error) {
	staged, err := c.flag("staged", false)
	if err != nil {
		return nil, err
	}
	status, err := c.status()
	for _, entry := range status.Entries {
		if entry.Path == c.query("path") {
			return diffReply(c.ws.Git.Diff(c.ctx, entry, staged))
		}
	}
	return diffReply(nil, err)
}
