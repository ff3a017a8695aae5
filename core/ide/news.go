package ide

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kazma/core/internal/approval"
	"kazma/core/internal/store"
)

// Work names what one agent has done: its turns, and any cards that it made outside a turn.
type Work = store.Work

// News is something that has become of an agent's changes, in words for that agent.
type News struct {
	// Card is the user's undo, restore, rewind or other action.
	Card ID
	Text string
	// Listed is the part of a comments Message that tells the same. It is empty if no Message does.
	Listed string
	// Position orders the news. Give the latest one to Turns.News to get only what is newer.
	Position int64
}

// News returns what the user has undone, restored, rewound or taken back of an agent's work after
// a position, oldest first. Position 0 is the start. Secrets are masked in it. An action
// that has been undone again is left out.
func (t Turns) News(ctx context.Context, work Work, position int64) ([]News, error) {
	if len(work.Turns)+len(work.Cards) == 0 {
		return nil, nil
	}
	actions, err := t.queue.TakenBack(ctx, work, position)
	var news []News
	for _, action := range withoutCancelled(actions) {
		text := t.registry.Clip(t.registry.Mask(ctx, t.describe(ctx, action)))
		news = append(news, News{Card: action.Card.ID, Text: text, Listed: t.listed(ctx, action.Card), Position: action.Card.Sequence})
	}
	if len(news) > 0 {
		news[len(news)-1].Position = actions[len(actions)-1].Card.Sequence
	}
	return news, err
}

// withoutCancelled leaves out each action that a later one of them has undone, together with that undo.
// The files are then as the agent knows them.
func withoutCancelled(actions []approval.TakenBack) []approval.TakenBack {
	byCard := map[ID]approval.TakenBack{}
	for _, action := range actions {
		byCard[action.Card.ID] = action
	}
	cancelled := map[ID]bool{}
	for _, action := range actions {
		undo, found := byCard[action.Card.UndoneBy]
		if found && len(undo.Changes.Paths()) == len(action.Changes.Paths()) {
			cancelled[action.Card.ID] = true
			cancelled[undo.Card.ID] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(actions), func(action approval.TakenBack) bool { return cancelled[action.Card.ID] })
}

// listed words a take-back as a comments Message does. For any other action it returns "".
func (t Turns) listed(ctx context.Context, card Card) string {
	if card.Tool != store.TakeBackTool {
		return ""
	}
	var text messageWriter
	text.mask, text.isSecret = t.registry.Masker(ctx)
	changes, _ := t.space.Changes(ctx, card.ID, store.Checkpointed) // without them, the agent only hears it twice
	text.takeBack(card, changes)
	return strings.TrimSpace(text.mask(text.String()))
}

// describe words an action of the user. It shows the changes of those files that are short enough and not secret.
func (t Turns) describe(ctx context.Context, action approval.TakenBack) string {
	const longestDiff = 4 << 10
	text := fmt.Sprintf("The user changed files that you had changed (%s): %s. Do not redo what was taken back unless you are asked to, and read these files again before you edit them.",
		action.Card.Summary, strings.Join(action.Changes.Paths(), ", "))
	if action.Card.Tool == store.RewindTool {
		return text
	}
	var shown string
	for _, diff := range action.Changes.Describe() {
		diff.First = 0 // no numbers, since the agent cannot choose among these hunks
		part := diff.Text()
		if len(shown)+len(part) <= longestDiff && !t.registry.IsSecret(ctx, diff.Path) {
			shown += part
		}
	}
	return strings.TrimSpace(text + "\n" + shown)
}

// RewindNote tells the agent of a conversation that a rewind has made, and what it did to the files.
func (t Turns) RewindNote(ctx context.Context, card ID) (string, error) {
	const lead = "The user has rewound the conversation to this point, so you no longer see the turns that came after it."
	files, putBack, err := approval.RewindsOf(t.queue).Files(ctx, card)
	list := t.registry.Clip(strings.Join(files, ", "))
	switch {
	case len(files) == 0:
		return lead, err
	case putBack:
		return lead + " Their changes to these files were undone: " + list + ".", err
	}
	return lead + " Their changes to these files were kept, so read them again before you edit them: " + list + ".", err
}
