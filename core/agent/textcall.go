package agent

import (
	"regexp"
	"strings"

	"kazma/core/agent/internal/model"
)

// callInText matches the forms in which local models write a call, and captures the tool's name.
var callInText = regexp.MustCompile(`"name"\s*:\s*"([\w-]+)"\s*,\s*"(?:arguments|parameters)"\s*:|<function=([\w-]+)>`)

const callReminder = "Nothing ran, because your call was plain text. If you meant to call a tool, " +
	"reply with only the call, in exactly the format given for tool calls. Otherwise finish your answer."

// askForRealCall handles a reply without calls whose text holds one, which happens when a model strays
// from the form that its server recognises. Text is never run, since it may only quote a call. The
// method asks the model to make the call properly and returns true, unless that was just tried.
func (r *loopTurn) askForRealCall(reply model.Message) bool {
	name := r.toolCalledIn(reply.Text)
	if name == "" {
		return false
	}
	reminder := model.Message{Role: model.User, Text: callReminder}
	if _, offered := r.tools.tools[name]; !offered {
		reminder.Text += " There is no tool named " + name + "."
	}
	if all := r.journal.modelMessages(); len(all) >= 2 && strings.HasPrefix(all[len(all)-2].Text, callReminder) {
		r.notify("The model again wrote a call of " + name + " as text, so nothing ran. Check that the server's chat template supports tools, or choose another model.")
		return false
	}
	r.notify("The model wrote a call of " + name + " as text, so nothing ran. Asking it again.")
	r.journal.addMessages(reminder)
	return true
}

// toolCalledIn returns the first of the turn's tools that a text holds a call of, or "". If the text
// starts with the call, any name counts.
func (r *loopTurn) toolCalledIn(text string) string {
	for _, match := range callInText.FindAllStringSubmatch(text, -1) {
		name := match[1] + match[2]
		if _, offered := r.tools.tools[name]; offered || strings.HasPrefix(strings.TrimLeft(text, "{ \n"), match[0]) {
			return name
		}
	}
	return ""
}
