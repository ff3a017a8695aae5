package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"kazma/core/agent/internal/model"
	"kazma/core/config"
)

// ListModels returns the names of the models on the server that m describes. The settings need not be
// saved, and need no name.
func ListModels(ctx context.Context, settings config.Config, m config.Model) ([]string, error) {
	m.Name = cmp.Or(m.Name, "any model")
	m, err := settings.CompleteModel(m)
	if err != nil {
		return nil, err
	}
	return model.New(m, 0).Models(ctx)
}

// ModelTrial is the outcome of TryModel.
type ModelTrial struct {
	// ContextTokens is the size of the model's context, as far as it is known.
	ContextTokens int
	// Warning says why the model may work badly, although it answered.
	Warning string
}

// TryModel makes one short request with a tool, for settings that need not be saved. The error is the
// one that a first prompt would meet.
func TryModel(ctx context.Context, settings config.Config, m config.Model) (ModelTrial, error) {
	const smallContext = 16_000
	m, err := settings.CompleteModel(m)
	if err != nil {
		return ModelTrial{}, err
	}
	client := model.New(m, 0)
	client.AskSizes(ctx)
	reply, err := client.Stream(ctx, model.Request{
		System:   "This is a test of the connection.",
		Tools:    []model.Tool{{Name: "confirm", Description: "Confirm that you can call tools.", Schema: json.RawMessage(`{"type":"object","properties":{"ok":{"type":"boolean"}}}`)}},
		Messages: []model.Message{{Role: model.User, Text: "Call the tool confirm, and say nothing."}},
	}, model.Silent())
	if err != nil {
		return ModelTrial{}, err
	}
	trial := ModelTrial{ContextTokens: client.ContextTokens()}
	switch {
	case len(reply.Calls) == 0:
		trial.Warning = m.Name + " answered, but did not call the test's tool. Without tool calls it can neither read nor change files."
	case trial.ContextTokens < smallContext:
		trial.Warning = fmt.Sprintf("%s has a context of only %d tokens, which a few files will fill; %s.", m.Name, trial.ContextTokens, client.LargerContext())
	}
	return trial, nil
}
