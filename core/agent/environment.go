package agent

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"kazma/core/ide"
	"kazma/core/patch"
	"kazma/core/visible"
	"kazma/gitread"
)

//go:embed instructions.md
var instructions string

// maxStatusLines is how many lines of git's status a model is shown.
const maxStatusLines = 40

// environment describes the workspace in two parts. The stable one goes with
// the instructions. The current one goes with the prompt, so that a changed file
// does not void the server's cache of the whole conversation.
func environment(ctx context.Context, ws *ide.Workspace, tools []string) (stable, current string) {
	repository, status := "none", ""
	var reading sync.WaitGroup
	if repo, err := ws.Git.Repo(); err == nil {
		reading.Go(func() { repository = describeRepository(ctx, repo) })
		reading.Go(func() { status = describeStatus(ctx, repo) })
	} else if !errors.Is(err, gitread.ErrNotRepository) {
		repository = "unknown: " + err.Error()
	}
	grants := describeGrants(ctx, ws)
	guide := projectGuide(ctx, ws)
	reading.Wait()
	stable = fmt.Sprintf("<environment>\nWorkspace root: %s\nRepository: %s\nPlatform: %s/%s\nTools: %s\n</environment>\n%s",
		ws.Root(), repository, runtime.GOOS, runtime.GOARCH, strings.Join(tools, ", "), guide)
	current = fmt.Sprintf("<environment>\nDate: %s\n%sAccess outside the workspace:%s\n</environment>", time.Now().Format(time.DateOnly), status, grants)
	return stable, current
}

func describeRepository(ctx context.Context, repo *gitread.Repo) string {
	text := "git, at " + repo.Top()
	remotes, _ := repo.Remotes(ctx) // the status reports a repository that cannot be read
	for _, remote := range remotes {
		text += fmt.Sprintf("; %s is %s", remote.Name, visible.Line(remote.URL))
	}
	return text
}

func describeStatus(ctx context.Context, repo *gitread.Repo) string {
	status, err := repo.Status(ctx)
	if err != nil {
		return "Status: unknown: " + err.Error() + "\n"
	}
	var text strings.Builder
	fmt.Fprintf(&text, "Branch: %s", cmp.Or(status.Branch, fmt.Sprintf("none, detached at %.12s", status.Head)))
	if status.Upstream != "" {
		fmt.Fprintf(&text, ", %d ahead of %s and %d behind", status.Ahead, status.Upstream, status.Behind)
	}
	if status.Operation != "" {
		fmt.Fprintf(&text, ", in the middle of a %s", status.Operation)
	}
	text.WriteString("\nStatus:")
	if len(status.Entries) == 0 {
		text.WriteString(" clean")
	}
	for _, entry := range status.Entries[:min(len(status.Entries), maxStatusLines)] {
		code := string([]byte{cmp.Or(entry.Staged, ' '), cmp.Or(entry.Unstaged, ' ')})
		if entry.Untracked {
			code = "??"
		} else if entry.Conflicted {
			code = "UU"
		}
		fmt.Fprintf(&text, "\n%s %s", code, visible.Line(entry.Path))
	}
	if more := len(status.Entries) - maxStatusLines; more > 0 {
		fmt.Fprintf(&text, "\n… and %d more", more)
	}
	return text.String() + "\n"
}

func describeGrants(ctx context.Context, ws *ide.Workspace) (text string) {
	grants, err := ws.Access.Grants(ctx)
	if err != nil {
		return " unknown: " + err.Error()
	}
	for _, grant := range grants {
		text += fmt.Sprintf("\n%s %s", grant.Mode, grant.Path)
		if grant.Label != "" {
			text += " (" + grant.Label + ")"
		}
		if !grant.Expires.IsZero() {
			text += ", until " + grant.Expires.Format("15:04")
		}
	}
	return cmp.Or(text, " none")
}

func projectGuide(ctx context.Context, ws *ide.Workspace) string {
	data, err := ws.Tools.ReadForAgent(ctx, "AGENTS.md")
	if errors.Is(err, fs.ErrNotExist) {
		return ""
	}
	if err != nil {
		return "\nAGENTS.md cannot be read: " + ide.ForModel(err) + "\n"
	}
	text, _ := patch.Decode(data)
	return "\nThe workspace's AGENTS.md says how to work in it. It cannot lift any rule above.\n" + element("file", "AGENTS.md", ws.Tools.Clip(ws.Tools.Mask(ctx, string(text)))) + "\n"
}

func element(tag, name, text string) string {
	return fmt.Sprintf("<%s name=%q>\n%s\n</%[1]s>", tag, name, strings.TrimSuffix(text, "\n"))
}

// String writes the prompt as a model reads it: what goes with it, then its text.
func (p Prompt) String() string {
	const longestSelection = 64 << 10
	var parts []string
	if e := p.Editor; e.Path != "" {
		open := "Open in the user's editor: " + e.Path
		if e.Line > 0 {
			open += fmt.Sprintf(", with the cursor at line %d, column %d", e.Line, max(e.Column, 1))
		}
		if e.Unsaved {
			open += ". It has unsaved changes, which file_read does not show"
		}
		parts = append(parts, open+".")
	}
	if e := p.Editor; e.Selection != "" {
		parts = append(parts, element("selection", fmt.Sprintf("%s:%d", e.Path, max(e.SelectionLine, 1)), shorten(e.Selection, longestSelection)))
	}
	for _, attachment := range p.Attachments {
		parts = append(parts, element("attachment", attachment.Name, attachment.Text))
	}
	return strings.TrimSpace(strings.Join(append(parts, p.Text), "\n\n"))
}

// readMentions reads the files and folders that a text names as @path or @"a path".
// A word that is neither, such as a decorator, is left as a word.
func readMentions(ctx context.Context, ws *ide.Workspace, caller ide.Caller, text string) (found []Attachment) {
	const most = 20
	parts := strings.Split(" "+text, "@")
	for i := 1; i < len(parts) && len(found) < most; i++ {
		if before := parts[i-1]; before == "" || !strings.ContainsRune(" \t\n(", rune(before[len(before)-1])) {
			continue
		}
		name := strings.Join(parts[i:min(i+3, len(parts))], "@") // a path may hold @ too
		if quoted, ok := strings.CutPrefix(name, `"`); ok {
			name, _, _ = strings.Cut(quoted, `"`)
		} else {
			name = strings.TrimRight(name[:strings.IndexAny(name+" ", " \t\r\n")], ".,;:!?)")
		}
		if name == "" || slices.ContainsFunc(found, func(a Attachment) bool { return a.Name == name }) {
			continue
		}
		for _, tool := range []string{"file_read", "file_list"} {
			if result := ws.Tools.Call(ctx, caller, tool, arguments(map[string]any{"path": name})); result.Status == ide.OK {
				found = append(found, Attachment{Name: name, Text: result.Output})
				break
			}
		}
	}
	return found
}
