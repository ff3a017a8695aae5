package gitread

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func refuseOutside(operand string) error {
	return refuseOutsideRead("%s is outside the workspace, and git reads stay inside it; name a path inside it", operand)
}

// checkPath checks that a path, relative to base, lies in the workspace, and returns it
// relative to the root. A link in the last element is not resolved, since git does not follow
// it.
func (r *Repo) checkPath(base, operand string) (string, error) {
	abs := absolute(base, filepath.FromSlash(operand))
	if OnOtherShare(abs, r.root) {
		return "", refuseOutside(operand)
	}
	target := filepath.Join(resolve(filepath.Dir(abs)), filepath.Base(abs))
	if !within(r.root, target) {
		return "", refuseOutside(operand)
	}
	if r.allow != nil {
		if err := r.allow(target); err != nil {
			return "", &RefusedError{Reason: err.Error()}
		}
	}
	if !within(r.root, abs) {
		abs = target
	}
	rel, err := filepath.Rel(r.root, abs)
	if strings.HasSuffix(operand, "/") {
		rel += "/"
	}
	return filepath.ToSlash(rel), err
}

// checkPathspec checks a pathspec and rewrites it relative to the root, so that git does not
// treat characters in the root's own path as wildcards. Selects is false for a pathspec that
// excludes.
func (r *Repo) checkPathspec(spec string) (checked string, selects bool, err error) {
	magic, pattern := splitMagic(spec)
	base := r.root
	var kept []string
	for _, word := range magic {
		switch word {
		case "top":
			base = r.top
		case "exclude", "glob", "icase", "literal":
			kept = append(kept, word)
		default:
			return "", false, refuse("pathspec magic %q in %s is not allowed in a read; use top, exclude, glob, icase or literal", word, spec)
		}
	}
	checked, err = r.checkPath(base, pattern)
	if err != nil {
		return "", false, err
	}
	if len(kept) > 0 {
		checked = ":(" + strings.Join(kept, ",") + ")" + checked
	} else if strings.HasPrefix(checked, ":") {
		checked = "./" + checked
	}
	return checked, !slices.Contains(kept, "exclude"), nil
}

func splitMagic(spec string) (magic []string, pattern string) {
	if long, ok := strings.CutPrefix(spec, ":("); ok {
		words, pattern, _ := strings.Cut(long, ")")
		return strings.Split(words, ","), pattern
	}
	pattern, ok := strings.CutPrefix(spec, ":")
	for ; ok && pattern != "" && strings.ContainsRune("/!^", rune(pattern[0])); pattern = pattern[1:] {
		if pattern[0] == '/' {
			magic = append(magic, "top")
		} else {
			magic = append(magic, "exclude")
		}
	}
	if ok {
		pattern = strings.TrimPrefix(pattern, ":")
	}
	return magic, pattern
}

// isPath tells a path from a revision among the operands before "--".
func (r *Repo) isPath(word string) bool {
	for _, start := range []string{":!", ":^", ":(", "./", "../"} {
		if strings.HasPrefix(word, start) {
			return true
		}
	}
	if filepath.IsAbs(word) || word == ":/" {
		return true
	}
	if _, err := os.Lstat(absolute(r.root, word)); err == nil {
		return true
	}
	// No ref's name holds a wildcard or a ".." element.
	return !strings.ContainsAny(word, ":{") && (strings.ContainsAny(word, "*?[") || strings.Contains(word, "/../"))
}

// splitRevision cuts REV:path, :path or :N:path as git does.
func splitRevision(word string) (rev, file string, hasFile bool) {
	if strings.HasPrefix(word, ":/") {
		return "", "", false // a search of commit messages, which can only name a commit
	}
	if len(word) > 2 && word[0] == ':' && word[1] >= '0' && word[1] <= '3' && word[2] == ':' {
		return "", word[3:], true
	}
	depth := 0
	for i, c := range word {
		switch {
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == ':' && depth == 0:
			return word[:i], word[i+1:], true
		}
	}
	return word, "", false
}

