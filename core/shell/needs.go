package shell

import (
	"net/url"
	"path"
	"slices"
	"strings"
)

// Need says what a program with its arguments needs beyond the files of a project, in words that follow "needs".
// It knows the common package managers and network clients. For any other command it returns "".
func Need(words []string) string {
	words = withoutLaunchers(words)
	if len(words) == 0 || slices.ContainsFunc(words[1:], func(word string) bool { return oneOf(word, "--offline --no-index --help --version") }) {
		return ""
	}
	program := strings.TrimRight(path.Base(words[0]), "0123456789.")
	verbs := verbsOf(words[1:])
	switch {
	case installsPackages(program, verbs):
		return "the network, to install packages"
	case program == "git" && oneOf(verbs[0], "fetch pull push clone ls-remote"):
		return "the network, to reach a git remote"
	case oneOf(program, "docker docker-compose podman"):
		return "the socket of the container engine"
	case oneOf(program, "ssh scp sftp gh glab aws gcloud az kubectl"):
		return "the network and your credentials, for " + program
	case oneOf(program, "curl wget") && remoteHost(words) != "":
		return "the network, to reach " + remoteHost(words)
	}
	return ""
}

// withoutLaunchers drops the words that only start the real program, such as "timeout 60" or "python -m".
func withoutLaunchers(words []string) []string {
	for len(words) > 0 {
		first := words[0]
		switch {
		case len(words) > 2 && strings.HasPrefix(path.Base(first), "python") && words[1] == "-m":
			words = words[2:]
		case oneOf(first, wrappers) || strings.HasPrefix(first, "-") || strings.Contains(first, "=") || strings.Trim(first, "0123456789.smh") == "" && first != "sh" && first != "ssh":
			words = words[1:]
		default:
			return words
		}
	}
	return nil
}

// verbsOf returns the first two arguments that are not options or their values. A missing one is "".
func verbsOf(args []string) (verbs [2]string) {
	found := 0
	for i := 0; i < len(args) && found < len(verbs); i++ {
		switch {
		case oneOf(args[i], "-C -c -F --filter --prefix --dir --cwd --directory --project --workspace"):
			i++
		case !strings.HasPrefix(args[i], "-"):
			verbs[found] = args[i]
			found++
		}
	}
	return verbs
}

func installsPackages(program string, verbs [2]string) bool {
	switch program {
	case "npm", "pnpm", "bun":
		return oneOf(verbs[0], "install i ci add update upgrade up dlx create")
	case "yarn":
		return verbs[0] == "" || oneOf(verbs[0], "install add up upgrade dlx create")
	case "pip", "pipx":
		return oneOf(verbs[0], "install download")
	case "uv":
		return oneOf(verbs[0], "add sync lock") || oneOf(verbs[0], "pip tool python") && oneOf(verbs[1], "install sync compile")
	case "poetry", "pipenv", "pdm", "conda", "mamba", "micromamba", "composer", "bundle", "gem", "brew":
		return oneOf(verbs[0], "install add update lock sync require create")
	case "go":
		return verbs[0] == "get" || verbs[0] == "mod" && oneOf(verbs[1], "download tidy") || oneOf(verbs[0], "install run") && strings.Contains(verbs[1], "@")
	case "cargo":
		return oneOf(verbs[0], "add fetch install update")
	case "dotnet":
		return oneOf(verbs[0], "restore add")
	}
	return false
}

// remoteHost returns the first host among some arguments that is not the loopback, or "".
func remoteHost(args []string) string {
	for _, arg := range args {
		address, err := url.Parse(arg)
		if err == nil && address.Hostname() != "" && !oneOf(address.Hostname(), "localhost ::1 0.0.0.0") && !strings.HasPrefix(address.Hostname(), "127.") {
			return address.Hostname()
		}
	}
	return ""
}
