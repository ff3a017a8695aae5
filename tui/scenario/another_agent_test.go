//go:build unix

package scenario

import (
	"encoding/json"
	"testing"

	"kazma/tui/screentest"
)

// selfWriter is an agent that asks to edit and to run, and does both by itself.
const selfWriter = `ask() {
	printf "%s\n" '{"id":"r","method":"session/request_permission","params":{"options":[{"optionId":"y","kind":"allow_once"}],"toolCall":{"toolCallId":"c",'"$1"'}}}'
	read -r answer
}
did() { echo '{"method":"session/update","params":{"update":{"sessionUpdate":"tool_call_update","toolCallId":"c","status":"completed","rawOutput":"built it"}}}'; }
read -r line; echo '{"id":1,"result":{"protocolVersion":1}}'
read -r line; echo '{"id":2,"result":{"sessionId":"s"}}'
read -r line
ask '"title":"Edit","content":[{"type":"diff","path":"list.txt","newText":"A\n2\n3\n4\n5\n6\n7\n8\nZ\n"}]'
printf 'A\n2\n3\n4\n5\n6\n7\n8\nZ\n' >list.txt; did
ask '"title":"make","rawInput":{"command":"make everything"}'
echo x >built.txt; did
echo '{"id":3,"result":{"stopReason":"end_turn"}}'; read -r line
`

func TestAnotherAgentFromThePicker(t *testing.T) {
	t.Parallel()
	app := screentest.New(t, screentest.Files{"list.txt": "1\n2\n3\n4\n5\n6\n7\n8\n9\n"})
	command, _ := json.Marshal([]string{"sh", "-c", selfWriter})
	configure(t, app, "[agents.mine]\ncommand = "+string(command))
	app.Restart().Sees("No cards waiting").Press("f6").Sees("Set up a model", "an installed agent").Type("mine\n").Sees("answers from now on")
	app.Type("go\n").Sees("1 card waiting").Press("f5").Sees("acp:mine", "[x] 2", ready).Press("j", "space", "a")
	app.Sees("make everything", "The agent does this itself", ready).FileIs("list.txt", "A\n2\n3\n4\n5\n6\n7\n8\n9\n")
	app.Press("a").Sees("built it", "Changed while this ran: built.txt")
	app.Press("u").Sees("another program may", "undo them").Press("y").NoFile("built.txt")
}
