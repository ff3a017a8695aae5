package gitread

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// The modes that git stores.
const (
	ModeFile       = 0o100644
	ModeExecutable = 0o100755
	ModeLink       = 0o120000
	ModeSubmodule  = 0o160000
)

// Side is a path's state in a commit or in the work tree. Its Mode is 0 if the path does not exist.
type Side struct {
	Mode uint32
	// ID is "" for a file of the work tree that git has not read.
	ID string
}

// Change is one path that differs. From is set if it was renamed.
type Change struct {
	Path, From    string
	Before, After Side
}

// Comparer finds changes and reads their contents. It reads the repository's configuration only once,
// which saves a process for each step, so use it for one comparison and do not keep it.
type Comparer struct {
	repo  *Repo
	guard *guard
}

// Comparer starts a comparison.
func (r *Repo) Comparer(ctx context.Context) (*Comparer, error) {
	// No step looks inside a submodule, so their settings do not matter.
	g, err := r.guard(ctx, history)
	return &Comparer{repo: r, guard: g}, err
}

// ErrNoCommit reports a name that stands for no commit.
var ErrNoCommit = errors.New("is not a commit, branch or tag of this repository")

// Commit returns the commit that a name stands for, without its body, author and time.
func (c *Comparer) Commit(ctx context.Context, name string) (Commit, error) {
	if err := checkCommitName(name); err != nil {
		return Commit{}, err
	}
	if name[0] == '^' || strings.Contains(name, "..") {
		return Commit{}, fmt.Errorf("%s %w", name, ErrNoCommit)
	}
	out, err := c.repo.output(ctx, c.guard.call("log", "-1", "-z", "--format=%H%x00%P%x00%s", "--encoding=UTF-8", "--no-patch", "--no-notes", "--no-color",
		"--ignore-missing", name+"^{commit}", "--"))
	fields := records(out)
	if len(fields) == 3 {
		return Commit{ID: fields[0], Parents: strings.Fields(fields[1]), Subject: fields[2]}, nil
	}
	if err != nil {
		return Commit{}, fmt.Errorf("%s: %w", name, err)
	}
	return Commit{}, fmt.Errorf("%s %w", name, ErrNoCommit)
}

// MergeBase returns the id of the best common ancestor of two commits, or "" if they have none.
func (c *Comparer) MergeBase(ctx context.Context, a, b Commit) (string, error) {
	out, err := c.repo.output(ctx, c.guard.call("merge-base", a.ID, b.ID))
	if exitedWithOne(err) {
		return "", nil
	}
	return strings.TrimSpace(out), err
}

// IDLength returns how many digits an object's id has.
func (c *Comparer) IDLength() int {
	if c.guard.config.get("extensions.objectformat") == "sha256" {
		return 2 * sha256.Size
	}
	return 2 * sha1.Size
}

// orEmptyTree returns a commit's id, or for "" that of the tree with no files, which git always has.
func (c *Comparer) orEmptyTree(commit string) string {
	if commit == "" {
		return objectID("tree", nil, c.IDLength())
	}
	return commit
}

// Between lists what differs between two commits, given by their ids, with renames. From is "" before the first commit.
func (c *Comparer) Between(ctx context.Context, from, to string) ([]Change, error) {
	if err := errors.Join(checkCommitName(c.orEmptyTree(from)), checkCommitName(to)); err != nil {
		return nil, err
	}
	return c.list(ctx, "diff-tree", "-r", "--find-renames", c.orEmptyTree(from), to)
}

// WorkTree lists the tracked paths that may differ from a commit, which is "" before the first one.
// It includes files that were only touched, so the caller must compare the contents.
func (c *Comparer) WorkTree(ctx context.Context, commit string) ([]Change, error) {
	if err := checkCommitName(c.orEmptyTree(commit)); err != nil {
		return nil, err
	}
	return c.list(ctx, "diff-index", "--no-renames", c.orEmptyTree(commit))
}

func (c *Comparer) list(ctx context.Context, verb string, args ...string) ([]Change, error) {
	options := []string{verb, "--raw", "-z", "--no-abbrev", "--relative", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"}
	out, err := c.repo.output(ctx, c.guard.call(slices.Concat(options, args, c.repo.scope())...))
	if err != nil {
		return nil, err
	}
	return ParseChanges(out)
}

// ParseChanges reads the output of a diff with --raw -z --no-abbrev. It leaves out unmerged paths.
func ParseChanges(raw string) ([]Change, error) {
	var changes []Change
	// Each entry is ":mode mode id id letter", then one path, or two for a rename.
	for fields := strings.Split(raw, "\x00"); len(fields) > 2; {
		head := strings.Fields(strings.TrimLeft(fields[0], "\n:"))
		if len(head) != 5 {
			return nil, errors.New("git printed a change that Kazma cannot read: " + fields[0])
		}
		change := Change{Path: fields[1], Before: parseSide(head[0], head[2]), After: parseSide(head[1], head[3])}
		fields = fields[2:]
		if strings.ContainsAny(head[4], "RC") {
			change.From = change.Path
			change.Path = fields[0]
			fields = fields[1:]
		}
		if head[4] != "U" && wellFormed(change.Path) {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

func parseSide(mode, id string) Side {
	bits, _ := strconv.ParseUint(mode, 8, 32)
	if strings.Trim(id, "0") == "" {
		id = ""
	}
	return Side{Mode: uint32(bits), ID: id}
}

// StoredIDs returns the id that git would give to each of some files of the work tree, after
// converting its line endings and its encoding. No filter runs, and nothing is written.
func (c *Comparer) StoredIDs(ctx context.Context, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	quote := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	var list strings.Builder
	for _, path := range paths {
		if !wellFormed(path) {
			return nil, refuseOutside(path)
		}
		list.WriteString(`"` + quote.Replace(c.repo.prefix+path) + "\"\n")
	}
	call := c.guard.call("hash-object", "--stdin-paths")
	call.stdin = strings.NewReader(list.String())
	call.atTop = true
	out, err := c.repo.output(ctx, call)
	return strings.Fields(out), err
}

// StoredID is StoredIDs for some content that a path is to hold.
func (c *Comparer) StoredID(ctx context.Context, path string, data []byte) (string, error) {
	if !wellFormed(path) {
		return "", refuseOutside(path)
	}
	call := c.guard.call("hash-object", "--stdin", "--path="+c.repo.prefix+path)
	call.stdin = bytes.NewReader(data)
	call.atTop = true
	out, err := c.repo.output(ctx, call)
	return strings.TrimSpace(out), err
}

// HeadID returns the id of the current commit, or "" if there is none or git cannot tell.
func (r *Repo) HeadID(ctx context.Context) string {
	// This opens no object, so it needs no guard.
	out, _ := r.output(ctx, call{args: []string{"rev-parse", "--verify", "--quiet", "HEAD"}})
	return strings.TrimSpace(out)
}
