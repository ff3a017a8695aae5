package ide

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"kazma/core/internal/approval"
	"kazma/core/internal/sandbox"
	"kazma/core/internal/store"
	"kazma/core/internal/tools"
	"kazma/core/internal/tree"
	"kazma/core/shell"
	"kazma/core/workspace"
)

// Sandbox is one user's hold on a sandbox. It is safe for concurrent use.
type Sandbox struct {
	// ID and Name are as in a SandboxInfo.
	ID, Name string
	// Workspace is the workspace as it is in the sandbox: its tools, files, search, git and jobs work in the copy.
	// Its cards, turns and conversations are the workspace's own.
	Workspace *Workspace

	keeper *sandboxKeeper
	user   ID
	files  *sandbox.Copy
	// stopWatching ends the goroutine that keeps the card up to date, and waits for it.
	stopWatching func()
	closing      sync.Once

	mu sync.Mutex
	// fresh says that the copy has only just been made.
	fresh   bool
	working bool
	onCard  func(ID)
	// card is the latest card that onCard was told of.
	card ID
}

// open makes the sandbox's files if it has none, and starts to watch them.
func (s *Sandbox) open(ctx context.Context, main *Workspace) error {
	s.files = s.keeper.files(s.ID)
	if err := s.fill(ctx); err != nil {
		return err
	}
	files, err := s.keeper.tree(s.ID)
	if err != nil {
		return err
	}
	layout, err := s.files.Layout()
	if err != nil {
		return err
	}
	s.Workspace = main.inSandbox(files, s.keeper.queue, layout)
	watching, stop := context.WithCancel(context.WithoutCancel(ctx))
	var watcher sync.WaitGroup
	watcher.Go(func() { s.watch(watching) })
	s.stopWatching = func() {
		stop()
		watcher.Wait()
	}
	return nil
}

func (s *Sandbox) fill(ctx context.Context) error {
	unlock, err := s.files.Lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := s.files.Layout(); !errors.Is(err, sandbox.ErrNotFilled) {
		return err
	}
	box, err := s.keeper.space.Sandboxes.Get(ctx, s.ID)
	if err != nil {
		return err
	}
	if box.Card != 0 {
		return fmt.Errorf("the files of the sandbox %s are gone; card %s still holds its work, so decide that card first", box.Name, box.Card)
	}
	s.fresh = true
	s.files.TakeSpare(s.keeper.spare())
	return s.files.Fill(ctx)
}

// inSandbox returns the workspace with the calls that read or change files bound to a sandbox's tree.
func (w *Workspace) inSandbox(files *tree.Tree, queue *approval.Queue, layout sandbox.Layout) *Workspace {
	registry := tools.New(files, w.space, queue, w.config)
	bound := *w
	bound.sandbox = files
	if !layout.SamePath {
		bound.root = layout.Root()
	}
	bound.Files.tree, bound.Files.registry = files, registry
	bound.Tools.tree, bound.Tools.registry = files, registry
	bound.Git.tree, bound.Git.registry = files, registry
	bound.Search.tree, bound.Search.registry = files, registry
	bound.Language.Engine, bound.Language.registry = files.Language(), registry
	bound.External.tree, bound.External.registry = files.Name(), registry
	bound.Jobs.registry = registry
	return &bound
}

// InSandbox reports whether this is the Workspace of a Sandbox.
func (w *Workspace) InSandbox() bool { return w.sandbox != nil }

// StartPeer starts a program that Kazma talks to on stdio, in the workspace's root. In a sandbox it sees
// the copy, and is not confined in any other way.
func (w *Workspace) StartPeer(spec shell.PeerSpec) (*shell.Peer, error) {
	spec.Dir = w.Root()
	if w.sandbox != nil {
		files := w.sandbox.Sandbox()
		layout, err := files.Layout()
		if err != nil {
			return nil, err
		}
		spec.Env = sandbox.Env(spec.Env, files.ForGuard(layout))
		spec.Sandbox = files.Sandbox(layout)
		spec.LockFile = files.RunningFile()
	}
	return shell.StartPeer(spec)
}

// Limitation says how this sandbox falls short of what a sandbox is where the system allows everything. It is "" if it does not.
func (s *Sandbox) Limitation() string {
	layout, _ := s.files.Layout() // without it, nothing runs in the sandbox
	switch {
	case layout.CutOff:
		return ""
	case layout.SamePath:
		return "Commands cannot be cut off here: " + layout.Cause + "."
	}
	text := fmt.Sprintf("The copy has its own path, %s, since %s.", layout.Root(), layout.Cause)
	if missing := layout.MissingNames(); len(missing) > 0 {
		text += " It lacks " + strings.Join(missing[:min(len(missing), 10)], ", ") + "."
	}
	return text
}

// StartWork says that the sandbox's files may change from now on, until EndWork. Meanwhile its card follows them, and a
// decision must name the card's revision. Unless something else works in the sandbox, the user's newer edits arrive
// in it first. It returns the files into which those could not be merged. Turn is the turn that does the work, or 0.
// OnCard, if set, is called once for each card that the sandbox gets.
func (s *Sandbox) StartWork(ctx context.Context, turn ID, onCard func(ID)) (conflicts []string, err error) {
	alone := false
	err = s.keeper.space.Update(ctx, func(tx *store.Tx) error {
		box, err := tx.Sandboxes().Get(s.ID)
		alone = box.Workers == 0
		box.Turn = cmp.Or(turn, box.Turn)
		return errors.Join(err, tx.Sandboxes().Set(box), tx.Sandboxes().SetWorking(s.user, true))
	})
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	fresh := s.fresh
	s.fresh = false
	s.working = true
	s.onCard = onCard
	s.mu.Unlock()
	if fresh {
		return nil, nil
	}
	// After a failure the work goes on, since it may be what removes the cause, such as a file that fills the disk.
	return s.keeper.updateOrNotify(ctx, s.ID, alone).conflicts, ctx.Err()
}

