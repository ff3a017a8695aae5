package agent

import (
	"fmt"
	"maps"

	"kazma/core/config"
)

// modeCommand carries out /mode. With no name it lists the modes.
func (s *Session) modeCommand(turn *Turn, name string) (Stop, error) {
	if name != "" {
		mode, err := config.ParseMode(name)
		if err != nil {
			return Failed, err
		}
		s.Mode().Set(mode)
	}
	now := s.Mode().Get()
	text := fmt.Sprintf("The mode is %s. %s.\n", now, now.About())
	for _, mode := range config.Modes() {
		if name == "" {
			text += fmt.Sprintf("/mode %-7s %s\n", mode, mode.About())
		}
	}
	turn.Emit(Event{Type: Printed, Text: text})
	return Finished, nil
}

// modelCommand carries out /model. The name is that of an external agent, or else of a model.
func (s *Session) modelCommand(turn *Turn, name string) (Stop, error) {
	if name != "" {
		choice := Choice{Agent: name}
		if _, err := s.external(name); err != nil {
			choice = Choice{Model: name}
			if _, err := s.ws.Config().ChooseModel(name); err != nil {
				return Failed, err
			}
		}
		if err := s.Use(choice); err != nil {
			return Failed, err
		}
	}
	choice, err := s.Using()
	if err != nil {
		return Failed, err
	}
	turn.Emit(Event{Type: Printed, Text: fmt.Sprintf("%s answers (%s). /model NAME chooses another.\n", choice.Label, choice.About)})
	return Finished, nil
}

// clear carries out /clear. The conversation keeps its ID and what people were shown, and its agents forget it.
func (s *Session) clear(turn *Turn) {
	_ = s.stop() // a hosted agent starts a new session even if the old one ends badly
	s.journal.truncateMessages(0)
	for agent := range maps.Clone(s.journal.resumeStates) {
		s.journal.setResumeState(agent, "")
	}
	turn.Emit(Event{Type: Printed, Text: "The agent has forgotten the messages so far.\n"})
}
