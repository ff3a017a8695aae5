package ide

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"kazma/core/internal/approval"
	"kazma/core/internal/sandbox"
	"kazma/core/internal/store"
	"kazma/core/workspace"
)

// SandboxTool is the Tool of the card that holds a sandbox's change.
const SandboxTool = store.SandboxTool

var (
	// ErrInUse reports a sandbox that cannot be removed, because a conversation or a program still has it.
	ErrInUse = approval.ErrInUse
	// ErrUndecided reports a sandbox that was not removed, because it has work that the user has not decided on.
	ErrUndecided = approval.ErrUndecided
	// ErrInsideSandbox reports that this process runs in a sandbox of the workspace that it was asked to open.
	ErrInsideSandbox = errors.New("this runs inside a sandbox")
)

// Sandboxes makes, lists and removes the workspace's sandboxes. An Event with Cards follows each change to the list.
type Sandboxes struct {
	keeper    *sandboxKeeper
	workspace *Workspace
}

// SandboxState says in a word what is going on in a sandbox.
type SandboxState string

// The states of a sandbox.
const (
	// SandboxWorking means that a turn, a program or a job may be changing its files.
	SandboxWorking SandboxState = "working"
	// SandboxWaiting means that nothing works in it, and its card waits for a decision.
	SandboxWaiting SandboxState = "waiting"
	// SandboxIdle means that it has no change, and an open conversation keeps it.
	SandboxIdle SandboxState = "idle"
	// SandboxStuck means that nobody uses it, and its change could not be put on a card.
	SandboxStuck SandboxState = "stuck"
)

// SandboxInfo describes one sandbox.
type SandboxInfo struct {
	Name string `json:"name"`
	// Card holds the sandbox's change. It is 0 while there is none.
	Card ID `json:"card,omitempty"`
	// Bytes is the size of its files. Only Sandboxes.Measure sets it.
	Bytes int64        `json:"bytes"`
	State SandboxState `json:"state"`
	// InUse says that a conversation or a program has it, so it cannot be removed.
	InUse bool `json:"in_use"`
	// Source is who works in it, and Title the first prompt or the program's command line.
	Source  string    `json:"source"`
	Title   string    `json:"title"`
	Created time.Time `json:"created"`
	// Path is the folder that holds the copy of the workspace's files.
	Path string `json:"path,omitempty"`
	// ID is never used for another sandbox, as its name may be.
	ID string `json:"-"`
	// Turn is the latest turn that worked in it, or 0 for a program's sandbox.
	Turn ID `json:"turn,omitempty"`
}

// List returns the sandboxes, oldest first, without their sizes.
func (s Sandboxes) List(ctx context.Context) (list []SandboxInfo, err error) {
	boxes, err := s.keeper.space.Sandboxes.List(ctx)
	for _, box := range boxes {
		if box.Removed {
			continue
		}
		info := SandboxInfo{
			Name: box.Name, State: SandboxIdle, InUse: box.Users+box.Workers > 0,
			Source: box.Source, Title: box.Title, Created: box.Created, ID: box.Tree, Turn: box.Turn,
		}
		if !info.InUse {
			info.State = SandboxStuck
		}
		if box.CardStatus.Open() {
			info.Card = box.Card
			info.State = SandboxWaiting
		}
		if box.Workers > 0 {
			info.State = SandboxWorking
		}
		if layout, err := s.keeper.files(box.Tree).Layout(); err == nil {
			info.Path = layout.Root()
		}
		list = append(list, info)
	}
	return list, err
}

// Measure sets the Bytes of sandboxes that List gave. It looks at every file.
func (s Sandboxes) Measure(list []SandboxInfo) {
	for i := range list {
		list[i].Bytes = sandbox.Size(s.keeper.files(list[i].ID).File())
	}
}

// find returns the sandbox that has a name. If there is none, the error wraps ErrNotFound.
func (s Sandboxes) find(ctx context.Context, name string) (SandboxInfo, error) {
	list, err := s.List(ctx)
	for _, info := range list {
		if info.Name == name {
			return info, nil
		}
	}
	return SandboxInfo{}, cmp.Or(err, errNoSandbox(name))
}

func errNoSandbox(name string) error {
	return fmt.Errorf("the sandbox %s %w in this workspace; `kazma sandboxes` lists them", name, ErrNotFound)
}

// Remove removes a sandbox. It fails with ErrInUse while it has a user. If it has undecided work, it fails with
// ErrUndecided, unless discard is set. Its card is then withdrawn, and Cards.ProposeAgain can bring the work back.
func (s Sandboxes) Remove(ctx context.Context, name string, discard bool, by string) error {
	k := s.keeper
	info, err := s.find(ctx, name)
	if err != nil {
		return err
	}
	// The card must hold all the work before the files go. If it cannot be made to, that work is undecided.
	_, err = k.update(ctx, info.ID, false)
	if err != nil && !discard && !info.InUse {
		return fmt.Errorf("the sandbox %s %w that no card holds: %w", name, ErrUndecided, err)
	}
	unlock, err := k.files(info.ID).Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	err = approval.SandboxesOf(k.queue).Retire(ctx, info.ID, discard, by)
	if errors.Is(err, store.ErrUnwritable) && discard && !info.InUse {
		// The sandbox itself may be what has filled the disk.
		err = cmp.Or(k.files(info.ID).Remove(ctx, ""), approval.SandboxesOf(k.queue).Retire(ctx, info.ID, discard, by))
	}
	if errors.Is(err, ErrNotFound) {
		return nil // it had no change, so the update has removed it
	}
	if err != nil {
		return err
	}
	return k.finishRemoval(ctx, store.Sandbox{Tree: info.ID, Name: info.Name, Source: info.Source, Title: info.Title})
}

