package web

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"

	"kazma/core/agent/agenttest"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/gitread/gittest"
)

// TestEveryRoute uses each route, and checks every request and response against openapi.yaml.
func TestEveryRoute(t *testing.T) {
	doc, err := openapi3.NewLoader().LoadFromFile("openapi.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if err := doc.Validate(t.Context()); err != nil {
		t.Fatal(err)
	}
	operations, mux := map[string]*openapi3.Operation{}, http.NewServeMux()
	for path, item := range doc.Paths.Map() {
		for method, operation := range item.Operations() {
			operations[method+" "+path] = operation
			mux.Handle(method+" "+path, http.NotFoundHandler())
		}
	}
	served := slices.Sorted(maps.Keys(routes()))
	if described := slices.Sorted(maps.Keys(operations)); !slices.Equal(described, served) {
		t.Fatalf("described: %q\nserved: %q", described, served)
	}
	var used sync.Map
	for name, story := range map[string]func(*testServer){
		"reads": reads, "changes": changesFiles, "commands": runsCommands, "git": usesGit, "workspaces": switchesWorkspaces, "agents": usesAgents,
		"editor": servesAnEditor, "turns": reviewsATurn, "choices": reviewsACard,
	} {
		t.Run(name, func(t *testing.T) {
			dir := gittest.Folder(t, "").Sub("repo").Init("cart/cart.go", cart, "a.txt", "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n", "hello.sh", "echo hello\n")
			s := serve(idetest.In(dir, agenttest.Serve(t, script).Env("openai")...))
			s.observe = func(request *http.Request, sent []byte, a answer) {
				_, pattern := mux.Handler(request)
				used.Store(pattern, true)
				conforms(t, operations[pattern], request, sent, a)
			}
			story(s)
		})
	}
	for _, pattern := range served {
		if _, ok := used.Load(pattern); !ok {
			t.Errorf("no story uses %s", pattern)
		}
	}
}

func conforms(t *testing.T, operation *openapi3.Operation, request *http.Request, sent []byte, a answer) {
	fits := func(schema *openapi3.Schema, data []byte) {
		var value map[string]any
		if err := json.Unmarshal(data, &value); err != nil {
			t.Errorf("%s: %v in %s", request.URL, err, data)
		}
		if err := schema.VisitJSON(value); err != nil {
			t.Errorf("%s: %v", request.URL, err)
		}
		for name := range value {
			if len(schema.Properties) > 0 && schema.Properties[name] == nil && (schema.AllOf == nil || schema.AllOf[0].Value.Properties[name] == nil) {
				t.Errorf("%s: the field %s is not described", request.URL, name)
			}
		}
	}
	for name := range request.URL.Query() {
		if operation.Parameters.GetByInAndName("query", name) == nil {
			t.Errorf("%s: the parameter %s is not described", request.URL, name)
		}
	}
	if len(sent) > 0 {
		fits(operation.RequestBody.Value.Content.Get("application/json").Schema.Value, sent)
	}
	response := operation.Responses.Status(a.code)
	if response == nil {
		response = operation.Responses.Default()
	}
	kind := a.header.Get("Content-Type")
	if media := response.Value.Content.Get(kind); media == nil {
		t.Errorf("%s: an answer in %s is not described", request.URL, kind)
	} else if kind == "application/json" {
		fits(media.Schema.Value, []byte(a.text))
	}
}

const cart = "package cart\n\nfunc Total() int { return 1 }\n\nvar x = Total()\n"

