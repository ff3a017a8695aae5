package shell

import (
	"context"
	"encoding/json"
	"os/exec"
	"slices"
	"time"

	"kazma/gitread"
)

// DockerIsRootless asks the engine behind `docker` whether it runs as an ordinary user. If there is no
// answer it returns false, and running a command in that engine reports the cause.
func DockerIsRootless(ctx context.Context, env []string) bool {
	docker, err := gitread.LookPath(env, "docker")
	if err != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, 10*time.Second)
	defer cancel()
	cmd := exec.CommandContext(ctx, docker, "info", "--format", "{{json .}}")
	cmd.Env = env
	cmd.WaitDelay = time.Second
	output, err := cmd.Output()
	var info struct {
		SecurityOptions []string                                   // Docker's field
		Host            struct{ Security struct{ Rootless bool } } // podman's field
	}
	if err != nil || json.Unmarshal(output, &info) != nil {
		return false
	}
	return info.Host.Security.Rootless || slices.Contains(info.SecurityOptions, "name=rootless")
}
