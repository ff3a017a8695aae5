package confine

import (
	"os"
	"regexp"
	"slices"
	"strings"
)

// CutOff describes the system as a command that is cut off sees it. That is an empty file system, to which
// only these are added: the system's programs and settings, the copy, the caches as layers, and the
// paths named here. The command has a loopback, a /tmp and a home folder of its own, and sees no other process.
type CutOff struct {
	Home string
	// Readable are files and folders that are shown read-only.
	Readable []string
	// Settings are small files that are copied in, without the credentials that they hold.
	Settings []string
	// Private are folders that are not shown even if they lie in one that is.
	Private []string
	// Hidden are files and folders that appear empty.
	Hidden []string
	// SecretVariables name the variables that the command does not get.
	SecretVariables []string
}

// filterEnv removes the secrets, and the addresses of services that the command cannot reach.
func (c *CutOff) filterEnv(env []string) []string {
	services := []string{
		"SSH_AUTH_SOCK", "SSH_AGENT_PID", "GPG_AGENT_INFO", "DOCKER_HOST", "CONTAINER_HOST", "TMUX", "TMUX_PANE", "STY", "DISPLAY", "WAYLAND_DISPLAY",
		"DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY",
	}
	return slices.DeleteFunc(append([]string{}, env...), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(services, strings.ToUpper(name)) || slices.Contains(c.SecretVariables, name)
	})
}

// WithoutCredentials returns the text of a settings file without the lines that set a token or a
// password, and without the user names and passwords in its web addresses.
func WithoutCredentials(settings []byte) []byte {
	line := regexp.MustCompile(`(?im)^[^=\n\[]*(token|passw|secret|extraheader|_auth|api.?key|smtppass|helper)[^=\n]*=(.*\\\r?\n)*.*\n?`)
	userInfo := regexp.MustCompile(`(?i)(https?://)[^/\s"]*@`)
	return userInfo.ReplaceAll(line.ReplaceAll(settings, nil), []byte("$1"))
}

// systemFolders hold the system's programs, libraries and settings.
func systemFolders() []string {
	return []string{
		"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc", "/opt", "/sys", "/snap", "/nix/store", "/nix/var/nix/profiles", "/gnu/store",
		"/run/current-system", "/home/linuxbrew", "/var/lib/dpkg", "/var/lib/alternatives", "/var/cache/fontconfig",
	}
}

// systemSecrets are what root could read in the system's folders, and no build needs.
func systemSecrets() []string {
	return []string{
		"/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/ssh", "/etc/ssl/private", "/etc/pki/tls/private", "/etc/krb5.keytab",
		"/etc/letsencrypt", "/etc/wireguard", "/etc/NetworkManager/system-connections", "/etc/apt/auth.conf", "/etc/apt/auth.conf.d",
		"/etc/kubernetes", "/etc/rancher", "/etc/docker", "/etc/credstore",
	}
}

// BoundSockets returns the paths at which this system's processes have made sockets. A read-only mount
// does not stop a connection to one, so a command that is cut off must have them hidden.
func BoundSockets() (paths []string) {
	table, _ := os.ReadFile("/proc/net/unix")
	for line := range strings.Lines(string(table)) {
		if _, path, found := strings.Cut(strings.TrimSuffix(line, "\n"), " /"); found {
			paths = append(paths, "/"+path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
