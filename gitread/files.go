package gitread

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// The listings in this file read only names, and no object or file content. So no filter can
// run and nothing can be missing from a partial clone. They therefore skip reading the
// configuration, which saves a process.

// IndexEntry is one tracked path.
type IndexEntry struct {
	Path, ID string
	// Mode is git's: 0o100644, 0o100755, 0o120000 for a link or 0o160000 for a submodule.
	Mode uint32
	// Stage is 0, or for the versions of a conflicted path 1 (the base), 2 (ours) or 3 (theirs).
	Stage int
}

// Submodule reports whether the entry is a commit of another repository.
func (e IndexEntry) Submodule() bool { return e.Mode&0o170000 == 0o160000 }

// IndexEntries lists the tracked paths in order, a conflicted one once.
func (r *Repo) IndexEntries(ctx context.Context) ([]IndexEntry, error) {
	entries, err := r.listIndex(ctx, false)
	entries = slices.DeleteFunc(entries, func(e IndexEntry) bool { return !wellFormed(e.Path) })
	return slices.CompactFunc(entries, func(a, b IndexEntry) bool { return a.Path == b.Path }), err
}

// IndexEntriesOf lists the entries of some files in order, with every version of a conflicted one.
func (r *Repo) IndexEntriesOf(ctx context.Context, paths ...string) ([]IndexEntry, error) {
	wanted := map[string]bool{}
	for _, path := range paths {
		if wellFormed(path) {
			wanted[path] = true
		}
	}
	if len(wanted) == 0 {
		return nil, nil
	}
	entries, err := r.listIndex(ctx, false, fewOperands(slices.Sorted(maps.Keys(wanted)))...)
	return slices.DeleteFunc(entries, func(e IndexEntry) bool { return !wanted[e.Path] }), err
}

// fewOperands returns some paths, or nil if they are too many for a command line. Git then reports on every path.
func fewOperands(paths []string) []string {
	const mostOperands = 100
	if len(paths) > mostOperands {
		return nil
	}
	return paths
}

func (r *Repo) listIndex(ctx context.Context, atTop bool, paths ...string) ([]IndexEntry, error) {
	out, err := r.output(ctx, call{args: append([]string{"--literal-pathspecs", "ls-files", "--stage", "-z", "--"}, paths...), atTop: atTop})
	if err != nil {
		return nil, err
	}
	lines := records(out)
	entries := make([]IndexEntry, len(lines))
	for i, line := range lines {
		head, path, _ := strings.Cut(line, "\t")
		octal, rest, _ := strings.Cut(head, " ")
		id, stage, _ := strings.Cut(rest, " ")
		mode, _ := strconv.ParseUint(octal, 8, 32)
		entries[i] = IndexEntry{Path: path, ID: id, Mode: uint32(mode)}
		entries[i].Stage, _ = strconv.Atoi(stage)
	}
	return entries, nil
}

// Tracked reports which of the given absolute paths in the work tree are tracked.
func (r *Repo) Tracked(ctx context.Context, paths []string) (map[string]bool, error) {
	args := append([]string{"--literal-pathspecs", "ls-files", "-z", "--"}, fewOperands(paths)...)
	out, err := r.output(ctx, call{args: args, atTop: true})
	tracked := map[string]bool{}
	for _, name := range records(out) {
		tracked[filepath.Join(r.top, filepath.FromSlash(name))] = true
	}
	return tracked, err
}

// LeftOut returns the first of some paths that is tracked, but that a sparse checkout keeps off the disk, or "".
func (r *Repo) LeftOut(ctx context.Context, paths []string) (string, error) {
	if _, err := os.Lstat(filepath.Join(r.gitDir, "info", "sparse-checkout")); err != nil {
		return "", nil
	}
	const operandsAtOnce = 100
	for some := range slices.Chunk(slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !wellFormed(path) }), operandsAtOnce) {
		out, err := r.output(ctx, call{args: append([]string{"--literal-pathspecs", "ls-files", "-t", "-z", "--"}, some...)})
		if err != nil {
			return "", err
		}
		for _, entry := range records(out) {
			if path, skipped := strings.CutPrefix(entry, "S "); skipped && slices.Contains(some, path) {
				return path, nil
			}
		}
	}
	return "", nil
}

