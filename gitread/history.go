package gitread

import (
	"bytes"
	"context"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// LogOptions chooses commits.
type LogOptions struct {
	// Revs are revisions or ranges; none means HEAD. --not, --all, --branches, --tags and --remotes may be among them.
	Revs []string
	// AllBranches adds the commits of HEAD and of every branch, remote branch and tag. Unlike --all, it leaves out stashes and notes.
	AllBranches bool
	// Path, if set, keeps the commits that change this file or folder. A file is followed through
	// its renames, unless the workspace is only a part of the repository.
	Path string
	// Search, if set, keeps the commits that have each of its words, in any case: in the message,
	// the author's name or address, or the name of a ref, or at the start of the id.
	Search string
	// Limit is the most to return, or 0 for all. Skip is how many to leave out first.
	Limit, Skip int
	// Through, if set, is the id of a commit. Limit then counts from that commit on.
	Through string
}

// Commit is one commit. Time is when it was authored.
type Commit struct {
	ID, Subject, Body, Author, Email string
	Time                             time.Time
	Parents                          []string
	// Refs are the branches and tags that point to it.
	Refs []Ref
	// Path is LogOptions.Path, under the name that it had in this commit.
	Path string
}

// RefKind tells the kinds of Ref apart.
type RefKind int

// The kinds of Ref. CurrentRef is the branch that is checked out, or else HEAD itself.
const (
	CurrentRef RefKind = iota
	BranchRef
	RemoteRef
	TagRef
)

// Ref is the short name of a branch or a tag.
type Ref struct {
	Name string
	Kind RefKind
}

// Each commit's record starts with a slash. That tells it from a file's name, which git may print after a commit.
const (
	logFormat = "--format=/%H%x00%P%x00%aN%x00%aE%x00%at%x00%D%x00%s%x00%b"
	logFields = 8
)

// Log lists the commits that change the workspace, newest first. It is empty before the first commit.
// Git stops when it has found enough, so the first commits of a long history come as quickly as those of a short one.
func (r *Repo) Log(ctx context.Context, o LogOptions) ([]Commit, error) {
	revs, err := logRevisions(o)
	if err != nil {
		return nil, err
	}
	args := []string{"log", "-z", logFormat, "--encoding=UTF-8", "--decorate=full", "--no-notes", "--no-color", "--no-ext-diff", "--no-textconv"}
	scope := r.scope()
	follow := false
	if o.Path != "" {
		o.Path, err = r.checkPath(r.root, o.Path)
		if err != nil {
			return nil, err
		}
		scope = []string{"--", ":(literal)" + o.Path}
		info, err := os.Lstat(absolute(r.root, o.Path))
		follow = r.prefix == "" && (err != nil || !info.IsDir())
	}
	if follow {
		args = append(args, "--follow", "--name-only", "--root")
	} else {
		args = append(args, "--no-patch")
	}
	// Git cannot count for a search, and it misses the renames in commits that it skips.
	if !follow && o.Search == "" && o.Through == "" {
		args = append(args, "--skip="+strconv.Itoa(o.Skip))
		o.Skip = 0
		if o.Limit > 0 {
			args = append(args, "--max-count="+strconv.Itoa(o.Limit))
		}
	}
	g, err := r.guard(ctx, history)
	if err != nil {
		return nil, err
	}
	parser := &logParser{wanted: o, words: strings.Fields(strings.ToLower(o.Search))}
	err = r.runGit(ctx, g.call(slices.Concat(args, revs, scope)...), parser)
	if err == nil {
		err = parser.endCommit()
	}
	if err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	return parser.commits, nil
}

func logRevisions(o LogOptions) ([]string, error) {
	for _, rev := range o.Revs {
		if name, _, _ := strings.Cut(rev, "="); slices.Contains([]string{"--not", "--all", "--branches", "--tags", "--remotes"}, name) {
			continue
		}
		if err := checkCommitName(rev); err != nil {
			return nil, err
		}
	}
	switch {
	case o.AllBranches:
		return append([]string{"--ignore-missing", "HEAD", "--branches", "--remotes", "--tags"}, o.Revs...), nil
	case len(o.Revs) == 0:
		return []string{"--ignore-missing", "HEAD"}, nil
	}
	return o.Revs, nil
}

// errEnough stops git once the parser has all the commits that are wanted.
var errEnough = errors.New("enough commits were read")

// logParser reads git's output as it comes, and keeps the commits that are wanted.
type logParser struct {
	// wanted counts down as commits are skipped and kept.
	wanted  LogOptions
	words   []string
	partial []byte   // the start of a field whose end has not come yet
	fields  []string // of the current commit, with any file names after them
	commits []Commit
}

func (p *logParser) Write(data []byte) (int, error) {
	size := len(data)
	for {
		field, rest, complete := bytes.Cut(data, []byte{0})
		p.partial = append(p.partial, field...)
		if !complete {
			return size, nil
		}
		if len(p.fields) >= logFields && bytes.HasPrefix(p.partial, []byte("/")) {
			if err := p.endCommit(); err != nil {
				return 0, err
			}
		}
		p.fields = append(p.fields, string(p.partial))
		p.partial = p.partial[:0]
		data = rest
	}
}

func (p *logParser) endCommit() error {
	f := p.fields
	p.fields = f[:0]
	if len(f) < logFields {
		return nil
	}
	commit := Commit{
		ID: strings.TrimPrefix(f[0], "/"), Parents: strings.Fields(f[1]), Author: f[2], Email: f[3], Time: unixTime(f[4]),
		Refs: parseRefs(f[5]), Subject: f[6], Body: strings.TrimRight(f[7], "\n"), Path: p.wanted.Path,
	}
	if len(f) > logFields {
		commit.Path = strings.TrimPrefix(f[logFields], "\n")
	}
	if !commit.hasWords(p.words) {
		return nil
	}
	if p.wanted.Skip > 0 {
		p.wanted.Skip--
		return nil
	}
	p.commits = append(p.commits, commit)
	if commit.ID == p.wanted.Through {
		p.wanted.Through = ""
	}
	if p.wanted.Through != "" || p.wanted.Limit == 0 {
		return nil
	}
	p.wanted.Limit--
	if p.wanted.Limit == 0 {
		return errEnough
	}
	return nil
}

// hasWords reports whether a commit matches each of some words, which are in lower case.
func (c Commit) hasWords(words []string) bool {
	const shortestID = 4 // as in git. A shorter word would match the ids of unrelated commits.
	if len(words) == 0 {
		return true
	}
	texts := []string{c.Subject, c.Body, c.Author, c.Email}
	for _, ref := range c.Refs {
		texts = append(texts, ref.Name)
	}
	text := strings.ToLower(strings.Join(texts, "\n"))
	for _, word := range words {
		startsID := len(word) >= shortestID && strings.HasPrefix(c.ID, word)
		if !startsID && !strings.Contains(text, word) {
			return false
		}
	}
	return true
}

// parseRefs reads a list such as "HEAD -> refs/heads/main, tag: refs/tags/v1". It leaves out
// a remote's HEAD, which only repeats one of its branches.
func parseRefs(list string) (refs []Ref) {
	for entry := range strings.SplitSeq(list, ", ") {
		if name, ok := strings.CutPrefix(entry, "HEAD -> refs/heads/"); ok {
			refs = append(refs, Ref{name, CurrentRef})
		} else if name, ok := strings.CutPrefix(entry, "refs/heads/"); ok {
			refs = append(refs, Ref{name, BranchRef})
		} else if name, ok := strings.CutPrefix(entry, "tag: refs/tags/"); ok {
			refs = append(refs, Ref{name, TagRef})
		} else if name, ok := strings.CutPrefix(entry, "refs/remotes/"); ok && !strings.HasSuffix(name, "/HEAD") {
			refs = append(refs, Ref{name, RemoteRef})
		} else if entry == "HEAD" {
			refs = append(refs, Ref{entry, CurrentRef})
		}
	}
	slices.SortStableFunc(refs, func(a, b Ref) int { return int(a.Kind - b.Kind) })
	return refs
}

func unixTime(text string) time.Time {
	seconds, _ := strconv.ParseInt(text, 10, 64)
	return time.Unix(seconds, 0)
}
