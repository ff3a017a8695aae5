package ide

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"kazma/core/config"
	"kazma/core/internal/baseline"
	"kazma/core/internal/confine"
	"kazma/core/internal/writelog"
	"kazma/core/shell"
	"kazma/gitread"
)

// Finding is the outcome of one check of the set-up.
type Finding struct {
	Check string `json:"check"`
	// Status is "ok", "warning" or "error". Only an error keeps Kazma from working.
	Status string `json:"status"`
	Detail string `json:"detail"`
	Remedy string `json:"remedy,omitempty"`
}

const warning = "warning"

// Doctor checks what Kazma depends on. It needs no Service, since it must work
// where one cannot be opened.
func Doctor(ctx context.Context, host config.Host) []Finding {
	settings, err := config.Load(host)
	findings := []Finding{{"config", OK, settings.Path(), ""}}
	if err != nil {
		findings[0] = Finding{"config", Error, err.Error(), "Correct it as the message says; docs/configuration.md lists the settings."}
	}
	findings = append(findings, checkGit(ctx, host), checkLandlock(), checkWriteLog(), checkDocker(ctx, settings))
	if err != nil {
		return findings
	}
	findings = append(findings, checkModel(settings))
	findings = append(findings, checkConnections(settings)...)
	return append(findings, checkStores(ctx, settings)...)
}

// checkModel reads the settings only: a request would need the network.
func checkModel(settings config.Config) Finding {
	m, err := settings.ChooseModel("")
	switch {
	case settings.DefaultAgent() != "":
		return Finding{"model", OK, "the agent " + settings.DefaultAgent() + " answers", ""}
	case errors.As(err, new(*config.NoModelError)):
		return Finding{"model", warning, "none is set", "Optional: for the chat and `kazma ask`, press F6 in the screen, or set KAZMA_MODEL and a key or KAZMA_BASE_URL; see docs/models.md."}
	case err != nil:
		return Finding{"model", warning, err.Error(), "Correct it as the message says; see docs/models.md."}
	}
	return Finding{"model", OK, m.Name + " at " + m.Host() + "; `kazma ask --models` tries the connection", ""}
}

func checkGit(ctx context.Context, host config.Host) Finding {
	major, minor, text, err := gitread.Version(ctx, host.Env)
	switch {
	case err != nil:
		return Finding{"git", warning, err.Error(), "Install git. Without it there is no git pane, and searches do not know what is ignored."}
	case major == 2 && minor < 45:
		return Finding{"git", warning, text + ", which cannot read a partial clone safely", "Upgrade to git 2.45 or later if you work in partial clones."}
	}
	return Finding{"git", OK, text, ""}
}

func checkLandlock() Finding {
	if ok, why := confine.LandlockAvailable(); !ok {
		return Finding{"landlock", warning, "commands are not confined: " + why, "Use Linux 6.2 or later with Landlock on, or set KAZMA_CODE_EXEC_DOCKER=force."}
	}
	return Finding{"landlock", OK, "commands can write only the workspace, its grants and caches", ""}
}

func checkWriteLog() Finding {
	if !writelog.Available() {
		return Finding{"undo", warning, "this system cannot tell a command's changes from another program's, so undo asks before it takes them back",
			"It needs Linux 5.19 or later, outside any container or program that follows system calls itself."}
	}
	return Finding{"undo", OK, "a command's card holds only its own changes", ""}
}

// checkDocker asks the engine only if the user has chosen to depend on it.
func checkDocker(ctx context.Context, settings config.Config) Finding {
	path, err := gitread.LookPath(settings.Env, "docker")
	switch {
	case !settings.Commands.Docker && err != nil:
		return Finding{"docker", OK, "not installed, and needed only with KAZMA_CODE_EXEC_DOCKER=force", ""}
	case !settings.Commands.Docker:
		return Finding{"docker", OK, path + ", used only with KAZMA_CODE_EXEC_DOCKER=force", ""}
	case err != nil:
		return Finding{"docker", Error, "code must run in a container, but docker is not installed", "Install Docker, or unset KAZMA_CODE_EXEC_DOCKER."}
	}
	outcome, err := shell.Run(ctx, shell.Spec{
		Argv: []string{path, "version", "--format", "{{.Server.Version}}"}, Dir: settings.Home, Env: settings.Env, Timeout: 10 * time.Second, Log: settings.Log,
	})
	if answer := strings.TrimSpace(outcome.Output); err == nil && outcome.ExitCode == 0 {
		return Finding{"docker", OK, "engine " + answer + ", image " + settings.Commands.DockerImage, ""}
	} else if err == nil {
		err = fmt.Errorf("the engine does not answer: %s", answer)
	}
	return Finding{"docker", Error, err.Error(), "Start the Docker engine, or unset KAZMA_CODE_EXEC_DOCKER."}
}

func checkStores(ctx context.Context, settings config.Config) []Finding {
	const mend = "Do as the message says, then run kazma doctor again."
	service, err := Open(ctx, Options{Config: settings})
	if err != nil {
		return []Finding{{"store", Error, err.Error(), mend}}
	}
	defer service.Close()
	if err := service.store.Check(ctx); err != nil {
		return []Finding{{"store", Error, err.Error(), "Restore it from a backup, or move it aside to start with no history."}}
	}
	size, err := service.store.Size(ctx)
	if err != nil {
		return []Finding{{"store", Error, err.Error(), mend}}
	}
	stored := Finding{"store", OK, fmt.Sprintf("%s, %s of %s", service.store.Dir(),
		humanize.IBytes(uint64(size)), humanize.IBytes(uint64(settings.Limits.CheckpointBytes))), ""}
	w, err := service.Workspace(ctx)
	if err != nil {
		return []Finding{stored, {"workspace", Error, err.Error(), mend}}
	}
	stored.Detail += fmt.Sprintf("; %s of copies for undo after a command", humanize.IBytes(uint64(baseline.Size(w.space))))
	place := Finding{"workspace", OK, w.Root(), ""}
	if service.policy.Exposes(w.Root()) {
		place = Finding{"workspace", warning, w.Root() + " holds Kazma's data or config, which a command there could change",
			"Work in a narrower folder, or move KAZMA_DATA_DIR out of it."}
	}
	indexed := Finding{"index", OK, "off", ""}
	if settings.Index.Enabled {
		stats, err := w.Search.UpdateIndex(ctx, false, nil)
		indexed.Detail = stats.String()
		if err != nil {
			indexed = Finding{"index", Error, err.Error(), "Run kazma index --rebuild."}
		}
	}
	return []Finding{stored, place, indexed, service.checkSandboxes(ctx)}
}
