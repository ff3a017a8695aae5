package shell

import (
	"os"
	"runtime"
	"slices"
	"strings"

	"kazma/gitread"
)

// isSecret reports whether a variable holds a model's key or one of Kazma's
// own. A project's other credentials stay, since its commands need them.
func isSecret(name string) bool {
	name = strings.ToUpper(name)
	words := strings.Split(name, "_")
	credential := slices.ContainsFunc(words, func(w string) bool { return oneOf(w, "KEY APIKEY TOKEN SECRET PASSWORD HEADERS") })
	return credential && oneOf(words[0], "KAZMA OPENAI ANTHROPIC CLAUDE CODEX GEMINI OPENROUTER MISTRAL GROQ DEEPSEEK XAI "+
		"TOGETHER FIREWORKS COHERE PERPLEXITY CEREBRAS MOONSHOT DASHSCOPE OLLAMA OPENCODE") ||
		oneOf(name, "KAZMA_BASE_URL GOOGLE_API_KEY GOOGLE_GENERATIVE_AI_API_KEY AZURE_OPENAI_API_KEY AZURE_OPENAI_AD_TOKEN AWS_BEARER_TOKEN_BEDROCK")
}

// commandEnv returns the environment that a command gets.
func commandEnv(spec Spec, tmp string) []string {
	if spec.PlainEnv {
		return spec.Env
	}
	// No person is there to use a pager, type a password or close an editor.
	set := []string{"PWD=" + spec.Dir, "TMPDIR=" + tmp, "TMP=" + tmp, "TEMP=" + tmp, "PAGER=cat", "PYTHONUNBUFFERED=1"}
	if !spec.PlainGit {
		set = append(set, "GIT_PAGER=cat", "GIT_TERMINAL_PROMPT=0", "GIT_EDITOR=true")
	}
	kept := slices.DeleteFunc(WithoutKeys(spec.Env), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		// The shell's start-up variables could make it run something other than the parsed command.
		return gitread.Getenv(set, name) != "" || oneOf(name, "BASH_ENV CDPATH OLDPWD SHELLOPTS BASHOPTS GOTMPDIR") || strings.HasPrefix(name, "BASH_FUNC_")
	})
	return append(kept, set...)
}

// WithoutKeys returns env without model keys and Kazma's own secrets. It also removes any other
// variable that has the same value as one of them.
func WithoutKeys(env []string) []string {
	var keys []string
	for _, entry := range env {
		const shortestKey = 16 // placeholders such as "none" are shorter
		if name, value, _ := strings.Cut(entry, "="); isSecret(name) && len(value) >= shortestKey && name != "KAZMA_BASE_URL" {
			keys = append(keys, value)
		}
	}
	return slices.DeleteFunc(append([]string{}, env...), func(entry string) bool {
		name, value, _ := strings.Cut(entry, "=")
		return isSecret(name) || slices.Contains(keys, value)
	})
}

func isProgram(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && (info.Mode()&0o111 != 0 || runtime.GOOS == "windows")
}
