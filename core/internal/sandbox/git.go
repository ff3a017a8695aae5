package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"kazma/core/internal/confine"
	"kazma/core/internal/filestamp"
	"kazma/core/shell"
	"kazma/core/workspace"
	"kazma/gitread"
)

// Each repository of the copy is a repository of its own, with copies of the user's refs, index,
// stash, config and hooks. It borrows the user's objects as an alternate, and never writes to them.

// borrowedObjects is the alternate in a copy's .git. It is empty, and names the user's objects as its
// own alternate. That path leads into the copy for a command in a view, so there the user's objects
// are mounted over the folder.
const borrowedObjects = "borrowed-objects"

// sharedGitFiles are copied from a repository's common folder, and ownGitFiles from that of its work tree.
const (
	sharedGitFiles = "packed-refs refs reftable shallow info hooks logs/refs/stash"
	ownGitFiles    = "HEAD index sharedindex.* *_HEAD MERGE_* SQUASH_MSG rebase-merge rebase-apply sequencer info/sparse-checkout"
)

// sandboxConfig ends the config of each copy. The copied index has the inodes and change times of the user's
// files, so git is told to go by size and time. Nothing is signed, and git starts nothing in the background.
const sandboxConfig = `
[core]
	bare = false
	checkStat = minimal
	trustctime = false
	fsmonitor = false
	untrackedCache = false
[gc]
	auto = 0
[maintenance]
	auto = false
[commit]
	gpgSign = false
[tag]
	gpgSign = false
`

// copyRepositories gives each of the named folders of the copy its own repository, and keeps the objects of one that it has.
func (c *Copy) copyRepositories(ctx context.Context, l *Layout, names []string) error {
	root, err := os.OpenRoot(l.Folder)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, name := range names {
		repo := c.repositoryAt(filepath.Join(l.Original, name))
		if repo == nil {
			continue
		}
		gitDir := path.Join(name, ".git")
		if err := copyRepository(ctx, repo, root, gitDir); err != nil {
			return fmt.Errorf("copy the repository in %s: %w", repo.Top(), err)
		}
		l.Repositories[name] = ""
		if err := errors.Join(c.borrowObjects(l, root), c.setReftableHead(ctx, repo, filepath.Join(l.Folder, gitDir))); err != nil {
			return err
		}
	}
	l.OriginalGit = c.gitVersion(l.Original)
	c.markCommits(ctx, l)
	return nil
}

// borrowObjects points each repository of the copy at the user's objects, if that is not done yet or those have moved.
func (c *Copy) borrowObjects(l *Layout, root *os.Root) error {
	for name, known := range l.Repositories {
		if _, err := os.Stat(known); err == nil {
			continue
		}
		repo := c.repositoryAt(filepath.Join(l.Original, name))
		if repo == nil {
			continue
		}
		l.Repositories[name] = filepath.Join(repo.CommonDir(), "objects")
		err := root.WriteFile(path.Join(name, ".git", borrowedObjects, "info/alternates"), []byte(filepath.ToSlash(l.Repositories[name])+"\n"), 0o644)
		if err != nil && !errors.Is(err, fs.ErrNotExist) { // a command may have removed the repository
			return err
		}
	}
	return nil
}

// setReftableHead gives the copy of a linked worktree its HEAD, if git keeps that in a table. The table that was copied has the main worktree's.
func (c *Copy) setReftableHead(ctx context.Context, repo *gitread.Repo, gitDir string) error {
	if _, err := os.Stat(filepath.Join(repo.GitDir(), "reftable")); err != nil || repo.GitDir() == repo.CommonDir() {
		return nil
	}
	var branch strings.Builder
	args := []string{"update-ref", "--no-deref", "HEAD", repo.HeadID(ctx)}
	if repo.Run(ctx, []string{"branch", "--show-current"}, &branch) == nil && branch.Len() > 0 {
		args = []string{"symbolic-ref", "HEAD", "refs/heads/" + strings.TrimSpace(branch.String())}
	}
	outcome, err := shell.Run(ctx, shell.Spec{
		Argv: append([]string{"git", "--git-dir=" + gitDir, "-c", "core.hooksPath=" + os.DevNull}, args...),
		Dir:  gitDir, Env: gitread.CleanEnv(c.options.Config.Env), Log: c.options.Config.Log,
	})
	if err == nil && outcome.ExitCode != 0 {
		err = fmt.Errorf("git %s failed: %s", args[0], strings.TrimSpace(outcome.Output))
	}
	return err
}

func copyRepository(ctx context.Context, repo *gitread.Repo, root *os.Root, gitDir string) error {
	if err := root.MkdirAll(gitDir, 0o755); err != nil {
		return err
	}
	git, err := root.OpenRoot(gitDir)
	if err != nil {
		return err
	}
	defer git.Close()
	earlier, err := fs.ReadDir(git.FS(), ".")
	for _, entry := range earlier {
		if entry.Name() != "objects" && entry.Name() != borrowedObjects {
			err = errors.Join(err, git.RemoveAll(entry.Name()))
		}
	}
	err = errors.Join(err, git.MkdirAll("objects/info", 0o755), git.MkdirAll(borrowedObjects+"/info", 0o755), git.MkdirAll("refs", 0o755))
	if err != nil {
		return err
	}
	return errors.Join(
		copyGitFiles(repo.CommonDir(), sharedGitFiles, git),
		copyGitFiles(repo.GitDir(), ownGitFiles, git),
		git.WriteFile("objects/info/alternates", []byte("../"+borrowedObjects+"\n"), 0o644),
		git.WriteFile("config", gitConfig(ctx, repo), 0o644))
}

