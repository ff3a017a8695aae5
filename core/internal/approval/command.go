package approval

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"kazma/core/internal/confine"
	"kazma/core/internal/store"
	"kazma/core/shell"
	"kazma/core/workspace"
)

// Command is a plan to run something.
type Command struct {
	// Text is the command as the card shows it.
	Text string `json:"text"`
	// Script is set for a shell command line. Otherwise each of Steps is a
	// program with its arguments, run in turn until one fails.
	Script *shell.Command `json:"script,omitempty"`
	Steps  [][]string     `json:"steps,omitempty"`
	// Stdin is the input of the first step.
	Stdin   []byte `json:"stdin,omitempty"`
	Seconds int    `json:"timeout"`
	// Image, if set, is the container image to run in.
	Image string `json:"image,omitempty"`
	// Writable are folders that this command needs beyond the workspace and its grants.
	Writable []string `json:"writable,omitempty"`
	// PlainGit says that the steps are git's, whose hooks must see none of the GIT_ variables that Kazma sets.
	PlainGit bool `json:"plain_git,omitempty"`
	// AlwaysAsk says that no rule may decide the card.
	AlwaysAsk bool `json:"-"`
	// Track says to compare the workspace's files before and after.
	Track bool `json:"track,omitempty"`
	// Notes and Preview tell the reviewer more: the code to run, the commits to push.
	Notes   []string `json:"notes,omitempty"`
	Preview string   `json:"preview,omitempty"`
	// Preconditions must still hold when the card is accepted.
	Preconditions []Precondition `json:"premises,omitempty"`
}

// Precondition is something that a card shows and its command reads afresh: files,
// git's settings or the output of a git read. If it changes, the card no longer says what
// would happen.
type Precondition struct {
	// What names it to the user.
	What     string   `json:"what"`
	Files    []string `json:"files,omitempty"`
	Git      []string `json:"git,omitempty"`
	Settings []string `json:"settings,omitempty"`
	Sum      []byte   `json:"sum"`
}

// Observe returns a premise with its Sum as it is now.
func Observe(ctx context.Context, ws Workspace, guard *workspace.Guard, p Precondition) (Precondition, error) {
	sum := sha256.New()
	for _, name := range p.Files {
		target, err := guard.Exact(name, workspace.Read)
		if err != nil {
			return p, err
		}
		if info, err := target.Stat(); info != nil && info.Size() > guard.MaxBytes {
			fmt.Fprintln(sum, info.Size(), info.ModTime().UnixNano())
			continue
		} else if err != nil {
			return p, err
		}
		file, err := guard.Load(target)
		if err != nil {
			return p, err
		}
		fmt.Fprintln(sum, file != nil)
		if file != nil {
			fmt.Fprintln(sum, file.Mode, len(file.Data))
			sum.Write(file.Data)
		}
	}
	if len(p.Git)+len(p.Settings) > 0 {
		if err := observeGit(ctx, ws, p, sum); err != nil {
			return p, err
		}
	}
	p.Sum = sum.Sum(nil)
	return p, nil
}

func observeGit(ctx context.Context, ws Workspace, p Precondition, sum io.Writer) error {
	repo, err := ws.Repo()
	if err != nil {
		return err
	}
	if len(p.Git) > 0 {
		return repo.Run(ctx, p.Git, sum)
	}
	settings, err := repo.Settings(ctx)
	for _, key := range p.Settings {
		fmt.Fprintf(sum, "%q\n", settings.All(key))
	}
	return err
}

// Permit checks a command against the settings and the path policy. It runs
// when the card is made and again when it is accepted, since both can change.
func (q *Queue) Permit(guard *workspace.Guard, command *Command) error {
	if settings := q.config.Commands; command.Script != nil && settings.Docker && !settings.HostShell {
		return errors.New("the host shell is refused while KAZMA_CODE_EXEC_DOCKER=force; use python_exec or run_file, which run in a container, or set KAZMA_HOST_SHELL=1")
	}
	if command.Script == nil {
		return nil
	}
	for _, operand := range command.Script.Paths(guard.Root, q.config.Home) {
		mode := workspace.Read
		if operand.Write {
			mode = workspace.Write
		}
		if err := guard.Check(operand.Path, mode); err != nil {
			return err
		}
	}
	return nil
}

func (q *Queue) checkPreconditions(ctx context.Context, guard *workspace.Guard, command *Command) error {
	for _, premise := range command.Preconditions {
		now, err := Observe(ctx, q.ws, guard, premise)
		if err != nil {
			return err
		}
		if !slices.Equal(now.Sum, premise.Sum) {
			return fmt.Errorf("%s changed while the card waited, so it no longer shows what would happen; reject it and ask for a new one", premise.What)
		}
	}
	return nil
}

// allowed reports whether the user's rules cover a command.
func (q *Queue) allowed(ctx context.Context, command *Command) bool {
	if command == nil || command.Script == nil || command.AlwaysAsk {
		return false
	}
	rules, err := q.space.Rules(ctx)
	prefixes := make([][]string, len(rules))
	for i, rule := range rules {
		prefixes[i] = rule.Words
	}
	return err == nil && len(rules) > 0 && command.Script.AllowedBy(prefixes)
}

// Rules returns what "always allow" would add, or nil if it is not on offer.
func (c *Command) Rules() [][]string {
	if c == nil || c.Script == nil {
		return nil
	}
	return c.Script.Rules()
}

// describe tells the reviewer what a command starts and how it is bounded.
func (q *Queue) describe(ctx context.Context, card store.Card, plan Plan) (about, warnings []string, err error) {
	command := plan.Command
	if script := command.Script; script != nil {
		for _, part := range script.Parts {
			about = append(about, "Runs: "+part.String())
		}
		for _, redirect := range script.Redirects {
			about = append(about, "Redirects: "+redirect.Op+" "+redirect.Target)
		}
	}
	about = append(about, command.Notes...)
	if card.Status != store.Pending {
		return about, nil, nil
	}
	guard, err := q.ws.Guard(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer guard.Close()
	writable := append(guard.Writable(), command.Writable...)
	switch ok, why := confine.LandlockAvailable(); {
	case command.Image != "":
		about = append(about, "Confined: runs in a container ("+command.Image+") with no network.")
	case ok:
		about = append(about, "Confined: may write only "+strings.Join(writable, ", ")+", a private TMPDIR and toolchain caches. Reads and the network are open.")
		writable = append(writable, confine.Caches(q.config.Env)...)
	default:
		warnings = append(warnings, "This command is not confined: "+why+". It can write whatever you can.")
	}
	for _, dir := range writable {
		if guard.Policy.Exposes(dir) {
			warnings = append(warnings, dir+" holds Kazma's data or config, which this command could change.")
		}
	}
	about = append(about, fmt.Sprintf("Time limit: %d s.", command.Seconds))
	if command.Track {
		about = append(about, coverage(plan.Uncovered))
	}
	return about, warnings, nil
}
