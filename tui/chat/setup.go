package chat

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"kazma/core/agent"
	"kazma/core/config"
	"kazma/tui/internal/pane"
)

// Setting up a model is a chain of dialogs: the provider, its address, its key, the model, and a test call.

const setupTitle = "Set up a model"

func (m *Model) needsSetup() bool { return errors.As(m.modelErr, new(*config.NoModelError)) }

// OfferSetup starts the set-up if no model is set, unless the user is already using the chat without one.
func (m *Model) OfferSetup() {
	if m.needsSetup() && m.input.Text == "" && len(m.transcript.entries) == 0 {
		m.setUp()
	}
}

func (m *Model) setUp() {
	m.setup.Stop()
	m.Await(func(context.Context) func() {
		var items []pane.Item
		for _, external := range m.options.Agent.Externals {
			if external.Installed() {
				items = append(items, pane.Item{Label: external.Name, Detail: "an installed agent, with its own login", Do: func() { m.saveAgent(external.Name) }})
			}
		}
		for _, provider := range config.Providers() {
			s := &modelSetup{Model: m, provider: provider, settings: config.Model{Provider: provider.Name}}
			items = append(items, pane.Item{Label: provider.Label, Detail: s.needs(), Do: s.start})
		}
		return func() {
			m.PickOrType(setupTitle, "Who should answer? Or type /ide for commands that need nobody", items, m.Update)
		}
	})
}

func (m *Model) saveAgent(name string) {
	m.Try(func(context.Context) error { return m.Workspace.Config().SaveAgent(name) }, func() { m.useSaved(name + " answers from now on") })
}

// useSaved goes over to the default that has just been saved.
func (m *Model) useSaved(notice string) {
	if !m.isOpen() {
		m.deferUntilOpen(func() { m.useSaved(notice) })
		return
	}
	m.session.UseSaved()
	m.choice, m.modelErr = m.session.Using()
	for _, name := range []string{"KAZMA_MODEL", "KAZMA_PROVIDER", "KAZMA_BASE_URL", "KAZMA_API_KEY"} {
		if m.Workspace.Config().Getenv(name) != "" && m.choice.Agent == "" {
			m.ShowError("That is saved, but the variable %s overrides it; unset that, and start Kazma again", name)
			return
		}
	}
	m.Notify("%s", notice)
}

// modelSetup is the set-up of one provider, with the answers so far.
type modelSetup struct {
	*Model
	provider config.Provider
	settings config.Model
}

func (s *modelSetup) hasKeyVariable() bool {
	return s.provider.KeyVariable != "" && s.Workspace.Config().Getenv(s.provider.KeyVariable) != ""
}

// needs says what the provider will ask for.
func (s *modelSetup) needs() string {
	switch {
	case s.hasKeyVariable():
		return "uses " + s.provider.KeyVariable
	case s.provider.NeedsKey:
		return "needs an API key"
	}
	return "needs its address"
}

func (s *modelSetup) start() {
	if s.provider.NeedsKey && s.provider.BaseURL != "" {
		s.afterAddress()
	} else {
		s.askAddress()
	}
}

func (s *modelSetup) askAddress() {
	s.PromptSelected(s.provider.Label, "The server's address, such as http://localhost:8080/v1", cmp.Or(s.settings.BaseURL, s.provider.BaseURL), func(address string) {
		s.settings.BaseURL = strings.TrimSpace(address)
		s.settings.APIKey = "" // a key goes only to the server that it was given for
		s.afterAddress()
	})
}

func (s *modelSetup) afterAddress() {
	if s.provider.NeedsKey && !s.hasKeyVariable() {
		s.askKey()
	} else {
		s.listModels()
	}
}

func (s *modelSetup) askKey() {
	s.PromptSecret(s.provider.Label, "Paste your API key. It is stored in the system's keyring, or else in a file that only you can read.", func(key string) {
		s.settings.APIKey = strings.TrimSpace(key)
		s.listModels()
	})
}

func (s *modelSetup) listModels() {
	settings := s.settings
	s.wait("Asking "+s.provider.Label+" for its models…", func(ctx context.Context) func() {
		names, err := agent.ListModels(ctx, s.Workspace.Config(), settings)
		if err != nil {
			return func() { s.failed(err, s.listModels) }
		}
		return func() { s.pickModel(names) }
	})
}

func (s *modelSetup) pickModel(names []string) {
	item := func(label, name string) pane.Item {
		return pane.Item{Label: label, Do: func() {
			s.settings.Name = name
			s.tryModel()
		}}
	}
	var items []pane.Item
	for _, name := range names {
		items = append(items, item(name, name))
	}
	s.Pick(s.provider.Label, "A model from the list, or the name of any other", items, func(name string) pane.Item { return item("Use "+name, name) })
}

func (s *modelSetup) tryModel() {
	settings := s.settings
	s.wait("Making a test call to "+settings.Name+"…", func(ctx context.Context) func() {
		trial, err := agent.TryModel(ctx, s.Workspace.Config(), settings)
		return func() {
			switch {
			case err != nil:
				s.failed(err, s.tryModel)
			case trial.Warning != "":
				s.Ask(settings.Name, trial.Warning,
					pane.Choice{Key: "m", Label: "choose another model", Do: s.listModels},
					pane.Choice{Key: "s", Label: "save it all the same", Do: s.save})
			default:
				s.save()
			}
		}
	})
}

func (s *modelSetup) save() {
	settings := s.settings
	s.wait("Saving…", func(ctx context.Context) func() {
		keyPlace, err := s.Workspace.Config().SaveModel(ctx, settings)
		if err != nil {
			return func() { s.failed(err, s.save) }
		}
		notice := settings.Name + " works, and is saved"
		if keyPlace != "" {
			notice += "; its key is in " + filepath.Base(keyPlace)
		}
		return func() { s.useSaved(notice) }
	})
}

// wait does a step that may take long, and leaves the screen usable meanwhile.
func (s *modelSetup) wait(notice string, step pane.Work) {
	s.Notify("%s", notice)
	s.setup.Go(s.Env, func(ctx context.Context) func() {
		then := step(ctx)
		return func() {
			s.ClearNotice(notice)
			then()
		}
	})
}

// failed shows why a step failed, and offers to change each answer.
func (s *modelSetup) failed(err error, again func()) {
	s.Ask(s.provider.Label, err.Error(),
		pane.Choice{Key: "t", Label: "try again", Do: again},
		pane.Choice{Key: "k", Label: "give a key", Do: s.askKey},
		pane.Choice{Key: "a", Label: "give another address", Do: s.askAddress},
		pane.Choice{Key: "m", Label: "type a model's name", Do: func() { s.pickModel(nil) }})
}