// copyGitFiles copies the files and folders that some patterns match. It follows links, so that no write in the copy reaches the user's files.
func copyGitFiles(from, patterns string, to *os.Root) error {
	source := os.DirFS(from)
	var names []string
	for pattern := range strings.FieldsSeq(patterns) {
		matches, _ := fs.Glob(source, pattern) // the patterns are valid
		names = append(names, matches...)
	}
	for _, top := range names {
		err := fs.WalkDir(source, top, func(name string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && !strings.HasSuffix(name, ".lock") {
				err = copyGitFile(from, name, to)
			}
			if errors.Is(err, fs.ErrNotExist) {
				return nil // git has just removed it, or it is a link to nothing
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func copyGitFile(from, name string, to *os.Root) error {
	source := filepath.Join(from, name)
	if err := errors.Join(to.MkdirAll(path.Dir(name), 0o755), to.RemoveAll(name)); err != nil {
		return err
	}
	// A hook is often a link to a script of the work tree, which then finds its neighbours through that link.
	if link, err := os.Readlink(source); err == nil && path.Dir(name) == "hooks" && strings.HasPrefix(link, "../../") && !strings.HasPrefix(link, "../../../") {
		return to.Symlink(link, name)
	}
	info, err := os.Stat(source)
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	data, err := os.ReadFile(source)
	if err != nil {
		return err
	}
	// Git compares the time of the index with those of the files.
	return errors.Join(to.WriteFile(name, data, info.Mode().Perm()|0o600), to.Chtimes(name, time.Time{}, info.ModTime()))
}

// gitConfig returns the config of a repository's copy. It has no credentials, and names no other work tree.
func gitConfig(ctx context.Context, repo *gitread.Repo) []byte {
	var config bytes.Buffer
	workTree := regexp.MustCompile(`(?im)^\s*worktree(config)?\s*=.*$`)
	for _, file := range []string{filepath.Join(repo.CommonDir(), "config"), filepath.Join(repo.GitDir(), "config.worktree")} {
		text, _ := os.ReadFile(file) // either may be missing
		config.Write(workTree.ReplaceAll(confine.WithoutCredentials(text), nil))
		config.WriteString("\n")
	}
	config.WriteString(sandboxConfig)
	// The user's name may come from an included file, which a command that is cut off cannot read.
	settings, _ := repo.Settings(ctx) // without them, git says what it lacks
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", " ")
	for _, key := range []string{"name", "email"} {
		if value := settings.Get("user." + key); value != "" {
			fmt.Fprintf(&config, "[user]\n\t%s = \"%s\"\n", key, quote.Replace(value))
		}
	}
	return config.Bytes()
}

// gitVersion returns a text that changes when the repository in a folder gets another commit or branch, or moves.
func (c *Copy) gitVersion(dir string) string {
	repo := c.repositoryAt(dir)
	if repo == nil {
		return ""
	}
	reader := filestamp.Reader{Root: repo.GitDir()}
	defer reader.Close()
	return fmt.Sprint(repo.GitDir(), reader.Stamp("HEAD"), reader.Stamp("logs/HEAD"), reader.Stamp("reftable/tables.list"))
}

// RenewGit copies the user's repositories again if they have committed or switched branches since, unless the sandbox
// has GitWork. It drops the commits of the sandbox's HEAD, so call it only when the sandbox has no change.
func (c *Copy) RenewGit(ctx context.Context) error {
	l, err := c.Layout()
	if err != nil || l.OriginalGit == c.gitVersion(l.Original) || len(c.ownRefs(ctx, l)) > 0 {
		return err
	}
	names := append(slices.Collect(maps.Keys(l.Repositories)), ".")
	slices.Sort(names)
	if err := c.copyRepositories(ctx, &l, slices.Compact(names)); err != nil {
		return c.explain(err)
	}
	return save(c.File(layoutFile), l)
}

// repository returns the repository of the copy. It returns nil if there is none, or it leads out of the copy.
func (c *Copy) repository(l Layout) *gitread.Repo {
	repo := c.repositoryAt(l.Folder)
	if repo == nil || !c.OwnsRepository(repo) {
		return nil
	}
	return repo
}

// OwnsRepository reports whether a repository still lies wholly in the copy. A command could have replaced it with a pointer to the user's.
func (c *Copy) OwnsRepository(repo *gitread.Repo) bool {
	info, err := os.Lstat(repo.GitDir())
	_, pointer := os.Lstat(filepath.Join(repo.GitDir(), "commondir"))
	return err == nil && info.IsDir() && pointer != nil && workspace.Within(c.File(treeFolder), repo.GitDir())
}

// markCommits records that the commits so far do not belong on a later card.
func (c *Copy) markCommits(ctx context.Context, l *Layout) {
	l.Since = time.Now()
	l.Head = ""
	if repo := c.repository(*l); repo != nil {
		l.Head = repo.HeadID(ctx)
	}
}

// commits returns the messages of the commits that were made in the sandbox since the last decision, oldest first.
func (c *Copy) commits(ctx context.Context, l Layout) (messages []string) {
	const most = 100
	repo := c.repository(l)
	if repo == nil {
		return nil
	}
	args := []string{"log", "--reverse", "--format=%B%x00", fmt.Sprintf("--max-count=%d", most), fmt.Sprintf("--since=@%d", l.Since.Unix()-1), "HEAD"}
	if l.Head != "" {
		args = append(args, "^"+l.Head)
	}
	var out strings.Builder
	_ = repo.Run(ctx, args, &out) // there may be no commit at all
	for message := range strings.SplitSeq(out.String(), "\x00") {
		if message := strings.TrimSpace(message); message != "" {
			messages = append(messages, message)
		}
	}
	return messages
}
