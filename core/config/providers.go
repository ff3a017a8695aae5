package config

import (
	"path"
	"slices"
	"strings"
)

// The values of Model.Provider that code refers to. Providers lists them all.
const (
	// OpenAI also stands for any Chat Completions server, if the base URL is not OpenAI's.
	OpenAI = "openai"
	// Anthropic also stands for any other server with Anthropic's protocol.
	Anthropic = "anthropic"
	// Compatible is a Chat Completions server that has no entry of its own.
	Compatible = "compatible"
)

// The values of Model.Protocol.
const (
	Chat      = "chat"
	Responses = "responses"
	Messages  = "messages"
)

// Provider is a kind of model server.
type Provider struct {
	// Name is the value of the provider setting, and Label is the name that people know.
	Name, Label string
	// BaseURL is the default address. It is "" if the user must give one.
	BaseURL string
	// KeyVariable is the vendor's environment variable. It is read only for the vendor's own hosts.
	KeyVariable string
	NeedsKey    bool
	Quirks
}

// Quirks says how a server differs from a plain Chat Completions server.
type Quirks struct {
	// Hosts holds patterns for the hosts that are known to be this kind of server.
	Hosts []string
	// Mark identifies the server on any other host. It is the owned_by of its models, or the
	// system_fingerprint of its replies. Such a server is run by the user, who may restart it with another context size.
	Mark string
	// Path is added to a base URL that has none.
	Path string

	// ResponsesFor holds patterns for the models that are asked through the Responses API.
	ResponsesFor []string
	// OutputField is the server's name for max_tokens, if it has another.
	OutputField string
	// Fields are added to every request.
	Fields map[string]any
	// NoStreamOptions is set if the server refuses stream_options, and counts tokens without being asked.
	NoStreamOptions bool
	// CacheKey is set if the server takes prompt_cache_key.
	CacheKey bool
	// CacheMarksFor holds patterns for the models that are cached only up to a cache_control mark.
	CacheMarksFor []string
	// ReasoningField must be in every assistant message, even in one that another model wrote.
	ReasoningField string
	// StandInSignature is accepted as the thought signature of a call that another model made.
	StandInSignature string
	// NoUserAfterResult is set if a user message may not follow a tool's result directly.
	NoUserAfterResult bool

	// SizePath gives the model's context and output sizes. It is relative to the base URL, and {name} is the model's name.
	SizePath string
	// SizeKeyHeader carries the key to SizePath, if that takes no bearer token.
	SizeKeyHeader string
	// Truncates is set if the server drops part of a request that is too long, and reports no error.
	Truncates bool
	// LargerContext tells the user how to give the model a larger context.
	LargerContext string
}