func reads(s *testServer) {
	s.do("GET /api/ide/read?path=cart/cart.go", nil).is("ok", "true", "content", cart, "output", cart, "lang", "go", "lines", "5")
	s.do("GET /api/ide/read?path=none", nil).is("ok", "false", "missing", "true")
	big := strings.Repeat("a long line\n", 20000) + "end"
	s.Write("big é.txt", big, "x.bin", "\x00\x01")
	s.do("GET /api/ide/read?path="+url.QueryEscape("big é.txt"), nil).is("content", big, "lines", "20001", "lang", "text")
	s.do("GET /api/ide/read?path=x.bin", nil).says(http.StatusOK, "binary").is("ok", "false")
	s.do("GET /api/ide/list?path=cart", nil).is("entries.#.path", `["cart/cart.go"]`)
	s.do("GET /api/ide/grep?pattern=T.tal&glob=*.go&limit=1", nil).says(http.StatusOK, "cart/cart.go:3:", "more hits")
	s.do("GET /api/ide/codebase?q=Total", nil).says(http.StatusOK, "Definitions", "function Total")
	s.do("GET /api/ide/search?q=t.tal&regex=1&ignore_case=1", nil).is("matches.#.kind", `["function","text"]`, "more", "false")
	s.do("GET /api/ide/files?q=ctgo", nil).is("paths", `["cart/cart.go"]`)
	s.do("GET /api/ide/files?limit=1", nil).is("paths.#", "1", "more", "true")
	s.do("GET /api/ide/search?q=ota&word=1", nil).is("matches.#", "0")
	s.do("POST /api/ide/lsp", fields{"op": "definition", "path": "cart/cart.go", "line": 5, "column": 10}).says(http.StatusOK, "cart/cart.go:3:")
	s.do("POST /api/ide/diff", fields{"path": "x", "old": "a\n", "new": "b\n"}).says(http.StatusOK, `-a\n+b\n`).is("diffs.0.changes.0.lines", `["-a\n","+b\n"]`)
	s.do("POST /api/ide/diff", fields{"path": "cart/cart.go", "new": cart}).is("ok", "true", "diffs", "[]")
	s.do("GET /api/openapi.yaml", nil).says(http.StatusOK, "openapi: 3")
	s.do("GET /api/ide/cards?all=1", nil).is("cards", "[]")
}

func changesFiles(s *testServer) {
	const before = "1\n2\n3\n4\n5\n6\n7\n8\n9\n10\n"
	events := s.listen("GET /api/events", nil)
	events.next("workspace", "repo")
	patches := fields{"patches": []fields{{"path": "a.txt", "old_string": "1\n2", "new_string": "one\n2"}, {"path": "a.txt", "old_string": "10", "new_string": "ten"}}}
	card := s.card("POST /api/ide/patch", patches)
	events.next("cards", "pending").is("cards.0.source", "web")
	s.Holds("a.txt", before)
	s.do("GET "+card, nil).is("detail.diffs.0.changes.#.number", "[1,2]", "detail.runs", "false")
	checkpoint := "/api/ide/checkpoints/" + s.do("POST "+card+"/accept", fields{"hunks": []int{2}}).is("status", "ok").get("checkpoint")
	s.Holds("a.txt", strings.Replace(before, "10", "ten", 1))
	events.next("files", "a.txt")
	s.do("POST "+card+"/accept", nil).says(http.StatusOK, "already decided").is("ok", "false")
	s.do("GET /api/ide/checkpoints", nil).is("checkpoints.#", "1")
	s.do("GET "+checkpoint+"/review", nil).says(http.StatusOK, "+ten")
	s.do("POST "+checkpoint+"/restore", fields{"file": "a.txt", "hunk": 1}).is("status", "ok")
	s.Holds("a.txt", before)

	s.Write("crlf.txt", "a\r\n")
	card = s.card("POST /api/ide/write", fields{"path": "crlf.txt", "content": "b\n"})
	s.do("GET "+card+"/proposed?path=crlf.txt", nil).is("content", "b\r\n")
	s.do("POST "+card+"/choose", fields{"revision": "1", "edits": fields{"crlf.txt": "b\nfirst\n"}}).is("detail.revision", "2", "detail.diffs.0.edit.added", "2")
	s.do("GET "+card+"/proposed?path=crlf.txt", nil).is("content", "b\r\nfirst\r\n")
	for _, verb := range []string{"/choose", "/accept", "/reject"} {
		s.do("POST "+card+verb, fields{"revision": "1"}).is("ok", "false", "stale", "true")
	}
	s.do("POST "+card+"/accept", fields{"revision": "2", "edits": fields{"crlf.txt": "b\nmine\n"}}).is("status", "ok")
	s.Holds("crlf.txt", "b\r\nmine\r\n")
	s.do("GET "+card+"/undo", nil).is("status", "ok", "uncertain", "[]")
	s.Holds("crlf.txt", "b\r\nmine\r\n")
	s.do("POST "+card+"/undo", nil).is("status", "ok")
	s.Holds("crlf.txt", "a\r\n")

	// With no card named, undo passes over a save.
	s.apply("POST /api/ide/tools/file_move", fields{"from": "a.txt", "to": "b.txt"})
	moved := s.do("GET /api/ide/cards/undo", nil).get("card")
	s.apply("POST /api/ide/save", fields{"path": "new.txt", "content": "typed\n"})
	s.do("GET /api/ide/cards/undo", nil).is("card", moved)
	s.do("POST /api/ide/cards/undo", nil).is("status", "ok")
	s.Holds("a.txt", before, "new.txt", "typed\n")

	waited := make(chan answer, 1)
	go func() { waited <- s.do("POST /api/ide/delete?wait=1", fields{"path": "a.txt"}) }()
	s.do("POST /api/ide/cards/"+events.next("cards", "file_delete").get("cards.0.id")+"/reject", fields{"reason": "keep it"}).is("status", "rejected")
	(<-waited).says(http.StatusOK, "keep it").is("status", "rejected", "ok", "false")
	s.Holds("a.txt", before)
}

