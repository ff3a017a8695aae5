package approval

import (
	"context"

	"kazma/core/internal/confine"
	"kazma/core/shell"
)

// prepareSigning gives a command a way to sign, if it is confined and may make a commit that git signs with GnuPG.
func (x *executor) prepareSigning(ctx context.Context, command *Command, decision Decision) {
	confined, _ := confine.LandlockAvailable()
	if !confined || decision.Unconfined || !command.Commits {
		return
	}
	repo, err := x.tree.Repo()
	if err == nil && repo.Signs(ctx, "commit") {
		command.gnupg = shell.StartGnuPG(ctx, x.config.CommandEnv(), x.config.Log)
	}
}
