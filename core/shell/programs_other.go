//go:build !windows

package shell

const pythons = "python3 python"

// bash returns the command that runs a command line.
func bash(env []string) ([]string, error) { return firstInstalled(env, "bash --norc -c", "sh -c") }
