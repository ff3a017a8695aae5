package connect

import (
	"cmp"
	"encoding/json"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// hook is one event at which an agent calls Kazma.
type hook struct {
	event, matcher string
	// guards says that the hook asks about an edit, which must not be made if the hook fails.
	guards bool
	// timeout is that of a hook that guards nothing.
	timeout time.Duration
}

// hooksFile is a JSON file with hooks in the layout that Claude Code, Codex and Gemini CLI share: under
// "hooks", each event has a list of groups, and each group a matcher and a list of handlers.
type hooksFile struct {
	file  string
	setup Setup
	agent string
	hooks []hook
	// unit is that of a timeout.
	unit time.Duration
	// These say that the agent knows the fields "onFailure", "shell" and "name" of a handler.
	blocksOnFailure, namesShell, namesHooks bool
	// server is set if the agent's MCP servers are in this file too.
	server *mcpServer
}

type hookGroup struct {
	Matcher string        `json:"matcher,omitempty"`
	Hooks   []hookHandler `json:"hooks"`
}

type hookHandler struct {
	Name          string `json:"name,omitempty"`
	Type          string `json:"type"`
	Command       string `json:"command"`
	Shell         string `json:"shell,omitempty"`
	Timeout       int64  `json:"timeout"`
	OnFailure     string `json:"onFailure,omitempty"`
	StatusMessage string `json:"statusMessage,omitempty"`
}

// installedHook is one of Kazma's handlers, with its place in the file.
type installedHook struct {
	event, matcher  string
	group, position int
	handler         hookHandler
}

func (f hooksFile) path() string { return f.file }

func (f hooksFile) groupOf(h hook, editTimeout time.Duration) hookGroup {
	handler := hookHandler{Type: "command", Command: f.setup.hookCommand(f.agent, h.guards), Timeout: int64(h.timeout / f.unit)}
	if h.guards {
		handler.Timeout = int64(editTimeout / f.unit)
	}
	if h.guards && f.blocksOnFailure {
		handler.OnFailure = "block"
		handler.StatusMessage = "Waiting for your decision in Kazma"
	}
	if f.namesHooks {
		handler.Name = "kazma"
	}
	if f.namesShell && runtime.GOOS == "windows" {
		handler.Shell = "powershell"
	}
	return hookGroup{Matcher: h.matcher, Hooks: []hookHandler{handler}}
}

// installed returns Kazma's handlers in the order of the file.
func (f hooksFile) installed(doc *document) (found []installedHook) {
	for event, groups := range doc.get("hooks").ForEach {
		for g, group := range listOf(groups) {
			for position, handler := range listOf(group.Get("hooks")) {
				if strings.Contains(handler.Get("command").Str, hookArguments(f.agent)) {
					own := installedHook{event: event.Str, matcher: group.Get("matcher").Str, group: g, position: position}
					_ = json.Unmarshal([]byte(handler.Raw), &own.handler) // a field of another type makes it count as out of date
					found = append(found, own)
				}
			}
		}
	}
	return found
}

// listOf returns the elements of an array, and nothing for any other value.
func listOf(value gjson.Result) []gjson.Result {
	if !value.IsArray() {
		return nil
	}
	return value.Array()
}

// guard returns the installed handler that asks about edits.
func (f hooksFile) guard(doc *document) (installedHook, bool) {
	all := f.installed(doc)
	at := slices.IndexFunc(all, func(own installedHook) bool { return strings.Contains(own.handler.Command, "exit 2") })
	if at < 0 {
		return installedHook{}, false
	}
	return all[at], true
}

// editTimeout returns the time that the file gives the hook of an edit, which the user may have changed.
func (f hooksFile) editTimeout(doc *document) time.Duration {
	own, _ := f.guard(doc)
	return time.Duration(max(own.handler.Timeout, 0)) * f.unit
}

func (f hooksFile) present(text []byte) (bool, error) {
	doc, err := parseDocument(text)
	if err != nil {
		return false, err
	}
	return len(f.installed(doc)) > 0 || f.server != nil && hasOwnServer(doc), nil
}

func (f hooksFile) add(text []byte, o *origin) ([]byte, error) {
	doc, err := parseDocument(text)
	if err != nil {
		return nil, err
	}
	timeout := cmp.Or(f.editTimeout(doc), DefaultTimeout)
	if !f.upToDate(doc, timeout) {
		f.removeHooks(doc, *o)
		for _, h := range f.hooks {
			if err := doc.appendElement([]string{"hooks", h.event}, f.groupOf(h, timeout), o); err != nil {
				return nil, err
			}
		}
	}
	if f.server != nil {
		err = addServer(doc, *f.server, o)
	}
	return doc.text(), err
}

func (f hooksFile) upToDate(doc *document, timeout time.Duration) bool {
	installed := f.installed(doc)
	for _, h := range f.hooks {
		want := f.groupOf(h, timeout)
		matches := func(own installedHook) bool {
			return own.event == h.event && own.matcher == want.Matcher && own.handler == want.Hooks[0]
		}
		if !slices.ContainsFunc(installed, matches) {
			return false
		}
	}
	return len(installed) == len(f.hooks)
}

func (f hooksFile) remove(text []byte, o origin) ([]byte, error) {
	doc, err := parseDocument(text)
	if err != nil {
		return nil, err
	}
	removeServer(doc, o)
	f.removeHooks(doc, o)
	return doc.remainingText(o), nil
}

// removeHooks removes Kazma's handlers. A group stays if the user has put a handler of their own into it.
func (f hooksFile) removeHooks(doc *document, o origin) {
	for _, own := range slices.Backward(f.installed(doc)) {
		groups := doc.find("hooks", own.event)
		handlers := member(element(groups, own.group), "hooks")
		if itemCount(handlers) > 1 {
			removeItem(handlers, own.position)
		} else {
			removeItem(groups, own.group)
		}
		doc.prune([]string{"hooks", own.event}, o)
	}
}

// serversFile is a JSON file that lists an agent's MCP servers.
type serversFile struct {
	file   string
	server mcpServer
}

func (f serversFile) path() string { return f.file }

func (f serversFile) present(text []byte) (bool, error) {
	doc, err := parseDocument(text)
	return err == nil && hasOwnServer(doc), err
}

func (f serversFile) add(text []byte, o *origin) ([]byte, error) {
	doc, err := parseDocument(text)
	if err != nil {
		return nil, err
	}
	err = addServer(doc, f.server, o)
	return doc.text(), err
}

func (f serversFile) remove(text []byte, o origin) ([]byte, error) {
	doc, err := parseDocument(text)
	if err != nil {
		return nil, err
	}
	removeServer(doc, o)
	return doc.remainingText(o), nil
}

func decodeServer(entry gjson.Result) (server mcpServer) {
	_ = json.Unmarshal([]byte(entry.Raw), &server) // an entry of another shape is the user's own
	return server
}

func hasOwnServer(doc *document) bool {
	return isOwnServer(decodeServer(doc.get("mcpServers.kazma")).Args)
}

// addServer registers `kazma mcp`, unless the user has a server of that name already.
func addServer(doc *document, server mcpServer, o *origin) error {
	entry := doc.get("mcpServers.kazma")
	if entry.Exists() && (!hasOwnServer(doc) || reflect.DeepEqual(decodeServer(entry), server)) {
		return nil
	}
	removeServer(doc, *o)
	return doc.appendMember([]string{"mcpServers"}, "kazma", server, o)
}

func removeServer(doc *document, o origin) {
	if hasOwnServer(doc) {
		servers := doc.find("mcpServers")
		removeItem(servers, memberIndex(servers, "kazma"))
		doc.prune([]string{"mcpServers"}, o)
	}
}
