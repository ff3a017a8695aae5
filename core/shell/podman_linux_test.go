//go:build interop

package shell

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"kazma/core/internal/confine"
)

const testImage = "localhost/kazma-test"

// startPodman gives podman a store of its own, with an image that holds only BusyBox. It returns a folder with a `docker` that
// runs this podman, which is rootless unless the test runs as root. It skips the test if the system lets no container start.
func startPodman(t *testing.T) (bin string) {
	dir, err := os.MkdirTemp("", "podman") // podman refuses a run folder with a path as long as t.TempDir's
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	must(t, os.MkdirAll(dir+"/image/bin", 0o755))
	// Podman's default limits may be higher than this process is allowed.
	write(t, dir+"/containers.conf", "[containers]\ndefault_ulimits = []\n")
	write(t, dir+"/docker", fmt.Sprintf(`#!/bin/sh
export CONTAINERS_CONF=%[1]s/containers.conf HOME=%[1]s XDG_RUNTIME_DIR=%[1]s
exec podman --root %[1]s/store --runroot %[1]s/run --tmpdir %[1]s/tmp --storage-driver vfs --runtime runc \
	--cgroup-manager cgroupfs --events-backend none --log-level error "$@"
`, dir))
	inDir := func(script string) ([]byte, error) {
		cmd := exec.Command("sh", "-ec", script)
		cmd.Dir = dir
		return cmd.CombinedOutput()
	}
	if output, err := inDir(`podman --version; cp /bin/busybox image/bin; for name in sh cat sleep nc grep; do ln -s busybox image/bin/$name; done; tar -C image -cf image.tar .`); err != nil {
		t.Fatalf("`source .ci/tools` installs podman and BusyBox: %v\n%s", err, output)
	}
	t.Cleanup(func() {
		// The last command ends the process that keeps a rootless podman's namespace. All fail if podman cannot start.
		_, _ = inDir(`./docker rm --all --force --time 0; ./docker rmi --all; ./docker system migrate`)
	})
	if output, err := inDir(`./docker import image.tar ` + testImage + `; ./docker run --rm --network none ` + testImage + ` sleep 0`); err != nil {
		t.Skipf("no container can start here: %v\n%s", err, output)
	}
	return dir
}

func TestDockerModeOnPodman(t *testing.T) {
	bin := startPodman(t)
	readable, hidden := t.TempDir(), t.TempDir()
	write(t, readable+"/doc", "granted\n")
	write(t, hidden+"/secret", "hidden\n")
	inContainer := func(text string) Spec {
		spec := script(t, text)
		spec.Env = append(spec.Env, "PATH="+bin+":"+os.Getenv("PATH"), "HOST_ONLY=leaked")
		spec.Sandbox = confine.Docker{Image: testImage, Readable: []string{readable}, Rootless: DockerIsRootless(t.Context(), spec.Env)}
		return spec
	}

	t.Run("the user owns what it writes", func(t *testing.T) {
		spec := inContainer(`echo more >>old; cat >new; cat ` + readable + `/doc; exit 3`)
		spec.Stdin = []byte("typed\n")
		write(t, spec.Dir+"/old", "old\n")
		// On some systems podman first warns that it cannot limit the number of processes.
		if got := run(t, spec); !strings.HasSuffix(got.Output, "granted\n") || got.ExitCode != 3 || !got.Confined {
			t.Fatalf("got %+v", got)
		}
		for name, want := range map[string]string{"/old": "old\nmore\n", "/new": "typed\n"} {
			content, err := os.ReadFile(spec.Dir + name)
			must(t, err)
			info, err := os.Stat(spec.Dir + name)
			must(t, err)
			if owner := int(info.Sys().(*syscall.Stat_t).Uid); string(content) != want || owner != os.Getuid() {
				t.Errorf("%s holds %q, and belongs to %d", name, content, owner)
			}
		}
	})

	t.Run("it reaches nothing else", func(t *testing.T) {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		defer listener.Close()
		got := run(t, inContainer(fmt.Sprintf(`echo x >%s/doc; cat %s/secret; nc -w 1 127.0.0.1 %d; echo "[$HOST_ONLY]"; grep CapEff /proc/self/status`,
			readable, hidden, listener.Addr().(*net.TCPAddr).Port)))
		for _, want := range []string{"Read-only file system", "No such file", "refused", "[]", "0000000000000000"} {
			if !strings.Contains(got.Output, want) {
				t.Errorf("no %q in %+v", want, got)
			}
		}
	})

	t.Run("cancelling removes the container", func(t *testing.T) {
		got := runUntil(t, inContainer("echo ready; sleep 600"), "ready")
		left, err := exec.Command(bin+"/docker", "ps", "--all", "--quiet").Output()
		must(t, err)
		if !got.Cancelled || len(left) > 0 {
			t.Errorf("got %+v, and the containers %s", got, left)
		}
	})
}
