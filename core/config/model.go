package config

import (
	"cmp"
	"fmt"
	"log/slog"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// Model says how to reach one language model.
type Model struct {
	Provider string `toml:"provider"`
	Name     string `toml:"name"`
	BaseURL  string `toml:"base_url"`
	// Protocol is Chat or Responses in the file, where it overrides the provider's choice.
	Protocol string `toml:"protocol"`
	APIKey   string `toml:"api_key"`
	// APIKeyEnv names the variable that holds the key.
	APIKeyEnv string `toml:"api_key_env"`
	// KeyStore is InKeyring or InFile if the key is stored there, under the base URL. Config.FetchKey gets it.
	KeyStore string `toml:"key_store"`
	// ContextTokens and OutputTokens are 0 if the user leaves them to the server.
	ContextTokens int `toml:"context_tokens"`
	OutputTokens  int `toml:"output_tokens"`
	// StallSeconds is how long the server may stay silent.
	StallSeconds float64 `toml:"stall_seconds"`
	// Extra holds fields that are added to every request as they are.
	Extra map[string]any `toml:"extra"`

	// Server is the entry of Providers whose quirks apply.
	Server Provider `toml:"-"`
	// KeySource says where APIKey came from, for messages.
	KeySource string `toml:"-"`
	// ReplyBytes is limits.patch_bytes, which bounds one reply too.
	ReplyBytes int64 `toml:"-"`
	// Log is the debug log, or nil.
	Log *slog.Logger `toml:"-"`
}

// Agent bounds the work of Kazma's own agent.
type Agent struct {
	// Default names the hosted agent that answers unless another agent or a model is chosen.
	Default string `toml:"default"`
	// Mode is the mode in which a conversation starts.
	Mode Mode `toml:"mode"`
	// Steps is the most model replies in one turn.
	Steps int `toml:"steps"`
	// Workers is the most swarm workers that run at once.
	Workers int `toml:"workers"`
	// Retries is how often a request is sent again after a transient failure.
	Retries int `toml:"retries"`
}

func defaultAgent() Agent { return Agent{Mode: ModeAsk, Steps: 100, Workers: 4, Retries: 5} }

// NoModelError reports that no model is configured, and says how to set one.
type NoModelError struct {
	// Path is the config file.
	Path string
}

func (e *NoModelError) Error() string {
	return `no model is set. Press F6 in the screen to set one up. Or set one of these, or the [model] table in ` + e.Path + `:
  Anthropic:     KAZMA_PROVIDER=anthropic KAZMA_MODEL=<name> ANTHROPIC_API_KEY=<key>
  OpenAI:        KAZMA_PROVIDER=openai KAZMA_MODEL=<name> OPENAI_API_KEY=<key>
  Local server:  KAZMA_MODEL=<name> KAZMA_BASE_URL=http://localhost:11434/v1
Any other Chat Completions server takes KAZMA_BASE_URL and KAZMA_API_KEY. The /ide commands need no model`
}

// ChooseModel returns a model with every default filled in. Choice is the name of a [models.NAME]
// table, or of another model on the default server. If it is "", the result is the default model: the
// [model] table with the environment's overrides.
func (c Config) ChooseModel(choice string) (Model, error) {
	if named, ok := c.Models[choice]; ok {
		named.Name = cmp.Or(named.Name, choice)
		return c.withKey(c.withServer(named), "models."+choice)
	}
	file := c.latest().Model
	m := file
	m.Provider = cmp.Or(strings.ToLower(c.Getenv("KAZMA_PROVIDER")), m.Provider)
	m.BaseURL = cmp.Or(c.Getenv("KAZMA_BASE_URL"), m.BaseURL)
	m.Name = cmp.Or(c.Getenv("KAZMA_MODEL"), m.Name, choice)
	if m.Name == "" {
		return m, &NoModelError{Path: c.Path()}
	}
	server := c.withServer(m) // the default model's name can decide the provider
	m.Provider = server.Provider
	m.Name = cmp.Or(choice, m.Name)
	m = c.withServer(m)
	// If the file names a server in any way, the file's key is meant for that server and is sent to no other.
	if file.Provider+file.Name+file.BaseURL != "" && c.withServer(file).BaseURL != m.BaseURL {
		m.APIKey = ""
		m.APIKeyEnv = ""
		m.KeyStore = ""
	}
	if c.Getenv("KAZMA_API_KEY") != "" {
		m.APIKey = ""
		m.APIKeyEnv = "KAZMA_API_KEY"
		m.KeyStore = ""
	}
	return c.withKey(m, "model")
}

// CompleteModel fills in the defaults and the key of settings that are not in the file, as ChooseModel
// does for those that are.
func (c Config) CompleteModel(m Model) (Model, error) {
	given := m.APIKey != ""
	m, err := c.withKey(c.withServer(m), "model")
	if given {
		m.KeySource = "what you entered"
	}
	return m, err
}

// withServer fills in the provider, the base URL, the protocol and the time limit. The model's name must be final.
func (c Config) withServer(m Model) Model {
	if m.Provider == "" {
		m.Provider = OpenAI
		if m.Host() == "api.anthropic.com" || m.BaseURL == "" && strings.HasPrefix(m.Name, "claude") {
			m.Provider = Anthropic
		}
	}
	m.Server, _ = providerNamed(m.Provider) // withKey reports an unknown name
	m.BaseURL = strings.TrimRight(cmp.Or(m.BaseURL, c.vendorURL(m), m.Server.BaseURL), "/")
	if m.Provider == OpenAI || m.Provider == Anthropic || m.Provider == Compatible { // these name only a protocol
		var known bool
		m.Server, known = providerAt(m.Host())
		if !known {
			m.Server, _ = providerNamed(Compatible)
		}
	}
	if strings.HasSuffix(m.BaseURL, "//"+m.Host()) {
		m.BaseURL += m.Server.Path
	}
	switch {
	case m.Provider == Anthropic:
		m.Protocol = Messages
	case m.Protocol != "":
	case MatchesAny(m.Server.ResponsesFor, m.Name):
		m.Protocol = Responses
	default:
		m.Protocol = Chat
	}
	m.StallSeconds = cmp.Or(m.StallSeconds, 180)
	m.Log = c.Log
	m.ReplyBytes = cmp.Or(c.Limits.PatchBytes, defaultLimits().PatchBytes)
	return m
}

// vendorURL returns OPENAI_BASE_URL or ANTHROPIC_BASE_URL. The vendor's key may be sent to that server.
func (c Config) vendorURL(m Model) string {
	if m.Provider != OpenAI && m.Provider != Anthropic {
		return ""
	}
	return strings.TrimRight(c.Getenv(strings.ToUpper(m.Provider)+"_BASE_URL"), "/")
}

// withKey validates the provider and the base URL, and finds the API key. Table names the model's settings in errors.
func (c Config) withKey(m Model, table string) (Model, error) {
	if _, known := providerNamed(m.Provider); !known {
		return m, fmt.Errorf("KAZMA_PROVIDER is %q; set it to one of %s", m.Provider, providerNames())
	}
	if m.BaseURL == "" {
		return m, fmt.Errorf("the provider %s has no default address; set KAZMA_BASE_URL or %s.base_url", m.Provider, table)
	}
	address, err := url.Parse(m.BaseURL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return m, fmt.Errorf("the model's base URL %q is not an HTTP address; set KAZMA_BASE_URL or %s.base_url to one such as http://localhost:11434/v1", m.BaseURL, table)
	}
	if m.APIKey != "" {
		m.KeySource = table + ".api_key in config.toml"
		return m, nil
	}
	if m.KeyStore != "" {
		m.KeySource = c.describeKeyStore(m.KeyStore)
		return m, nil
	}
	// A vendor's variable is read only for that vendor's server.
	variable := m.APIKeyEnv
	if variable == "" && address.Scheme == "https" {
		vendor, _ := providerAt(m.Host())
		variable = vendor.KeyVariable
	}
	needed := variable != ""
	if !needed && m.BaseURL == c.vendorURL(m) {
		variable = strings.ToUpper(m.Provider) + "_API_KEY"
	}
	if variable != "" {
		m.APIKey = strings.TrimSpace(c.Getenv(variable))
		m.KeySource = variable
	}
	if needed && m.APIKey == "" {
		return m, fmt.Errorf("%s needs a key for %s; set %s, or %s.api_key in %s", m.Host(), m.Name, variable, table, c.Path())
	}
	return m, nil
}

// CommandEnv returns the environment without the variables that an api_key_env setting names. These
// can have any name, so shell.WithoutKeys would not recognise them.
func (c Config) CommandEnv() []string {
	models := append(slices.Collect(maps.Values(c.Models)), c.Model)
	return slices.DeleteFunc(slices.Clone(c.Env), func(pair string) bool {
		return slices.ContainsFunc(models, func(m Model) bool { return m.APIKeyEnv != "" && strings.HasPrefix(pair, m.APIKeyEnv+"=") })
	})
}

// Host returns the server's name and port.
func (m Model) Host() string {
	address, err := url.Parse(m.BaseURL)
	if err != nil {
		return m.BaseURL
	}
	return address.Host
}

// checkModels does the work of check for the tables of the models and the agent.
func (c *Config) checkModels() (key, problem string) {
	tables := map[string]Model{"model": c.Model}
	for name, m := range c.Models {
		tables["models."+name] = m
	}
	for _, table := range slices.Sorted(maps.Keys(tables)) {
		m := tables[table]
		switch _, known := providerNamed(m.Provider); {
		case m.Provider != "" && !known:
			return table + ".provider", fmt.Sprintf("is %q; choose one of %s", m.Provider, providerNames())
		case m.Protocol != "" && m.Protocol != Chat && m.Protocol != Responses:
			return table + ".protocol", fmt.Sprintf("is %q; choose chat or responses, or set provider to anthropic for its Messages", m.Protocol)
		case m.KeyStore != "" && m.KeyStore != InKeyring && m.KeyStore != InFile:
			return table + ".key_store", fmt.Sprintf("is %q; choose keyring or file", m.KeyStore)
		case m.ContextTokens < 0:
			return table + ".context_tokens", "must be above zero"
		case m.OutputTokens < 0:
			return table + ".output_tokens", "must be above zero"
		case m.StallSeconds < 0:
			return table + ".stall_seconds", "must be above zero"
		}
	}
	switch _, known := c.AllAgents()[c.Agent.Default]; {
	case c.Agent.Default != "" && !known:
		return "agent.default", fmt.Sprintf("is %q; choose one of %s", c.Agent.Default, strings.Join(slices.Sorted(maps.Keys(c.AllAgents())), ", "))
	case !slices.Contains(Modes(), c.Agent.Mode):
		return "agent.mode", fmt.Sprintf("is %q; choose ask, plan, edits or sandbox", c.Agent.Mode)
	case c.Agent.Steps <= 0:
		return "agent.steps", "must be above zero"
	case c.Agent.Workers <= 0:
		return "agent.workers", "must be above zero"
	case c.Agent.Retries < 0:
		return "agent.retries", "must not be below zero"
	}
	return "", ""
}
