package approval

import (
	"context"

	"kazma/core/shell"
)

// startSigningAgent starts GnuPG's agent before a confined command that may sign a commit. The command
// could not start it without writing to the folder that holds the keys. With the agent running, it need not.
func (x *executor) startSigningAgent(ctx context.Context, command *Command) {
	repo, err := x.tree.Repo()
	if err != nil || !command.Commits || !repo.Signs(ctx, "commit") {
		return
	}
	// Listing the keys starts whichever helpers this version of GnuPG needs. If it fails, git reports why it cannot sign.
	_, _ = shell.Run(ctx, shell.Spec{
		Argv: []string{"gpg", "--batch", "--list-secret-keys"}, Dir: x.config.DataDir,
		Env: shell.WithoutKeys(x.config.CommandEnv()), PlainEnv: true, KeepsDaemons: true, Log: x.config.Log,
	})
}
