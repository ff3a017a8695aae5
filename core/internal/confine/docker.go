package confine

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

// Docker runs a command in a container. The container has no network and none
// of the host's environment. Of the host's files it sees only the command's Dir
// and Writable paths and the Readable paths, each at the same path as on the host.
type Docker struct {
	Image    string
	Readable []string // mounted read-only
	// Rootless says that the engine runs as an ordinary user.
	Rootless bool
}

// inBash runs its argument with bash if the image has it, because the command line was parsed as bash.
const inBash = `if command -v bash >/dev/null; then exec bash -c -- "$0"; fi; exec sh -c -- "$0"`

// Prepare implements Sandbox. It fails if docker is not installed, so the command never runs on the host instead.
func (d Docker) Prepare(command Command) (Launch, error) {
	if d.Image == "" || strings.HasPrefix(d.Image, "-") {
		return Launch{}, fmt.Errorf("%q is not a container image; name one, such as python:3-slim", d.Image)
	}
	docker, err := gitread.LookPath(command.Env, "docker")
	if err != nil {
		return Launch{}, fmt.Errorf("commands must run in a container, but %w", err)
	}
	name := "kazma-" + strings.ToLower(rand.Text())
	args := []string{
		docker, "run", "--rm", "--name", name, "--init", "--network", "none",
		"--cap-drop", "ALL", "--security-opt", "no-new-privileges", "--pids-limit", "1024",
		"--tmpfs", "/tmp:exec,mode=1777", "--env", "HOME=/tmp", "--env", "PYTHONUNBUFFERED=1",
	}
	if os.Getuid() >= 0 {
		args = append(args, "--user", d.user())
	}
	if command.HasInput {
		args = append(args, "--interactive")
	}
	args = append(args, d.mounts(command)...)
	argv := command.Argv
	if command.Script != "" {
		argv = []string{"sh", "-c", inBash, command.Script}
	}
	return Launch{
		Wrapper: slices.Concat(args, []string{"--workdir", inContainer(command.Dir), "--entrypoint", argv[0], d.Image}, argv[1:]),
		// Ending the docker client does not end the container.
		Cleanup: []string{docker, "rm", "--force", name},
	}, nil
}

// user returns the value for --user with which a command can write the user's files, and the user owns
// those that it creates. A rootless engine maps the container's root to the user, and every other ID to a stranger.
func (d Docker) user() string {
	if d.Rootless {
		return "0:0"
	}
	return fmt.Sprintf("%d:%d", os.Getuid(), os.Getgid())
}

// mounts returns the --mount options. It leaves out paths that are missing or
// repeated, because Docker refuses both.
func (d Docker) mounts(command Command) (args []string) {
	writable := append([]string{command.Dir}, command.Writable...)
	mounted := map[string]bool{}
	for i, path := range slices.Concat(writable, d.Readable) {
		if _, err := os.Stat(path); err != nil || mounted[filepath.Clean(path)] {
			continue
		}
		mounted[filepath.Clean(path)] = true
		readOnly := i >= len(writable)
		args = append(args, "--mount", bindMount(path, readOnly))
	}
	return args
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
