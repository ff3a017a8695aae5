package hook

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"kazma/core/agent"
	"kazma/core/ide"
)

// intent returns what the model said as it made the call. It reports false if the agent may not have
// written that to its transcript yet.
func (h *handler) intent() (intent string, final bool) {
	given := cmp.Or(h.Intent, h.argument("instruction").Str)
	if given != "" || h.said == nil || h.Transcript == "" {
		return agent.IntentOf(given), true
	}
	records := bytes.Split(readTail(h.transcriptPath()), []byte("\n"))
	located := h.CallID != "" && !h.nestsCalls
	if located {
		id := []byte(`"` + h.CallID + `"`)
		at := slices.IndexFunc(records, func(record []byte) bool { return bytes.Contains(record, id) })
		if at < 0 {
			return "", false
		}
		records = records[:at+1]
	}
	for _, line := range slices.Backward(records) {
		record := gjson.ParseBytes(line)
		if text := h.said(record); text != "" || isPrompt(record) {
			return agent.IntentOf(text), located || text != ""
		}
	}
	return "", located
}

// addLateIntent gives a waiting card its intent once the transcript has it.
func (h *handler) addLateIntent(ctx context.Context, card ide.ID) {
	for pause := 20 * time.Millisecond; pause < 30*time.Second; pause *= 2 {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		if intent, final := h.intent(); final {
			if intent != "" {
				_ = h.workspace.Connected.SetIntent(ctx, card, intent) // the card can be decided without it
			}
			return
		}
	}
}

// transcriptPath returns the transcript of the agent that makes the call. Claude Code keeps those of subagents in a folder beside it.
func (h *handler) transcriptPath() string {
	if h.Subagent == "" {
		return h.Transcript
	}
	own := filepath.Join(strings.TrimSuffix(h.Transcript, ".jsonl"), "subagents", "agent-"+filepath.Base(h.Subagent)+".jsonl")
	if _, err := os.Stat(own); err != nil {
		return h.Transcript
	}
	return own
}

// readTail returns the end of a file, or nothing if that cannot be read.
func readTail(path string) []byte {
	const most = 512 << 10
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	tail, _ := io.ReadAll(io.NewSectionReader(file, max(info.Size()-most, 0), most))
	return tail
}

// isPrompt reports whether a record of any agent's transcript is a message of the user, and not the result of a tool.
func isPrompt(record gjson.Result) bool {
	if record.Get("type").Str != "user" {
		return record.Get("payload.role").Str == "user"
	}
	return !record.Get("message.content.0.tool_use_id").Exists() && !record.Get("content.0.functionResponse").Exists()
}

func saidByClaude(record gjson.Result) string {
	if record.Get("type").Str != "assistant" {
		return ""
	}
	return record.Get(`message.content.#(type=="text").text`).Str
}

func saidByCodex(record gjson.Result) string {
	if record.Get("payload.role").Str != "assistant" {
		return ""
	}
	return record.Get("payload.content.0.text").Str
}

func saidByGemini(record gjson.Result) string {
	if record.Get("type").Str != "gemini" {
		return ""
	}
	return cmp.Or(record.Get("content").Str, record.Get("content.0.text").Str)
}
