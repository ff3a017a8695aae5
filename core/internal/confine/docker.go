package shell

import (
	"crypto/rand"
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"kazma/gitread"
)

// Docker says how to run a command in a container. The container has no
// network, none of the host's environment, and of the host's files only the
// Spec's Dir and Writable and the Readable here, at the paths they have outside.
type Docker struct {
	Image    string
	Readable []string // mounted read-only
}

// inBash runs its argument with bash, which is what was parsed, if the image has it.
const inBash = `if command -v bash >/dev/null; then exec bash -c -- "$0"; fi; exec sh -c -- "$0"`

// wrap turns j into the docker command that runs it.
func (d *Docker) wrap(j job, spec Spec) (_ job, err error) {
	if d.Image == "" || strings.HasPrefix(d.Image, "-") {
		return j, fmt.Errorf("%q is not a container image; name one, such as python:3-slim", d.Image)
	}
	j.Path, err = gitread.LookPath(j.Env, "docker")
	if err != nil {
		return j, fmt.Errorf("commands must run in a container, but %w", err)
	}
	name := "kazma-" + strings.ToLower(rand.Text())
	args := []string{
		"docker", "run", "--rm", "--name", name, "--init", "--network", "none",
		"--cap-drop", "ALL", "--security-opt", "no-new-privileges", "--pids-limit", "1024",
		"--tmpfs", "/tmp:exec,mode=1777", "--env", "HOME=/tmp", "--env", "PYTHONUNBUFFERED=1",
	}
	if uid := os.Getuid(); uid >= 0 { // so that the files it makes are the user's
		args = append(args, "--user", fmt.Sprintf("%d:%d", uid, os.Getgid()))
	}
	if spec.Stdin != nil {
		args = append(args, "--interactive")
	}
	var mounted []string
	for i, path := range slices.Concat([]string{j.Dir}, spec.Writable, d.Readable) {
		// Docker refuses a source that is missing and a target given twice.
		if _, err := os.Stat(path); err == nil && !slices.Contains(mounted, filepath.Clean(path)) {
			mounted = append(mounted, filepath.Clean(path))
			args = append(args, "--mount", bindMount(path, i > len(spec.Writable)))
		}
	}
	argv := spec.Argv
	if spec.Script != "" {
		argv = []string{"sh", "-c", inBash, spec.Script}
	}
	j.Argv = slices.Concat(args, []string{"--workdir", inContainer(j.Dir), "--entrypoint", argv[0], d.Image}, argv[1:])
	// Ending the docker client does not end the container.
	j.Undo = []string{j.Path, "rm", "--force", name}
	return j, nil
}

// bindMount returns a value for --mount, which Docker reads as one CSV record.
func bindMount(path string, readOnly bool) string {
	fields := []string{"type=bind", "source=" + path, "target=" + inContainer(path)}
	if readOnly {
		fields = append(fields, "readonly")
	}
	var b strings.Builder
	_ = csv.NewWriter(&b).WriteAll([][]string{fields}) // a Builder cannot fail
	return strings.TrimSuffix(b.String(), "\n")
}

// inContainer returns a host path as a Linux container has it: without a drive letter.
func inContainer(path string) string {
	return filepath.ToSlash(path[len(filepath.VolumeName(path)):])
}
