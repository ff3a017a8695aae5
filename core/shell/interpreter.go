package shell

import (
	"bytes"
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"kazma/core/internal/remedy"
	"kazma/gitread"
)

// Interpreter returns the command that runs the file at path, path included.
// A #! line in head, the file's first bytes, decides; otherwise the extension.
//
// Programs are checked against the PATH of env. For a container, whose programs
// cannot be seen from here, pass a nil env.
func Interpreter(path string, head []byte, env []string) (argv []string, err error) {
	ext := strings.ToLower(filepath.Ext(path))
	if strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	line, _, _ := bytes.Cut(bytes.TrimPrefix(head, []byte("\ufeff")), []byte("\n"))
	// In Rust, "#![" starts an attribute.
	if rest, ok := strings.CutPrefix(string(line), "#!"); ok && strings.TrimSpace(rest) != "" && rest[0] != '[' {
		argv, err = shebang(strings.Fields(rest), env)
	} else if choices := byExtension(ext); choices != nil {
		argv, err = firstInstalled(env, choices...)
	} else {
		err = &remedy.Error{
			Cause:  fmt.Errorf("%s has no #! line and no extension that names an interpreter", path),
			Person: "; run it with a shell command",
			Model:  "; run it with shell_exec",
		}
	}
	if err != nil {
		return nil, err
	}
	return append(argv, path), nil
}

// Python returns the command that starts Python, with env as for Interpreter.
func Python(env []string) (argv []string, err error) {
	return firstInstalled(env, byExtension(".py")...)
}

func byExtension(ext string) []string {
	switch ext {
	case ".py":
		return strings.Fields(pythons)
	case ".sh":
		return []string{"bash", "sh"}
	case ".js", ".mjs", ".cjs":
		return []string{"node", "bun", "deno run"}
	case ".ts", ".mts", ".cts":
		return []string{"tsx", "bun", "deno run", "node"}
	case ".go":
		return []string{"go run"}
	case ".rb":
		return []string{"ruby"}
	case ".pl":
		return []string{"perl"}
	case ".r":
		return []string{"Rscript"}
	case ".ps1":
		return []string{"pwsh -File", "powershell -File"}
	case ".bash", ".zsh", ".fish", ".php", ".lua", ".java", ".swift":
		return []string{ext[1:]}
	}
	return nil
}

func firstInstalled(env []string, commands ...string) ([]string, error) {
	var first error
	for _, command := range commands {
		argv := strings.Fields(command)
		_, err := gitread.LookPath(env, argv[0])
		if err == nil || env == nil {
			return argv, nil
		}
		if first == nil {
			first = err
		}
	}
	return nil, first
}

// shebang returns the command of a #! line. If the program is not at the path that the line gives, it
// is looked up on the PATH.
func shebang(words, env []string) ([]string, error) {
	if path.Base(words[0]) == "env" && len(words) > 1 {
		rest := words[1:]
		if rest[0] == "-S" && len(rest) > 1 {
			rest = rest[1:]
		}
		if strings.HasPrefix(rest[0], "-") || strings.Contains(rest[0], "=") {
			return append([]string{"env"}, rest...), nil
		}
		words = rest
	}
	if env == nil || runtime.GOOS != "windows" && path.IsAbs(words[0]) && isProgram(words[0]) {
		return words, nil
	}
	if !path.IsAbs(words[0]) && strings.Contains(words[0], "/") {
		return words, nil // relative to the workspace, as in .venv/bin/python
	}
	choices := []string{path.Base(words[0])}
	if oneOf(choices[0], "python python3") {
		choices = append(choices, byExtension(".py")...)
	}
	argv, err := firstInstalled(env, choices...)
	if err != nil {
		return nil, err
	}
	return append(argv, words[1:]...), nil
}
