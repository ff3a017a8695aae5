package sandbox

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"kazma/core/config"
	"kazma/core/internal/confine"
)

// Support says what this system lets a sandbox do.
type Support struct {
	// SamePath says that commands see the copy at the workspace's own path, and its ignored folders through layers.
	SamePath bool
	// CutOff says that commands can also be cut off from the rest of the system.
	CutOff bool
	// Cause says why either is false, and Remedy how to change that.
	Cause, Remedy string
}

// Probe finds out what the system allows by trying it, in a new folder below dir.
func Probe(ctx context.Context, dir string, settings config.Config) Support {
	switch {
	case runtime.GOOS != "linux":
		return Support{Cause: "only Linux has namespaces", Remedy: "Run Kazma on Linux, which may be a virtual machine or WSL 2."}
	case !settings.Sandbox.Namespaces:
		return Support{Cause: "namespaces are turned off in Kazma's settings", Remedy: "Unset KAZMA_SANDBOX_NAMESPACES, or set sandbox.namespaces = true in config.toml."}
	}
	cutOffErr := tryView(ctx, dir, &confine.CutOff{})
	if cutOffErr == nil {
		return Support{SamePath: true, CutOff: true}
	}
	err := tryView(ctx, dir, nil)
	if err == nil {
		return Support{SamePath: true, Cause: cutOffErr.Error(), Remedy: "A container must allow new network and PID namespaces, and must not mask parts of /proc."}
	}
	cause, remedy := diagnose(err)
	return Support{Cause: cause, Remedy: remedy}
}

// tryView sets up a view with a layer and a shared folder, and starts no program in it.
func tryView(ctx context.Context, dir string, cutOff *confine.CutOff) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	top, err := os.MkdirTemp(dir, "probe-")
	if err != nil {
		return err
	}
	defer confine.RemoveTree(top) //nolint:errcheck // what is left only takes room
	view := confine.View{
		Copy: filepath.Join(top, "copy"), Original: filepath.Join(top, "original"), Store: top,
		Layers: []string{"layer"}, Shared: map[string]string{"shared": top + "/original"}, CutOff: cutOff,
	}
	for _, folder := range []string{"copy/layer", "copy/shared", "original/layer"} {
		if err := os.MkdirAll(filepath.Join(top, folder), 0o700); err != nil {
			return err
		}
	}
	cmd := exec.CommandContext(ctx, "/proc/self/exe")
	cmd.Args = nil
	cmd.Dir = view.Copy
	cmd.Env = []string{}
	if _, err := view.Wrap(cmd); err != nil { // its scratch folder goes with top
		return err
	}
	output, err := cmd.CombinedOutput()
	if err != nil && len(output) > 0 {
		line, _, _ := strings.Cut(string(output), "\n")
		return errors.New(strings.TrimPrefix(line, "kazma: cannot set the sandbox up: "))
	}
	return err
}

// diagnose names the setting of the system that has most likely made a view fail.
func diagnose(err error) (cause, remedy string) {
	sysctl := func(name string) string {
		value, _ := os.ReadFile("/proc/sys/" + strings.ReplaceAll(name, ".", "/")) // not every kernel has each
		return strings.TrimSpace(string(value))
	}
	switch {
	case strings.Contains(err.Error(), "copy-on-write"):
		return "overlays do not work in the data folder (" + err.Error() + ")",
			"Use Linux 5.12 or later, and set KAZMA_DATA_DIR to a folder on a local disk. In a container, that must be a volume."
	case sysctl("kernel.apparmor_restrict_unprivileged_userns") == "1":
		return "AppArmor restricts user namespaces, as it does by default on Ubuntu",
			"Give Kazma an AppArmor profile with the rule \"userns,\", as docs/sandboxes.md shows."
	case sysctl("kernel.unprivileged_userns_clone") == "0":
		return "user namespaces are turned off", "Run `sudo sysctl kernel.unprivileged_userns_clone=1`."
	case sysctl("user.max_user_namespaces") == "0":
		return "user namespaces are turned off", "Run `sudo sysctl user.max_user_namespaces=15000`."
	}
	return "the system refuses user namespaces (" + err.Error() + ")", "Use Linux 5.12 or later. A container must allow user namespaces and mounts."
}
