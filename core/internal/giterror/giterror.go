// Package giterror turns the output of a git command that failed into an error with git's own words and the next step.
package giterror

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// mostLines is how many of git's lines an error quotes.
const mostLines = 6

// Diverged is the next step after a pull that could not join two branches.
const Diverged = "Merge the upstream branch, or rebase onto it."

// New returns the error for a git command line that failed after it printed output, which is plain text.
func New(argv []string, output string) error {
	command := "git " + subcommand(argv)
	lines := strings.Split(output, "\n")
	words := complaints(lines)
	if len(words) == 0 {
		words = lastWords(lines)
	}
	text := command + " failed"
	if strings.Contains(output, "CONFLICT (") {
		text = command + " stopped"
	}
	if len(words) > mostLines {
		words = append(words[:mostLines], "…")
	}
	if len(words) > 0 {
		text += ": " + strings.TrimRight(join(words), ".")
	}
	return errors.New(text + ". " + nextStep(command, output))
}

var routine = regexp.MustCompile(`^(hint:|To |From |Aborting|Please |remote:$)|\d+% \(\d+/\d+\)|, done\.$|(Total \d+ \(delta|Delta compression)`)

// Unquoted returns the lines of output that say more than the error from New does.
func Unquoted(output, failure string) (lines []string) {
	for line := range strings.Lines(output) {
		text := strings.Join(strings.Fields(line), " ")
		if !routine.MatchString(text) && !strings.Contains(failure, strings.TrimRight(severity.ReplaceAllString(text, ""), ".")) {
			lines = append(lines, strings.TrimRight(line, "\r\n"))
		}
	}
	return lines
}

// subcommand returns the first word after git's own options.
func subcommand(argv []string) string {
	for i := 1; i < len(argv); i++ {
		switch {
		case argv[i] == "-C" || argv[i] == "-c":
			i++
		case !strings.HasPrefix(argv[i], "-"):
			return argv[i]
		}
	}
	return ""
}

var (
	complaint = regexp.MustCompile(`^(fatal: |error: |CONFLICT \(|! \[|remote: .*(?i:error|denied|declined|reject|fail|not )|ssh: |gpg: .*(failed|skipped))|Permission denied \(|^Host key verification`)
	severity  = regexp.MustCompile(`^(fatal|error): `)
)

// complaints returns the lines in which git says what is wrong, with the files that it lists below them.
func complaints(lines []string) (words []string) {
	listing := false
	for _, line := range lines {
		text := strings.Join(strings.Fields(line), " ")
		indented := strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "    ")
		listed := listing && indented && text != ""
		complains := complaint.MatchString(text)
		if complains || listed {
			words = append(words, severity.ReplaceAllString(text, ""))
		}
		listing = listed || complains && strings.HasSuffix(text, ":")
	}
	return slices.Compact(words)
}

// lastWords returns the last line that is neither blank nor a hint. It serves for a hook, and for a git that speaks another language.
func lastWords(lines []string) []string {
	for _, line := range slices.Backward(lines) {
		if text := strings.Join(strings.Fields(line), " "); text != "" && !strings.HasPrefix(text, "hint:") {
			return []string{text}
		}
	}
	return nil
}

// join puts lines on one, with a semicolon after each that does not end in punctuation.
func join(lines []string) string {
	text := lines[0]
	for _, line := range lines[1:] {
		if !strings.ContainsAny(text[max(len(text)-1, 0):], ".:") {
			text += ";"
		}
		text += " " + line
	}
	return text
}

func nextStep(command, output string) string {
	for _, known := range []struct{ signs, step string }{
		{`CONFLICT \(`, "Resolve the conflicts, and stage the files."},
		{`\(stale info\)`, "The remote branch has changed since you last fetched. Fetch, and look at its new commits first."},
		{`\((fetch first|non-fast-forward)\)`, "The remote has commits that this branch lacks. Pull, then push again."},
		{`reconcile divergent branches|Not possible to fast-forward`, Diverged},
		{`would be overwritten|You have unstaged changes|contains uncommitted changes`, "Commit or stash those changes first."},
		{`already exists, no checkout`, "Move those files away first. The stash is kept."},
		{`is now empty|No changes - did you forget`, "Nothing is left of this commit, so skip it."},
		{`would make\s+it empty`, "Undo the last commit instead."},
		{`could not read (Username|Password)`, "Git could not ask for a password here. The git pane can, or set up a credential helper."},
		{`Authentication failed|Permission denied \(|Invalid username|returned error: 40[13]`, "Check the user name, the token or the SSH key, and try again."},
		{`Host key verification`, "Connect to that host once with ssh, to check its key."},
		{`Could not resolve host|Connection (refused|timed out)|Failed to connect|does not appear to be a git repository`, "Check the network and the remote's address, and try again."},
		{`Please tell me who you are|unable to auto-detect email|empty ident`, "Set user.name and user.email with `git config --global`."},
		{`failed to sign|failed to write commit object`, "Check the signing key (user.signingKey), and that it is unlocked."},
		{`\.lock': File exists`, "Wait for the other git to end. If none is running, delete that file."},
		{`not fully merged`, "Merge that branch first, or force its deletion."},
		{`already (checked out|used by worktree)`, "Work on it in that worktree, or choose another branch."},
		{`\[remote rejected\]`, "The server refused it. Fix what it reports, and push again."},
	} {
		if regexp.MustCompile(known.signs).MatchString(output) {
			return known.step
		}
	}
	if command == "git commit" && !strings.Contains(output, "fatal: ") {
		return "A hook refused the commit. Fix what it reports, and commit again."
	}
	return "Fix that, and try again."
}
