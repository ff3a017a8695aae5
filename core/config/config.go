// Package config reads Kazma's settings from the environment and from the
// user's config.toml. It never looks inside a workspace: a cloned repository
// must not be able to loosen a policy or name a program to run.
package config

import (
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"

	"kazma/gitread"
)

// Host is what the operating system tells a process about its user.
type Host struct {
	Env        []string
	Home       string
	ConfigHome string
	DataHome   string
	// Umask holds the permissions that new files do not get.
	Umask fs.FileMode
	// Log is the debug log, and LogPath its file. Log is nil unless package debuglog has turned it on.
	Log     *slog.Logger
	LogPath string
}

// ThisHost describes the running process.
func ThisHost() Host {
	return Host{Env: os.Environ(), Home: xdg.Home, ConfigHome: xdg.ConfigHome, DataHome: xdg.DataHome, Umask: umask()}
}

// Getenv returns the value of a variable; the last assignment wins.
func (h Host) Getenv(name string) string { return gitread.Getenv(h.Env, name) }

// Config holds every setting. The environment overrides the file.
type Config struct {
	Host `toml:"-"`

	// Dir holds config.toml, and DataDir everything that Kazma stores.
	Dir     string `toml:"-"`
	DataDir string `toml:"-"`
	// Workspace is KAZMA_WORKSPACE.
	Workspace string `toml:"-"`

	Security Security `toml:"security"`
	Index    Switch   `toml:"index"`
	LSP      LSP      `toml:"lsp"`
	Commands Commands `toml:"commands"`
	Sandbox  Sandbox  `toml:"sandbox"`
	Limits   Limits   `toml:"limits"`
	Screen   Screen   `toml:"screen"`
	Agent    Agent    `toml:"agent"`
	// Model and Models are as the file has them; ChooseModel applies the environment.
	Model  Model            `toml:"model"`
	Models map[string]Model `toml:"models"`
	// Agents are as the file has them; AllAgents adds the built-in entries.
	Agents map[string]External `toml:"agents"`
	MCP    MCP                 `toml:"mcp"`
	// Keys rebinds actions of the screen: action name to keys.
	Keys map[string][]string `toml:"keys"`

	// saved is shared by all copies of the settings, so that each sees what Save has stored.
	saved *saved
}

// Switch is a feature that can only be on or off.
type Switch struct {
	Enabled bool `toml:"enabled"`
}

// Security says where a workspace may be, and which files are secret.
type Security struct {
	WorkspaceRoots []string `toml:"workspace_roots"`
	Production     bool     `toml:"production"`
	// SecretFiles are patterns for the last parts of a path. One that starts with "!" makes an exception.
	SecretFiles []string `toml:"secret_files"`
	// EnvRoots is KAZMA_WORKSPACE_ROOT, which WorkspaceRoots can only narrow.
	EnvRoots []string `toml:"-"`
}

func defaultSecretFiles() []string {
	return []string{
		".env", ".env.*", ".env-*", "*.env", ".envrc", ".dev.vars",
		"id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "id_*_sk", "*.pem", "*.key", "*.p12", "*.pfx", "*.ppk", "*.jks", "*.keystore",
		".npmrc", ".netrc", "_netrc", ".pypirc", ".pgpass", ".git-credentials", ".aws/credentials",
		"!*.example", "!*.sample", "!*.template", "!*.dist",
	}
}

// Commands says how an agent's commands run.
type Commands struct {
	Docker      bool   `toml:"docker"`
	DockerImage string `toml:"docker_image"`
	HostShell   bool   `toml:"host_shell"`
}

// Sandbox says how sandboxes are made.
type Sandbox struct {
	// Namespaces says to use Linux's namespaces where the system allows them.
	Namespaces bool `toml:"namespaces"`
}

// Screen holds the settings of the terminal screen.
type Screen struct {
	Theme  string `toml:"theme"`
	Notify string `toml:"notify"`
	Mouse  bool   `toml:"mouse"`
}

// Path returns where the config file is, or would be.
func (c Config) Path() string { return filepath.Join(c.Dir, "config.toml") }

// ScreensFolder returns the folder, in a data folder, that has a file for each open screen. It exists
// only while there is one, so the hook of a connected agent can test for it without starting Kazma.
func ScreensFolder(dataDir string) string { return filepath.Join(dataDir, "screens") }

// Load reads the settings of host. A missing file is the same as an empty one.
func Load(host Host) (Config, error) {
	c := defaults(host)
	if err := c.readFile(); err != nil {
		return *c, err
	}
	c.loadKeyFile()
	err := c.readEnv()
	return *c, err
}

func defaults(host Host) *Config {
	return &Config{
		Host:     host,
		Dir:      filepath.Join(host.ConfigHome, "kazma"),
		DataDir:  filepath.Join(host.DataHome, "kazma"),
		Security: Security{SecretFiles: defaultSecretFiles()},
		Index:    Switch{Enabled: true},
		LSP:      LSP{Enabled: true, TimeoutSeconds: 15},
		Commands: Commands{DockerImage: "python:3-slim"},
		Sandbox:  Sandbox{Namespaces: true},
		Limits:   defaultLimits(),
		Agent:    defaultAgent(),
		saved:    &saved{},
		Screen:   Screen{Theme: "auto", Notify: "bell", Mouse: true},
	}
}

// ExpandHome replaces a leading "~" with the user's home folder.
func (h Host) ExpandHome(path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return filepath.Join(h.Home, path[1:])
	}
	return path
}