// SandboxOutcome is what a sandbox holds after some work.
type SandboxOutcome struct {
	// Card is 0 if the sandbox has no change.
	Card ID
	// LeftBehind names the ignored folders whose changes no card holds.
	LeftBehind []string
}

// EndWork brings the sandbox's card up to date, and says that the work which StartWork began is over.
func (s *Sandbox) EndWork(ctx context.Context) (SandboxOutcome, error) {
	ctx = context.WithoutCancel(ctx)
	update, err := s.keeper.update(ctx, s.ID, false)
	s.announce(update.card)
	s.mu.Lock()
	s.working = false
	s.mu.Unlock()
	outcome := SandboxOutcome{Card: update.card, LeftBehind: update.report.LeftBehind}
	return outcome, cmp.Or(err, s.keeper.space.Update(ctx, func(tx *store.Tx) error { return tx.Sandboxes().SetWorking(s.user, false) }))
}

func (s *Sandbox) announce(card ID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if card != 0 && card != s.card && s.onCard != nil {
		s.card = card
		s.onCard(card)
	}
}

// watch keeps the card up to date while something works in the sandbox. It looks less often
// at a large tree, so that it takes at most a tenth of one processor.
func (s *Sandbox) watch(ctx context.Context) {
	const shortestPause = 200 * time.Millisecond
	wasWorking := false
	for pause := shortestPause; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		began := time.Now()
		s.mu.Lock()
		working := s.working
		s.mu.Unlock()
		working = working || len(s.runningJobs()) > 0
		if (working || wasWorking) && s.files.MayHaveChanged() {
			s.announce(s.keeper.updateOrNotify(ctx, s.ID, false).card)
		}
		wasWorking = working
		pause = min(max(shortestPause, 9*time.Since(began)), 10*time.Second)
	}
}

func (s *Sandbox) runningJobs() []*Job {
	return slices.DeleteFunc(approval.JobsOf(s.keeper.queue).List(), func(job *Job) bool { return job.Tree != s.ID || !job.Running() })
}

// Program is a program to run on the user's own terminal.
type Program struct {
	Argv []string
	// Dir is the folder of the workspace to start in. Any other stands for the workspace's root.
	Dir                   string
	Stdin, Stdout, Stderr *os.File
}

// Run runs a program in the sandbox, with the user's environment, network and rights, and returns its exit status. Call it
// between StartWork and EndWork. It cannot be cancelled, since the program gets the signals that are sent to this process.
func (s *Sandbox) Run(program Program) (status int, err error) {
	layout, err := s.files.Layout()
	if err != nil {
		return 0, err
	}
	dir := layout.Root()
	if from, err := filepath.EvalSymlinks(program.Dir); err == nil && workspace.Within(s.keeper.root, from) {
		inCopy := filepath.Join(dir, from[len(s.keeper.root):])
		if info, err := os.Stat(inCopy); err == nil && info.IsDir() {
			dir = inCopy
		}
	}
	settings := s.keeper.config
	return shell.RunAttached(shell.AttachedSpec{
		Argv: program.Argv, Dir: dir, Env: sandbox.Env(settings.Env, s.files.ForGuard(layout)), Stdin: program.Stdin, Stdout: program.Stdout, Stderr: program.Stderr,
		Sandbox: s.files.Sandbox(layout), LockFile: s.files.RunningFile(), Log: settings.Log,
	})
}

// Close gives the sandbox up, which is then removed unless it has undecided work or another user. The last
// handle of this process also ends the jobs and language servers that the process runs in it.
func (s *Sandbox) Close() { s.closing.Do(s.leave) }

func (s *Sandbox) leave() {
	k := s.keeper
	ctx := context.Background()
	if s.stopWatching != nil {
		s.stopWatching()
	}
	if k.startLeaving(s) {
		for _, job := range s.runningJobs() {
			job.Stop()
			<-job.Done()
		}
		k.closeTree(s.ID)
	}
	// The user stays until the card is up to date. If this process is killed before, the next one then knows to compare the files.
	var err error
	if s.files.MayHaveChanged() {
		_, err = s.EndWork(ctx)
	}
	if err == nil {
		_ = k.space.Update(ctx, func(tx *store.Tx) error { return tx.Sandboxes().RemoveUsers(s.user) }) // otherwise it goes when this process ends
	}
	if box, err := k.space.Sandboxes.Get(ctx, s.ID); err == nil && box.NeedsUpdate() {
		k.updateOrNotify(ctx, s.ID, false)
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	delete(k.entered, s)
}

// startLeaving marks a handle as being closed, and reports whether it was this process's last one of its sandbox.
func (k *sandboxKeeper) startLeaving(leaving *Sandbox) (last bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.entered[leaving] = false
	for handle, stays := range k.entered {
		if stays && handle.ID == leaving.ID {
			return false
		}
	}
	return true
}