// checkRevisions checks that the path of each REV:path lies in the workspace. It returns the
// revisions without their paths. It considers every way in which git might parse each word.
func (r *Repo) checkRevisions(words []string) (revs []string, err error) {
	parents := regexp.MustCompile(`\^(!|@|-[0-9]*)$`)
	for _, word := range words {
		readings := []string{word, parents.ReplaceAllString(word, "")}
		if left, right, ok := strings.Cut(word, ".."); ok {
			readings = append(readings, left, strings.TrimPrefix(right, "."))
		}
		for _, reading := range slices.Compact(readings) {
			rev, file, hasFile := splitRevision(strings.TrimPrefix(reading, "^"))
			if rev != "" {
				revs = append(revs, rev)
			}
			if !hasFile {
				continue
			}
			if strings.HasPrefix(file, "./") || strings.HasPrefix(file, "../") {
				file = r.prefix + file
			} else if r.prefix != "" && !strings.HasPrefix(file+"/", r.prefix) {
				return nil, refuseOutsideRead("%s is outside the workspace, which is the folder %s of its repository; write REV:./path for a path inside it", word, r.prefix)
			}
			abs := absolute(r.top, filepath.FromSlash(path.Clean(file)))
			if !within(r.root, abs) {
				return nil, refuseOutside(word)
			}
			if _, err := r.checkPath(r.root, abs); err != nil {
				return nil, err
			}
		}
	}
	return revs, nil
}

// checkCommits refuses a bare blob or tree in a workspace below the top,
// since nothing says which part of the repository it belongs to.
func (r *Repo) checkCommits(ctx context.Context, g *guard, revs []string) error {
	if r.prefix == "" || len(revs) == 0 {
		return nil
	}
	if strings.ContainsAny(strings.Join(revs, ""), "\r\n") {
		return refuse("a revision holds a line break; remove it")
	}
	c := g.call("cat-file", "--batch-check=%(objecttype)")
	c.stdin = strings.NewReader(strings.Join(revs, "^{}\n") + "^{}\n")
	out, err := r.output(ctx, c)
	if err != nil {
		return err
	}
	for i, kind := range strings.Split(out, "\n") {
		if (kind == "blob" || kind == "tree") && i < len(revs) {
			return refuse("%s is a %s that may lie outside the workspace; name it as COMMIT:./path", revs[i], kind)
		}
	}
	return nil
}

// checkOperands sorts a command's operands into revisions and paths, checks
// both, and limits the command to the workspace.
func (r *Repo) checkOperands(c *command) (revs []string, err error) {
	if c.operands == names {
		return nil, nil
	}
	if c.operands == revisions && len(c.paths) > 0 {
		return nil, refuse("git %s takes no paths", c.name)
	}
	split := len(c.words)
	switch {
	case c.operands == paths:
		split = 0
	case c.name == "blame" && len(c.paths) == 0:
		split = max(split-1, 0)
		if split == 1 && r.isPath(c.words[0]) && !r.isPath(c.words[1]) {
			slices.Reverse(c.words) // blame FILE REV
		}
	case c.operands == revisionsPaths && !c.hasSeparator:
		if i := slices.IndexFunc(c.words, r.isPath); i >= 0 {
			split = i
		}
	}
	ambiguous := c.operands == revisionsPaths && !c.hasSeparator && c.name != "blame"
	c.words, c.paths = c.words[:split:split], slices.Concat(c.words[split:], c.paths)
	for _, word := range c.words {
		// Git treats a word that is not a revision as a path.
		if !strings.Contains(word, ":") && !within(r.root, absolute(r.root, word)) {
			return nil, refuseOutside(word)
		}
	}
	selected := false
	for i, spec := range c.paths {
		selects := true
		if c.name == "blame" {
			c.paths[i], err = r.checkPath(r.root, spec)
		} else {
			c.paths[i], selects, err = r.checkPathspec(spec)
		}
		if err != nil {
			return nil, err
		}
		selected = selected || selects
		// If the workspace is the whole repository, no "--" is added, so that git can report a
		// name that is both a ref and a file.
		ambiguous = ambiguous && !strings.HasPrefix(c.paths[i], "-")
	}
	if r.prefix != "" && !selected && (c.scoped || len(c.paths) > 0) {
		c.paths = append(c.paths, ".")
	}
	c.hasSeparator = c.hasSeparator || len(c.paths) > 0 && (r.prefix != "" || !ambiguous)
	if err := r.checkFollowOptions(c); err != nil {
		return nil, err
	}
	return r.checkRevisions(c.words)
}

// checkFollowOptions checks the options that carry a path or follow a file to another.
func (r *Repo) checkFollowOptions(c *command) error {
	if c.name != "log" && c.name != "show" {
		return nil
	}
	if r.prefix != "" && c.has("--follow", "-L") {
		return refuse("--follow and -L trace renames, which can lead outside a workspace that is one folder of its repository; use log -p -- PATH, or blame")
	}
	if r.prefix != "" && c.name == "show" && c.has("--all", "--tags", "--glob", "--remotes") {
		return refuse("a ref may name a file outside the workspace, so show takes no set of refs in one folder of a repository; name the commits, or use log")
	}
	for _, o := range c.given {
		if o.name == "-L" {
			if _, err := r.checkPath(r.root, o.value[strings.LastIndexByte(o.value, ':')+1:]); err != nil {
				return err
			}
		}
	}
	return nil
}
