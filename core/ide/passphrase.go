package ide

import (
	"context"
	"regexp"
	"strings"
)

var (
	// usesGPG matches a command that calls gpg, or tells git to sign.
	usesGPG = regexp.MustCompile(`(^|[;&|(]\s*)(gpg2?|pass)\s|\bgit\b.*\s((commit|merge)\s(.*\s)?-S\w*|--gpg-sign|--signed|tag\s(.*\s)?(-\w*s|--sign))\b`)
	// commits matches a git command that makes commits, and connects one that may use ssh.
	commits  = regexp.MustCompile(`\bgit\b.*\s(commit|merge|rebase|cherry-pick|revert|am|pull)\b`)
	connects = regexp.MustCompile(`\bgit\b.*\s(push|pull|fetch|clone)\b|(^|[;&|(]\s*)(ssh|scp|rsync)\s`)
	tags     = regexp.MustCompile(`\bgit\b.*\stag\s`)
)

// MayAskPassphrase reports whether a command line may have gpg-agent ask for a
// passphrase on the user's terminal. A command has no terminal of its own, so
// that happens only where GPG_TTY names one.
func (g Git) MayAskPassphrase(ctx context.Context, command string) bool {
	if g.config.Getenv("GPG_TTY") == "" {
		return false
	}
	if usesGPG.MatchString(command) || connects.MatchString(command) && g.SSHAsksOnOwnTerminal() {
		return true
	}
	repo, err := g.Repo()
	if err != nil {
		return false
	}
	return commits.MatchString(command) && repo.Signs(ctx, "commit") ||
		tags.MatchString(command) && repo.Signs(ctx, "tag") ||
		connects.MatchString(command) && repo.Signs(ctx, "push")
}

// SSHAsksOnOwnTerminal reports whether gpg-agent holds the user's SSH keys. It then asks for their
// passphrases on the user's terminal, and not on that of the command.
func (g Git) SSHAsksOnOwnTerminal() bool {
	return g.config.Getenv("GPG_TTY") != "" && strings.Contains(g.config.Getenv("SSH_AUTH_SOCK"), "gpg-agent")
}
