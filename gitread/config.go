package gitread

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// emptyVariable is set to "" for git, so that --config-env can name it.
const emptyVariable = "KAZMA_GIT_EMPTY"

// fixedSettings returns options that stop git from running the helper programs whose
// configuration keys are fixed. Settings on the command line override every file, and git
// passes them on to submodules.
func fixedSettings() []string {
	return []string{
		"-c", "core.fsmonitor=",
		"-c", "core.hooksPath=" + os.DevNull,
		"-c", "log.showSignature=false",
		"-c", "gpg.program=" + os.DevNull,
		"-c", "gpg.x509.program=" + os.DevNull,
		"-c", "gpg.ssh.program=" + os.DevNull,
		"-c", "status.submoduleSummary=false",
		"-c", "submodule.recurse=false",
	}
}

// setting is one line of git's configuration.
type setting struct {
	key, value     string
	fromRepository bool // set by the repository, not by the user or the system
}

// config is the configuration as git itself reads it, includes and all.
type config []setting

func (r *Repo) config(ctx context.Context) (config, error) {
	out, err := r.output(ctx, call{args: []string{"config", "--list", "--show-scope", "-z"}})
	if err != nil {
		return nil, err
	}
	var c config
	for fields := records(out); len(fields) >= 2; fields = fields[2:] {
		key, value, _ := strings.Cut(fields[1], "\n")
		c = append(c, setting{key, value, fields[0] == "local" || fields[0] == "worktree"})
	}
	return c, nil
}

// get returns the value in force for a key written in lower case.
func (c config) get(key string) string {
	for _, s := range slices.Backward(c) {
		if s.key == key {
			return s.value
		}
	}
	return ""
}

// isFalse reports whether a value is one of git's spellings of false.
func isFalse(value string) bool {
	return slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(value))
}

// names lists each NAME for which section.NAME.variable is set.
func (c config) names(section string, variables ...string) []string {
	var names []string
	for _, s := range c {
		rest, ok := strings.CutPrefix(s.key, section+".")
		dot := strings.LastIndexByte(rest, '.')
		if ok && dot >= 0 && slices.Contains(variables, rest[dot+1:]) && !slices.Contains(names, rest[:dot]) {
			names = append(names, rest[:dot])
		}
	}
	return names
}

func (c config) filters() []string {
	return c.names("filter", "clean", "smudge", "process", "required")
}

func (c config) partialClone() bool {
	return c.get("extensions.partialclone") != "" || len(c.names("remote", "partialclonefilter")) > 0 ||
		slices.ContainsFunc(c.names("remote", "promisor"), func(remote string) bool {
			return !isFalse(c.get("remote." + remote + ".promisor"))
		})
}

// disableNamedHelpers returns options that turn off filters and hooks. Their keys contain a
// name that the repository chooses, so they cannot be listed in advance.
func (c config) disableNamedHelpers() []string {
	var options []string
	blank := func(key string) {
		if strings.Contains(key, "=") { // -c would cut the key there
			options = append(options, "--config-env="+key+"="+emptyVariable)
		} else {
			options = append(options, "-c", key+"=")
		}
	}
	for _, name := range c.filters() {
		for _, variable := range []string{"clean", "smudge", "process", "required"} {
			blank("filter." + name + "." + variable)
		}
	}
	for _, name := range c.names("hook", "command") {
		blank("hook." + name + ".enabled")
	}
	return options
}

// safeOverrides returns options that override the settings which would make a read start a
// merge, diff a submodule with that submodule's helper programs, or open a file outside the
// workspace.
func (r *Repo) safeOverrides(c config) []string {
	options := []string{"-c", "diff.autoRefreshIndex=true"}
	if c.get("diff.submodule") == "diff" {
		options = append(options, "-c", "diff.submodule=log")
	}
	if remerges(c.get("log.diffmerges")) {
		options = append(options, "-c", "log.diffMerges=separate")
	}
	if r.prefix != "" {
		options = append(options, "-c", "log.follow=false")
	}
	users := slices.DeleteFunc(slices.Clone(c), func(s setting) bool { return s.fromRepository })
	for _, key := range []string{"core.attributesfile", "mailmap.file", "diff.orderfile"} {
		value, usersValue := c.get(key), users.get(key)
		if value == usersValue || r.isWorkspaceFile(value) {
			continue
		}
		if usersValue == "" {
			usersValue = os.DevNull
		}
		options = append(options, "-c", key+"="+usersValue)
	}
	return options
}

func remerges(mode string) bool { return mode == "r" || mode == "remerge" }

// isWorkspaceFile reports whether a file named in the configuration is an existing one in the workspace.
func (r *Repo) isWorkspaceFile(value string) bool {
	if strings.HasPrefix(value, "~") || strings.HasPrefix(value, "%(") || strings.HasPrefix(value, ":(") {
		return false // git expands these
	}
	if !filepath.IsAbs(value) {
		value = r.top + string(filepath.Separator) + value // not Join: "link/.." must follow the link
	}
	path, err := filepath.EvalSymlinks(value)
	return err == nil && within(r.root, path) && (r.allow == nil || r.allow(path) == nil)
}

// blameOptions passes on only those blame.ignoreRevsFile settings that name a file in the
// workspace. Git's error would quote the first line of any other file.
func (r *Repo) blameOptions(c config) []string {
	options := []string{"--no-textconv", "--no-ignore-revs-file"}
	for _, s := range c {
		if s.key == "blame.ignorerevsfile" && s.value != "" && r.isWorkspaceFile(s.value) {
			options = append(options, "--ignore-revs-file="+s.value)
		}
	}
	return options
}