func runsCommands(s *testServer) {
	s.apply("POST /api/ide/runfile", fields{"path": "hello.sh", "timeout": 60}).is("output", "hello\n", "exit_code", "0")
	card := s.card("POST /api/ide/run", fields{"command": "echo $((6*7000)); sleep 100", "timeout": 200})
	s.do("POST "+card+"/accept?wait=0", nil).is("status", "pending")
	s.await("GET "+card, "42000").is("detail.status", "running", "detail.runs", "true")
	s.do("POST "+card+"/cancel", nil).is("ok", "true")
	s.await("GET "+card, "cancelled")

	again := fields{"command": "echo again"}
	s.do("POST "+s.card("POST /api/ide/run", again)+"/accept", fields{"always": true}).is("status", "ok")
	s.do("POST /api/ide/run", again).is("output", "again\n")
	s.do("DELETE /api/workspace/rules/"+s.do("GET /api/workspace/rules", nil).get("rules.0.id"), nil).is("ok", "true")
	s.card("POST /api/ide/run", again)
}

func usesGit(s *testServer) {
	s.Write("hello.sh", "echo bye\n", "new.txt", "new\n")
	s.do("POST /api/ide/git", fields{"subcommand": "status --short"}).is("output", " M hello.sh\n?? new.txt\n")
	s.do("GET /api/ide/git/diff?path=hello.sh", nil).says(http.StatusOK, "+echo bye")
	s.apply("POST /api/ide/git", fields{"subcommand": "add hello.sh"})
	s.do("GET /api/ide/git/status", nil).is("entries.#.staged", `["M",""]`, "entries.#.unstaged", `["","?"]`)
	s.do("GET /api/ide/git/diff?path=hello.sh&staged=1", nil).says(http.StatusOK, "+echo bye")
	s.apply("POST /api/ide/git", fields{"subcommand": `commit -m "Say bye"`})
	s.Says(s.Git("log", "-1"), "Say bye")
}

func switchesWorkspaces(s *testServer) {
	docs := gittest.Folder(s.T, "")
	docs.Write("spec.txt", "spec\n")
	read := "GET /api/ide/read?path=" + url.QueryEscape(docs.Abs("spec.txt"))
	s.do("PUT /api/workspace/extra-roots", fields{"extra_roots": []fields{{"path": docs.Path, "mode": "read", "label": "Docs"}}}).is("extra_roots.0.label", "Docs")
	s.do(read, nil).is("content", "spec\n")
	s.do("POST /api/ide/save", fields{"path": docs.Abs("new.txt"), "content": ""}).is("ok", "false")
	s.do("DELETE /api/workspace/grants/"+s.do("GET /api/workspace/extra-roots", nil).get("extra_roots.0.id"), nil).is("ok", "true")
	s.do(read, nil).is("ok", "false")

	events := s.listen("GET /api/events", nil)
	events.next("workspace", "")
	id := s.do("POST /api/workspace/switch", fields{"path": docs.Path}).get("workspace.id")
	events.next("workspace", "").is("root", docs.Path)
	s.do("GET /api/ide/list", nil).is("entries.0.name", "spec.txt")
	s.do("GET /api/ide/git/status", nil).is("repository", "false")
	s.do("POST /api/ide/delete", fields{"path": "spec.txt"}, "Kazma-Workspace", url.PathEscape(s.Path)).says(http.StatusConflict, "nothing was done")
	s.do("POST /api/workspace/clone", fields{"url": s.Path, "path": docs.Abs("copy")}).is("workspace.root", docs.Abs("copy"))
	s.do("GET /api/ide/read?path=cart/cart.go", nil).is("content", cart)
	s.do("POST /api/workspace/switch", fields{"workspace_id": id}).is("ok", "true")
	s.do("GET /api/workspace/list", nil).is("root", docs.Path, "workspaces.#", "2")
}