// Providers lists the kinds of server that Kazma knows, with all that it knows about each.
func Providers() []Provider {
	reasoningModels := []string{"gpt-[5-9]*", "gpt-[a-z]*", "o[1-9]*", "*codex*"}
	return []Provider{{
		Name: Anthropic, Label: "Anthropic", BaseURL: "https://api.anthropic.com", KeyVariable: "ANTHROPIC_API_KEY", NeedsKey: true,
		Quirks: Quirks{Hosts: []string{"api.anthropic.com"}, SizePath: "models/{name}"},
	}, {
		Name: OpenAI, Label: "OpenAI", BaseURL: "https://api.openai.com/v1", KeyVariable: "OPENAI_API_KEY", NeedsKey: true,
		Quirks: Quirks{Hosts: []string{"api.openai.com", "*.api.openai.com"}, ResponsesFor: reasoningModels, OutputField: "max_completion_tokens", CacheKey: true},
	}, {
		Name: "gemini", Label: "Google Gemini", BaseURL: "https://generativelanguage.googleapis.com/v1beta/openai", KeyVariable: "GEMINI_API_KEY", NeedsKey: true,
		Quirks: Quirks{
			Hosts: []string{"generativelanguage.googleapis.com"}, Path: "/v1beta/openai",
			StandInSignature: "skip_thought_signature_validator", SizePath: "../models/{name}", SizeKeyHeader: "X-Goog-Api-Key",
		},
	}, {
		Name: "openrouter", Label: "OpenRouter", BaseURL: "https://openrouter.ai/api/v1", KeyVariable: "OPENROUTER_API_KEY", NeedsKey: true,
		Quirks: Quirks{
			Hosts: []string{"openrouter.ai"}, Path: "/api/v1", OutputField: "max_completion_tokens",
			CacheKey: true, CacheMarksFor: []string{"*anthropic/*", "qwen/*"}, SizePath: "models",
			// This plugin would cut the middle out of a request that is too long.
			Fields: map[string]any{"plugins": []map[string]any{{"id": "context-compression", "enabled": false}}},
		},
	}, {
		Name: "azure", Label: "Azure OpenAI", KeyVariable: "AZURE_OPENAI_API_KEY", NeedsKey: true,
		Quirks: Quirks{
			Hosts: []string{"*.openai.azure.com", "*.services.ai.azure.com", "*.cognitiveservices.azure.com"}, Path: "/openai/v1",
			ResponsesFor: reasoningModels, OutputField: "max_completion_tokens", CacheKey: true,
		},
	}, {
		Name: "deepseek", Label: "DeepSeek", BaseURL: "https://api.deepseek.com", KeyVariable: "DEEPSEEK_API_KEY", NeedsKey: true,
		Quirks: Quirks{Hosts: []string{"api.deepseek.com"}, ReasoningField: "reasoning_content", SizePath: "models"},
	}, {
		Name: "mistral", Label: "Mistral", BaseURL: "https://api.mistral.ai/v1", KeyVariable: "MISTRAL_API_KEY", NeedsKey: true,
		Quirks: Quirks{Hosts: []string{"api.mistral.ai"}, Path: "/v1", NoStreamOptions: true, CacheKey: true, NoUserAfterResult: true, SizePath: "models/{name}"},
	}, {
		Name: "groq", Label: "Groq", BaseURL: "https://api.groq.com/openai/v1", KeyVariable: "GROQ_API_KEY", NeedsKey: true,
		Quirks: Quirks{Hosts: []string{"api.groq.com"}, Path: "/openai/v1", OutputField: "max_completion_tokens", SizePath: "models"},
	}, {
		Name: "ollama", Label: "Ollama", BaseURL: "http://localhost:11434/v1",
		Quirks: Quirks{
			Hosts: []string{"*:11434"}, Mark: "fp_ollama", Path: "/v1", SizePath: "../api/ps", Truncates: true,
			LargerContext: "restart Ollama with OLLAMA_CONTEXT_LENGTH=32768 or more",
		},
	}, {
		Name: "llamacpp", Label: "llama.cpp", BaseURL: "http://localhost:8080/v1",
		Quirks: Quirks{
			Mark: "llamacpp", Path: "/v1", SizePath: "../props?model={name}", LargerContext: "restart llama-server with a larger --ctx-size",
			// Without progress reports, a long prompt on a slow machine looks like a stall.
			Fields: map[string]any{"return_progress": true},
		},
	}, {
		Name: "vllm", Label: "vLLM", BaseURL: "http://localhost:8000/v1",
		Quirks: Quirks{Mark: "vllm", Path: "/v1", SizePath: "models", LargerContext: "restart vLLM with a larger --max-model-len"},
	}, {
		Name: Compatible, Label: "Another Chat Completions server",
		Quirks: Quirks{CacheMarksFor: []string{"*anthropic/*"}, SizePath: "models"},
	}}
}

// FindProvider returns the first provider that matches.
func FindProvider(matches func(Provider) bool) (Provider, bool) {
	for _, provider := range Providers() {
		if matches(provider) {
			return provider, true
		}
	}
	return Provider{}, false
}

func providerNamed(name string) (Provider, bool) {
	return FindProvider(func(p Provider) bool { return p.Name == name })
}

func providerAt(host string) (Provider, bool) {
	return FindProvider(func(p Provider) bool { return MatchesAny(p.Hosts, host) })
}

// MatchesAny reports whether a host or a model's name matches one of the patterns of a Quirks field.
func MatchesAny(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matched, _ := path.Match(pattern, strings.ToLower(name)) // the patterns are constants
		return matched
	})
}

// providerNames lists the values of the provider setting, for an error.
func providerNames() string {
	var names []string
	for _, provider := range Providers() {
		names = append(names, provider.Name)
	}
	return strings.Join(names, ", ")
}
