package connect

import (
	"runtime"
	"strings"

	"kazma/core/config"
)

// FailureMessage is what a model is told when the hook of an edit cannot run or is killed.
const FailureMessage = "The Kazma hook failed, so this edit was not made. Do not make it another way. Ask the user to run: kazma doctor"

// hookCommand returns the shell command of an agent's hooks. While no screen is open it starts no Kazma,
// which keeps the agent as quick as it was. Every agent takes exit status 2 as a refusal. So a hook that
// guards an edit ends with that status whatever goes wrong, and no other hook ever does.
func (s Setup) hookCommand(agent string, guards bool) string {
	if runtime.GOOS == "windows" {
		return s.powerShellCommand(agent, guards)
	}
	// This is valid in sh, bash, zsh and fish. The input is read, since an agent reports a closed pipe as a failure.
	command := "test -e " + quoteForShell(config.ScreensFolder(s.Config.DataDir)) + " || exec cat >/dev/null; " +
		quoteForShell(s.Program) + hookArguments(agent) + quoteForShell(s.Config.DataDir)
	if guards {
		return command + " && exit 0; echo " + quoteForShell(FailureMessage) + " >&2; exit 2"
	}
	return command + " || exit 1"
}

func (s Setup) powerShellCommand(agent string, guards bool) string {
	quote := func(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }
	command := "if (-not (Test-Path -LiteralPath " + quote(config.ScreensFolder(s.Config.DataDir)) + ")) { exit 0 }; " +
		"& " + quote(s.Program) + hookArguments(agent) + quote(s.Config.DataDir) + "; if ($LASTEXITCODE -eq 0) { exit 0 }; "
	if guards {
		return command + "[Console]::Error.WriteLine(" + quote(FailureMessage) + "); exit 2"
	}
	return command + "exit 1"
}

// hookArguments is the part of a command by which Kazma knows its own hooks.
func hookArguments(agent string) string { return " hook " + agent + " --data " }

func quoteForShell(text string) string {
	plain := func(r rune) bool {
		return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || strings.ContainsRune("/._-", r)
	}
	if strings.TrimFunc(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
