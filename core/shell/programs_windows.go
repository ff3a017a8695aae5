package shell

import (
	"errors"
	"os/exec"
	"path/filepath"

	"kazma/gitread"
)

// pythons lists python3 last, because Windows has a stub of that name that only opens the Microsoft Store.
const pythons = "python py python3"

// bash prefers the bash that comes with Git for Windows. That one is seldom on the PATH. A bash on the
// PATH may start WSL, which has other paths and programs.
func bash(env []string) ([]string, error) {
	if git, err := gitread.LookPath(env, "git"); err == nil {
		// Git's folder holds it as cmd\git.exe, bin\git.exe and mingw64\bin\git.exe.
		for _, top := range []string{`..\..`, `..\..\..`} {
			if path, err := exec.LookPath(filepath.Join(git, top, "bin", "bash")); err == nil {
				return []string{path, "--norc", "-c"}, nil
			}
		}
	}
	if argv, err := firstInstalled(env, "bash --norc -c", "sh -c"); err == nil {
		return argv, nil
	}
	return nil, errors.New("commands need bash, which comes with Git for Windows; install that, and have git on the PATH")
}