// RemoveSpare removes the copy that is kept to make the workspace's next sandbox quick, and returns the bytes that this frees.
func (s Sandboxes) RemoveSpare() (bytes int64, err error) {
	bytes = sandbox.Size(s.keeper.spare())
	return bytes, sandbox.RemoveSpare(s.keeper.spare())
}

// SandboxOptions says which sandbox to enter, or how to make a new one.
type SandboxOptions struct {
	// ID, if set, is that of a sandbox to enter. If that is gone, a new one is made.
	ID string
	// Name, if set, is that of the sandbox to enter or make. Otherwise a new one is named after its Source.
	Name string
	// Source is the source of the sandbox's card, and Title says what the sandbox is for.
	Source, Title string
	// MustExist makes Enter fail with ErrNotFound in place of making a sandbox.
	MustExist bool
}

// Enter returns a handle that keeps a sandbox until it is closed. A new sandbox is a copy of the working tree as it is now.
func (s Sandboxes) Enter(ctx context.Context, options SandboxOptions) (*Sandbox, error) {
	k := s.keeper
	if options.Name != "" && !regexp.MustCompile(`^[\pL\pN][\pL\pM\pN._-]{0,63}$`).MatchString(options.Name) {
		return nil, fmt.Errorf("%q cannot be the name of a sandbox; use up to 64 letters, digits, dots, dashes and underscores, starting with a letter or digit", options.Name)
	}
	lease, err := k.space.Store.Lease()
	if err != nil {
		return nil, err
	}
	handle := &Sandbox{keeper: k}
	err = k.space.Update(ctx, func(tx *store.Tx) error {
		box, err := findOrAddSandbox(tx, options)
		if err != nil {
			return err
		}
		handle.ID = box.Tree
		handle.Name = box.Name
		handle.user, err = tx.Sandboxes().AddUser(box.Tree, lease)
		return err
	})
	if err != nil {
		return nil, err
	}
	k.mu.Lock()
	k.entered[handle] = true
	k.mu.Unlock()
	if err := handle.open(ctx, s.workspace); err != nil {
		handle.Close()
		return nil, err
	}
	return handle, nil
}

func findOrAddSandbox(tx *store.Tx, options SandboxOptions) (store.Sandbox, error) {
	box, err := tx.Sandboxes().Get(options.ID)
	if box.Removed || errors.Is(err, ErrNotFound) {
		box, err = tx.Sandboxes().Named(options.Name)
	}
	if !errors.Is(err, ErrNotFound) {
		return box, err
	}
	if options.MustExist {
		return box, errNoSandbox(options.Name)
	}
	box = store.Sandbox{Tree: strings.ToLower(rand.Text()[:8]), Name: options.Name, Source: options.Source, Title: options.Title}
	stem := options.Source[strings.LastIndexByte(options.Source, ':')+1:]
	stem = cmp.Or(strings.Trim(regexp.MustCompile(`[^\pL\pN._]+`).ReplaceAllString(fmt.Sprintf("%.40s", stem), "-"), "-._"), "sandbox")
	for number := 1; box.Name == ""; number++ {
		name := stem
		if number > 1 {
			name = fmt.Sprintf("%s-%d", stem, number)
		}
		_, err := tx.Sandboxes().Named(name)
		if errors.Is(err, ErrNotFound) {
			box.Name = name
		} else if err != nil {
			return box, err
		}
	}
	return box, errors.Join(tx.Sandboxes().Add(box), tx.Log(0, box.Source, "created", "the sandbox "+box.Name))
}

// StartJob is Jobs.Start in an existing sandbox, so that the user can try its change before taking it. The user's
// newer edits arrive in the sandbox first, and its card follows what the job changes.
func (s Sandboxes) StartJob(ctx context.Context, name, command string, options JobOptions) (*Job, Result) {
	box, err := s.Enter(ctx, SandboxOptions{Name: name, MustExist: true})
	if err != nil {
		return nil, Failure(err)
	}
	if _, err := box.StartWork(ctx, 0, nil); err != nil {
		box.Close()
		return nil, Failure(err)
	}
	job, result := box.Workspace.Jobs.Start(ctx, command, options)
	if job == nil {
		box.Close()
		return nil, result
	}
	go func() {
		<-job.Done()
		box.Close()
	}()
	return job, result
}

// refuseInsideSandbox fails if a folder is, for this process, a sandbox's copy. Cards would be applied to the copy in the belief that it is the user's tree.
func refuseInsideSandbox(policy workspace.Policy, root string) error {
	original := sandbox.Surrounding(sandboxFolder(policy))
	if original == "" || !workspace.Within(original, root) && !workspace.Within(root, original) {
		return nil
	}
	return fmt.Errorf("%w, where %s is a private copy; run Kazma in another terminal", ErrInsideSandbox, original)
}

// Describe tells the user in a sentence or two what a sandbox holds after some work, and what to do next.
func (s Sandboxes) Describe(ctx context.Context, outcome SandboxOutcome) string {
	text := "The sandbox has no change, so there is no card."
	if card, err := s.keeper.space.Card(ctx, outcome.Card); err == nil {
		text = fmt.Sprintf("Card %s holds the sandbox's change: %s, +%d −%d. Review it in the screen or with `kazma review --card %[1]s`, and take it with `kazma cards accept %[1]s`.",
			card.ID, english.Plural(card.Files, "file", ""), card.Added, card.Removed)
	}
	if names := outcome.LeftBehind; len(names) > 0 {
		text += " Changes to " + english.OxfordWordSeries(names[:min(len(names), 10)], "and") + " do not reach your files."
	}
	return text
}
