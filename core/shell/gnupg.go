package shell

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// GnuPG is the user's GnuPG, with its agent running.
//
// GnuPG writes lock files beside its keys, and a confined command must not be able to write there. So
// such a command gets a folder of its own, with links to the user's files and to the agent's socket.
type GnuPG struct {
	// dirs are GnuPG's home and the folder of its sockets.
	dirs []string
}

// StartGnuPG starts the user's GnuPG agent, unconfined, unless it is running. It returns nil if GnuPG
// cannot be used, and git then says why it cannot sign.
func StartGnuPG(ctx context.Context, env []string, log *slog.Logger) *GnuPG {
	run := func(argv ...string) (Outcome, error) {
		return Run(ctx, Spec{Argv: argv, Dir: os.TempDir(), Env: WithoutKeys(env), PlainEnv: true, KeepsDaemons: true, Log: log})
	}
	// Listing the keys starts whichever helpers this version of GnuPG needs.
	if _, err := run("gpg", "--batch", "--list-secret-keys"); err != nil {
		return nil
	}
	listed, err := run("gpgconf", "--list-dirs", "homedir", "socketdir")
	if err != nil || listed.ExitCode != 0 {
		return nil
	}
	return &GnuPG{dirs: slices.Compact(strings.Split(strings.TrimSpace(listed.Output), "\n"))}
}

// linkInto makes a home for GnuPG in a command's temporary folder, and returns its path.
func (g *GnuPG) linkInto(tmp string) (string, error) {
	home := filepath.Join(tmp, "gnupg")
	if err := os.Mkdir(home, 0o700); err != nil {
		return "", err
	}
	for _, dir := range g.dirs {
		entries, _ := os.ReadDir(dir) // GnuPG reports what it then misses
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), ".lock") {
				continue
			}
			link := filepath.Join(home, entry.Name())
			_ = os.Remove(link) // the home may have an old socket of the same name
			if err := os.Symlink(filepath.Join(dir, entry.Name()), link); err != nil {
				return "", err
			}
		}
	}
	return home, nil
}