// Untracked lists the files that are neither tracked nor ignored, taking the
// given patterns as further ignore rules. An embedded repository is one entry that ends in "/".
func (r *Repo) Untracked(ctx context.Context, ignore ...string) ([]string, error) {
	args := []string{"ls-files", "--others", "--exclude-standard", "-z"}
	for _, pattern := range ignore {
		args = append(args, "--exclude="+pattern)
	}
	out, err := r.output(ctx, call{args: args})
	return records(out), err
}

// Ignored lists ignored files and folders. A folder ends in "/" and stands for
// all that is in it; one that holds only ignored files counts as ignored.
func (r *Repo) Ignored(ctx context.Context) ([]string, error) {
	out, err := r.output(ctx, call{args: []string{"ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z"}})
	folder := ""
	return slices.DeleteFunc(records(out), func(path string) bool {
		if path == "./" || folder != "" && strings.HasPrefix(path, folder) {
			return true
		}
		if strings.HasSuffix(path, "/") {
			folder = path
		}
		return false
	}), err
}

// MatchIgnored returns those of the paths that an ignore rule matches, tracked or not.
func (r *Repo) MatchIgnored(ctx context.Context, paths []string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	out, err := r.output(ctx, call{
		args:  []string{"check-ignore", "--no-index", "--stdin", "-z"},
		stdin: strings.NewReader("./" + strings.Join(paths, "\x00./") + "\x00"),
	})
	if exitedWithOne(err) {
		return nil, nil
	}
	matched := records(out)
	for i, path := range matched {
		matched[i] = strings.TrimPrefix(path, "./")
	}
	return matched, err
}

// ListingInputs names the files outside the workspace's own tree on which the
// listings depend: the index, settings and ignore rules. They need not exist.
func (r *Repo) ListingInputs(ctx context.Context) ([]string, error) {
	home := Getenv(r.env, "HOME")
	configHome := Getenv(r.env, "XDG_CONFIG_HOME")
	if configHome == "" {
		configHome = filepath.Join(home, ".config")
	}
	out, err := r.output(ctx, call{args: []string{"config", "--path", "-z", "--get", "core.excludesFile"}})
	if exitedWithOne(err) {
		out = filepath.Join(configHome, "git", "ignore")
	} else if err != nil {
		return nil, err
	}
	inputs := []string{
		absolute(r.top, strings.TrimSuffix(out, "\x00")),
		filepath.Join(r.gitDir, "index"),
		filepath.Join(r.commonDir, "config"),
		filepath.Join(r.commonDir, "info", "exclude"),
		filepath.Join(home, ".gitconfig"),
		filepath.Join(configHome, "git", "config"),
		filepath.Join(r.gitDir, "config.worktree"),
	}
	settings, err := r.configFiles(ctx)
	if err != nil {
		return nil, err
	}
	inputs = append(inputs, settings...)
	for dir := r.root; dir != r.top; {
		dir = filepath.Dir(dir)
		inputs = append(inputs, filepath.Join(dir, ".gitignore"))
	}
	return inputs, nil
}

// configFiles names the files that git reads settings from, or would if they had any.
func (r *Repo) configFiles(ctx context.Context) ([]string, error) {
	out, err := r.output(ctx, call{args: []string{"config", "--list", "--show-origin", "-z"}, atTop: true})
	files := []string{cmp.Or(Getenv(r.env, "GIT_CONFIG_SYSTEM"), "/etc/gitconfig")}
	if global := Getenv(r.env, "GIT_CONFIG_GLOBAL"); global != "" {
		files = append(files, global)
	}
	for fields := records(out); len(fields) >= 2; fields = fields[2:] {
		origin, isFile := strings.CutPrefix(fields[0], "file:")
		if !isFile {
			continue
		}
		origin = absolute(r.top, origin)
		files = append(files, origin)
		key, value, _ := strings.Cut(fields[1], "\n")
		if key != "include.path" && !strings.HasPrefix(key, "includeif.") {
			continue
		}
		if inHome, found := strings.CutPrefix(value, "~/"); found {
			value = filepath.Join(Getenv(r.env, "HOME"), inHome)
		}
		files = append(files, absolute(filepath.Dir(origin), value))
		if strings.HasPrefix(key, "includeif.onbranch:") {
			files = append(files, filepath.Join(r.gitDir, "HEAD"))
		}
	}
	slices.Sort(files)
	return slices.Compact(files), err
}
