package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"kazma/core/agent/internal/model"
	"kazma/core/config"
)

// Choice selects the agent or model that answers. The zero value is the default: the hosted
// agent that the settings name, or else Kazma's own with the default model.
type Choice struct {
	// Agent is the Name of an External.
	Agent string `json:"agent,omitempty"`
	// Model is as for config.Config.ChooseModel.
	Model string `json:"model,omitempty"`
	// Label and About are set by Session.Choices.
	Label string `json:"label"`
	About string `json:"about,omitempty"`
}

// Use chooses who answers from the next prompt on.
func (s *Session) Use(choice Choice) error {
	if _, err := s.external(choice.Agent); choice.Agent != "" && err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.choice = Choice{Agent: choice.Agent, Model: choice.Model}
	return nil
}

// UseSaved makes the default answer from the next prompt on, with the settings that have just been saved.
func (s *Session) UseSaved() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.choice = Choice{}
	s.renew.Store(true)
}

// chosen returns the current choice, with the default agent filled in.
func (s *Session) chosen() Choice {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.choice == (Choice{}) {
		return Choice{Agent: s.ws.Config().DefaultAgent()}
	}
	return s.choice
}

// Using returns the current choice. If that cannot answer, the error says what to configure.
func (s *Session) Using() (Choice, error) {
	choice := s.chosen()
	if choice.Agent != "" {
		external, err := s.external(choice.Agent)
		choice.Label = external.Name
		choice.About = external.About
		return choice, err
	}
	settings, err := s.ws.Config().ChooseModel(choice.Model)
	choice.Label = settings.Name
	choice.About = settings.Host()
	return choice, err
}

// Choices lists the configured models and the external agents. If ask is set, it also asks the default
// server for its other models, and returns any error from that request.
func (s *Session) Choices(ctx context.Context, ask bool) ([]Choice, error) {
	settings := s.ws.Config()
	var choices []Choice
	for _, name := range append([]string{""}, slices.Sorted(maps.Keys(settings.Models))...) {
		if m, _ := settings.ChooseModel(name); m.Name != "" { // a missing key is reported when the model is used
			if name == "" && settings.DefaultAgent() != "" {
				name = m.Name // otherwise this would choose that agent
			}
			choices = append(choices, Choice{Model: name, Label: cmp.Or(name, m.Name), About: m.Name + " at " + m.Host()})
		}
	}
	for _, external := range s.options.Externals {
		choices = append(choices, Choice{Agent: external.Name, Label: external.Name, About: external.About})
	}
	if !ask {
		return choices, nil
	}
	server, err := settings.ChooseModel("")
	namesServer := settings.Getenv("KAZMA_BASE_URL")+settings.Getenv("KAZMA_PROVIDER")+settings.Model.BaseURL+settings.Model.Provider != ""
	if errors.As(err, new(*config.NoModelError)) && namesServer {
		server, err = settings.ChooseModel("any model") // no name is set yet, and the user needs this list to pick one
	}
	if err == nil {
		server, err = settings.FetchKey(ctx, server)
	}
	if err != nil {
		return choices, err
	}
	names, err := model.New(server, 0).Models(ctx)
	for _, name := range names {
		if _, shadowed := settings.Models[name]; name != server.Name && !shadowed {
			choices = append(choices, Choice{Model: name, Label: name, About: "at " + server.Host()})
		}
	}
	return choices, err
}

func (s *Session) external(name string) (External, error) {
	var names []string
	for _, external := range s.options.Externals {
		if external.Name == name {
			return external, nil
		}
		names = append(names, external.Name)
	}
	return External{}, fmt.Errorf("there is no agent named %q (known: %s); name one from %s, or none for Kazma's own",
		name, cmp.Or(strings.Join(names, ", "), "none"), s.ws.Config().Path())
}
