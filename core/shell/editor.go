package shell

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	words "mvdan.cc/sh/v3/shell"

	"kazma/gitread"
)

// EditorCommand returns the command that opens a file in the editor that VISUAL or else EDITOR names. Path
// must be absolute. Line and column count from 1, and are passed to the editors whose syntax for them is known.
func EditorCommand(env []string, dir, path string, line, column int) (*exec.Cmd, error) {
	argv, err := userEditor(env)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(argv[0], slices.Concat(argv[1:], positionArguments(argv[0], path, line, column))...)
	cmd.Env = env
	cmd.Dir = dir
	return cmd, nil
}

// userEditor returns the path of the user's editor, followed by the arguments that the user gave it.
func userEditor(env []string) ([]string, error) {
	for _, variable := range []string{"VISUAL", "EDITOR"} {
		value := strings.TrimSpace(gitread.Getenv(env, variable))
		if value == "" {
			continue
		}
		if program, err := findEditor(env, value); err == nil { // a path may have spaces and no quotes
			return []string{program}, nil
		}
		argv, err := words.Fields(value, func(name string) string { return gitread.Getenv(env, name) })
		if err != nil || len(argv) == 0 {
			return nil, fmt.Errorf("%s=%s is not a program with arguments; check its quotes", variable, value)
		}
		argv[0], err = findEditor(env, argv[0])
		if err != nil {
			return nil, fmt.Errorf("%s=%s: %w", variable, value, err)
		}
		return argv, nil
	}
	for _, name := range []string{"editor", "vi", "nano", "notepad"} {
		if program, err := gitread.LookPath(env, name); err == nil {
			return []string{program}, nil
		}
	}
	return nil, errors.New("no editor was found; set VISUAL or EDITOR to one, and start Kazma again")
}

func findEditor(env []string, name string) (string, error) {
	if filepath.IsAbs(name) {
		return exec.LookPath(name)
	}
	return gitread.LookPath(env, name)
}

// positionArguments returns the arguments with which a program opens a file at a position.
// An unknown program gets only the path, because it might take anything else for a file.
func positionArguments(program, path string, line, column int) []string {
	row, col := strconv.Itoa(line), strconv.Itoa(column)
	name := strings.ToLower(filepath.Base(program))
	switch strings.TrimSuffix(name, filepath.Ext(name)) {
	case "vim", "nvim", "gvim", "mvim":
		if column > 1 {
			return []string{"+" + row, fmt.Sprintf("+normal! 0%dl", column-1), path}
		}
		return []string{"+" + row, "+normal! 0", path}
	case "vi", "nvi", "vis", "editor", "sensible-editor", "pico", "joe", "jed", "mg", "ne", "mcedit":
		return []string{"+" + row, path}
	case "nano":
		return []string{"+" + row + "," + col, path}
	case "emacs", "emacsclient", "micro", "kak", "gedit":
		return []string{"+" + row + ":" + col, path}
	case "hx", "helix", "subl", "zed", "zeditor":
		return []string{path + ":" + row + ":" + col}
	case "code", "code-insiders", "codium", "cursor", "windsurf":
		return []string{"--goto", path + ":" + row + ":" + col}
	case "kate", "idea", "goland", "pycharm", "webstorm":
		return []string{"--line", row, "--column", col, path}
	case "notepad++":
		return []string{"-n" + row, "-c" + col, path}
	}
	return []string{path}
}
