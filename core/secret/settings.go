package secret

import (
	"maps"
	"slices"
	"strings"

	"kazma/core/config"
)

// settingsValues returns the secrets in the environment and in Kazma's own settings.
func settingsValues(settings config.Config) []value {
	var found []value
	for _, entry := range settings.Env {
		name, text, _ := strings.Cut(entry, "=")
		found = append(found, valuesOf(name, text, false)...)
	}
	addTable := func(table map[string]string) {
		for _, name := range slices.Sorted(maps.Keys(table)) {
			found = append(found, valuesOf(name, table[name], true)...)
		}
	}
	addModel := func(m config.Model) {
		addTable(map[string]string{"api_key": m.APIKey, "base_url": m.BaseURL})
		if m.APIKeyEnv != "" {
			addTable(map[string]string{"api_key": settings.Getenv(m.APIKeyEnv)})
		}
	}
	addModel(settings.Model)
	for _, name := range slices.Sorted(maps.Keys(settings.Models)) {
		addModel(settings.Models[name])
	}
	for _, name := range slices.Sorted(maps.Keys(settings.Agents)) {
		addTable(settings.Agents[name].Env)
	}
	for _, name := range slices.Sorted(maps.Keys(settings.MCP.Servers)) {
		server := settings.MCP.Servers[name]
		addTable(server.Env)
		addTable(server.Headers)
		addTable(map[string]string{"url": server.URL})
	}
	return found
}

// storedKeyValues returns the model keys from the keyring and the key file. More can appear while Kazma runs.
func storedKeyValues(settings config.Config) (found []value) {
	for _, key := range settings.StoredKeys() {
		found = append(found, valuesOf("api_key", key, true)...)
	}
	return found
}

// Variables returns the names of the environment's variables that hold a secret.
func Variables(env []string) (names []string) {
	for _, entry := range env {
		name, text, _ := strings.Cut(entry, "=")
		if len(valuesOf(name, text, false)) > 0 {
			names = append(names, name)
		}
	}
	return names
}
