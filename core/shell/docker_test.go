//go:build unix

package shell

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"kazma/core/internal/confine"
)

// recordingDocker puts a docker on the PATH that logs its arguments, and then does as told.
func recordingDocker(t *testing.T, spec *Spec, then string) (calls func() []string) {
	dir := t.TempDir()
	write(t, dir+"/docker", "#!/bin/sh\n(IFS='|'; printf '%s\\n' \"$*\") >>'"+dir+"/log'\n"+then)
	spec.Env = append(spec.Env, "PATH="+dir+":"+os.Getenv("PATH"))
	return func() []string {
		log, err := os.ReadFile(dir + "/log")
		must(t, err)
		return strings.Split(strings.TrimSpace(string(log)), "\n")
	}
}

func TestDockerCommandLine(t *testing.T) {
	spec := script(t, "echo $HOME")
	grant := t.TempDir() + `/a,"b`
	docs := t.TempDir()
	write(t, grant, "")
	spec.Writable = []string{spec.Dir, grant, docs + "/missing"}
	spec.Sandbox = confine.Docker{Image: "img:1", Readable: []string{docs}}
	calls := recordingDocker(t, &spec, "exit 7")
	if got := run(t, spec); got != (Outcome{ExitCode: 7, Confined: true}) {
		t.Errorf("got %+v", got)
	}
	const inBash = `if command -v bash >/dev/null; then exec bash -c -- "$0"; fi; exec sh -c -- "$0"`
	quoted := strings.ReplaceAll(grant, `"`, `""`)
	want := "run|--rm|--name|" + strings.Split(calls()[0], "|")[3] + "|--init|--network|none|--cap-drop|ALL|--security-opt|no-new-privileges|--pids-limit|1024" +
		"|--tmpfs|/tmp:exec,mode=1777|--env|HOME=/tmp|--env|PYTHONUNBUFFERED=1" + fmt.Sprintf("|--user|%d:%d", os.Getuid(), os.Getgid()) +
		"|--mount|type=bind,source=" + spec.Dir + ",target=" + spec.Dir +
		`|--mount|type=bind,"source=` + quoted + `","target=` + quoted + `"` +
		"|--mount|type=bind,source=" + docs + ",target=" + docs + ",readonly" +
		"|--workdir|" + spec.Dir + "|--entrypoint|sh|img:1|-c|" + inBash + "|echo $HOME"
	if got := strings.Join(calls(), "\n"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}

	inside := script(t, "")
	inside.Argv = []string{"sh", "-c", inBash, "echo 'a  b'; exit 4"}
	if got := run(t, inside); got != (Outcome{Output: "a  b\n", ExitCode: 4}) {
		t.Errorf("the container's own command gave %+v", got)
	}
}

func TestCancelRemovesTheContainer(t *testing.T) {
	spec := script(t, "")
	spec.Argv = []string{"python3", "-"}
	spec.Stdin = []byte("pass")
	spec.Sandbox = confine.Docker{Image: "img"}
	calls := recordingDocker(t, &spec, `[ "$1" = rm ] || { echo ready; exec sleep 600; }`)
	out := runUntil(t, spec, "ready")
	got := calls()
	if !out.Cancelled || len(got) != 2 || got[1] != "rm|--force|"+strings.Split(got[0], "|")[3] ||
		!strings.Contains(got[0], "|--interactive|") || !strings.HasSuffix(got[0], "|--entrypoint|python3|img|-") {
		t.Errorf("got %+v after %q", out, got)
	}
}

func TestDockerNeverFallsBackToTheHost(t *testing.T) {
	spec := script(t, "echo >ran")
	spec.Env = programs(t, "sh")
	for image, want := range map[string]string{"img": "docker was not found", "--privileged": "not a container image"} {
		spec.Sandbox = confine.Docker{Image: image}
		_, err := Run(t.Context(), spec)
		wantError(t, err, want)
	}
	wantGone(t, spec.Dir+"/ran")
}