// script is a model that writes its prompt to a file.
func script(r agenttest.Request) agenttest.Reply {
	if r.Last().Role == "tool" {
		return agenttest.Say("Written.")
	}
	return agenttest.Use("file_write", "path", "prompt.txt", "content", r.Prompt())
}

func TestAMessageRightAfterACancelGoesOnWithTheConversation(t *testing.T) {
	model := agenttest.Serve(t, script)
	s := serve(idetest.In(gittest.Folder(t, "").Init("a.txt", "a\n"), model.Env("openai")...))
	message := fields{"message": "write"}
	for range 5 {
		turn := s.listen("POST /api/chat/stream", message)
		message["conversation"] = turn.next("usage", "").get("conversation")
		turn.next("card", "")
		s.Check(turn.Close())
	}
	s.Says(model.Request(4).Body, "withdrawn")
	if strings.Contains(model.Request(4).Body, "Kazma ended before") {
		t.Error("a turn that was being cancelled was taken for a crash")
	}
	s.do("GET /api/chat/conversations", nil).is("conversations.#", "1")
}

func usesAgents(s *testServer) {
	s.do("GET /api/chat/models", nil).is("choices.0.label", agenttest.Model)
	turn := s.listen("POST /api/chat/stream", fields{"message": "first", "path": "cart/cart.go", "line": 3, "selection": "func Total", "selection_line": 3})
	s.do("POST /api/ide/cards/"+turn.next("card", "").get("card")+"/accept", nil).is("status", "ok")
	id := turn.next("done", "").is("stop", "finished").get("conversation")
	s.do("GET /api/ide/read?path=prompt.txt", nil).says(http.StatusOK, "first", "cart/cart.go", "func Total")

	// Leaving cancels the turn and withdraws its card.
	turn = s.listen("POST /api/chat/stream", fields{"message": "second", "conversation": id})
	card := turn.next("card", "").get("card")
	s.Check(turn.Close())
	s.await("GET /api/ide/cards/"+card, "withdrawn")
	s.await("GET /api/chat/conversations/"+id, "cancelled").says(http.StatusOK, "first", "Written.", "second")
	s.do("GET /api/chat/conversations", nil).is("conversations.#.title", `["first"]`)

	other := gittest.Folder(s.T, "")
	listed, err := s.Service.Add(s.Ctx, other.Path)
	s.Check(err)
	events := s.listen("GET /api/events", nil)
	s.do("POST /api/ide/swarm", fields{"instruction": "there", "workspace_id": listed.ID}).is("worker.root", other.Path)
	s.do("POST /api/ide/swarm", fields{"instruction": "here", "context": "some notes"}).is("worker.name", "worker-2")
	s.do("GET /api/ide/cards/"+events.next("cards", "worker-2").get("cards.0.id"), nil).says(http.StatusOK, "some notes")
	s.do("POST /api/ide/swarm/worker-2/cancel", nil).is("ok", "true")
	events.next("workers", "cancelled")
	s.do("GET /api/ide/swarm", nil).is("workers.1.state", "cancelled")
}

func TestAnOpenPageAttendsToConnectedAgents(t *testing.T) {
	s := serve(idetest.In(gittest.Folder(t, "").Init("a.txt", "a\n")))
	attended := func() bool {
		screens, err := ide.ReadPresences(s.W.Config().DataDir)
		s.Check(err)
		_, found := screens.Covering(s.Path)
		return found
	}
	if attended() {
		t.Fatal("a server with no page has nobody to ask")
	}
	s.listen("GET /api/events", nil).next("workspace", "")
	if !attended() {
		t.Fatal("the page is not known to the hooks")
	}
}
