package web

import (
	"embed"
	"errors"
	"io/fs"
	"net/http"
	"path"
	"strings"

	"kazma/core/ide"
)

//go:embed static third_party openapi.yaml
var assets embed.FS

// handler answers a call. It returns neither a reply nor an error if it has answered by itself.
type handler func(*call) (*reply, error)

// routes returns the API's handlers by pattern. A test checks them against openapi.yaml.
func routes() map[string]handler {
	all := map[string]handler{
		"GET /api/ide/read":     (*call).read,
		"GET /api/ide/list":     (*call).folder,
		"GET /api/ide/grep":     (*call).grep,
		"GET /api/ide/codebase": (*call).codebase,
		"GET /api/ide/search":   (*call).search,
		"GET /api/ide/files":    (*call).findFiles,
		"POST /api/ide/diff":    (*call).compare,
		"POST /api/ide/save":    (*call).save,

		"GET /api/ide/locate":           (*call).locate,
		"POST /api/ide/sync":            (*call).syncDocument,
		"POST /api/ide/create":          (*call).create,
		"POST /api/ide/drafts/adopt":    (*call).adoptDrafts,
		"PUT /api/ide/drafts":           (*call).saveDraft,
		"DELETE /api/ide/drafts":        (*call).dropDraft,
		"POST /api/ide/jobs":            (*call).startJob,
		"POST /api/ide/jobs/{id}/input": withID((*call).typeIntoJob),

		"GET /api/ide/turns":              (*call).listTurns,
		"GET /api/ide/turns/{id}/rewind":  withID((*call).previewRewind),
		"POST /api/ide/turns/{id}/rewind": withID((*call).rewind),
		"GET /api/ide/review":             (*call).review,
		"GET /api/ide/review/rows":        (*call).reviewRows,
		"GET /api/ide/review/search":      (*call).searchReview,
		"POST /api/ide/review/seen":       (*call).setSeen,
		"POST /api/ide/review/take-back":  actOnPart((*call).takeBack),
		"POST /api/ide/review/stage":      actOnPart((*call).stagePart),
		"POST /api/ide/review/leave-out":  actOnPart((*call).leaveOut),
		"POST /api/ide/review/put-back":   actOnPart((*call).putBack),
		"GET /api/ide/comments":           (*call).comments,
		"POST /api/ide/comments":          (*call).addComment,
		"PUT /api/ide/comments/{id}":      withID((*call).editComment),
		"DELETE /api/ide/comments/{id}":   withID((*call).removeComment),
		"POST /api/ide/comments/send":     (*call).sendComments,

		"GET /api/chat":       (*call).chatState,
		"POST /api/chat/send": (*call).sendMessage,
		"POST /api/chat/stop": (*call).stopTurn,
		"POST /api/chat/open": (*call).openConversation,
		"GET /api/chat/mode":  (*call).modes,
		"PUT /api/chat/mode":  (*call).setMode,

		"POST /api/ide/write":        tool("file_write"),
		"POST /api/ide/delete":       tool("file_delete"),
		"POST /api/ide/patch":        tool("file_apply_patch_set"),
		"POST /api/ide/run":          tool("shell_exec"),
		"POST /api/ide/runfile":      tool("run_file"),
		"POST /api/ide/lsp":          tool("lsp"),
		"POST /api/ide/tools/{name}": func(c *call) (*reply, error) { return tool(c.in.PathValue("name"))(c) },

		"POST /api/ide/git":       (*call).git,
		"GET /api/ide/git/status": (*call).gitStatus,
		"GET /api/ide/git/diff":   (*call).gitDiff,

		"GET /api/ide/cards":                 (*call).cards,
		"GET /api/ide/cards/{id}":            withID((*call).card),
		"GET /api/ide/cards/{id}/proposed":   withID((*call).proposed),
		"POST /api/ide/cards/{id}/choose":    withID((*call).choose),
		"POST /api/ide/cards/{id}/accept":    withID((*call).accept),
		"POST /api/ide/cards/{id}/reject":    withID((*call).reject),
		"POST /api/ide/cards/{id}/cancel":    withID((*call).cancel),
		"POST /api/ide/cards/{id}/repropose": withID((*call).proposeAgain),
		"POST /api/ide/cards/{id}/withdraw":  withID((*call).withdraw),
		"POST /api/ide/cards/{id}/undo":      withID((*call).undo),
		"GET /api/ide/cards/{id}/undo":       withID((*call).undoTarget),
		"GET /api/ide/cards/undo":            func(c *call) (*reply, error) { return c.undoTarget(0) },
		"POST /api/ide/cards/undo":           func(c *call) (*reply, error) { return c.undo(0) },

		"GET /api/ide/checkpoints":               (*call).checkpoints,
		"GET /api/ide/checkpoints/{id}/review":   withID((*call).reviewCheckpoint),
		"POST /api/ide/checkpoints/{id}/restore": withID((*call).restore),

		"GET /api/workspace/extra-roots":    (*call).extraRoots,
		"PUT /api/workspace/extra-roots":    (*call).setExtraRoots,
		"DELETE /api/workspace/grants/{id}": withID((*call).revoke),
		"GET /api/workspace/rules":          (*call).rules,
		"DELETE /api/workspace/rules/{id}":  withID((*call).removeRule),

		"POST /api/ide/swarm":               (*call).startWorker,
		"GET /api/ide/swarm":                (*call).workers,
		"POST /api/ide/swarm/{name}/cancel": (*call).cancelWorker,
		"POST /api/chat/stream":             (*call).chat,
		"GET /api/chat/models":              (*call).models,
		"GET /api/chat/conversations":       (*call).conversations,
		"GET /api/chat/conversations/{id}":  withID((*call).conversation),
		"GET /api/events":                   (*call).events,
	}
	for pattern, inner := range all {
		all[pattern] = func(c *call) (*reply, error) {
			if err := c.resolveWorkspace(); err != nil {
				return nil, err
			}
			return inner(c)
		}
	}
	// These work even when the workspace's folder is gone, so that the user can choose another.
	all["GET /api/workspace/list"] = (*call).workspaces
	all["POST /api/workspace/switch"] = (*call).switchWorkspace
	all["POST /api/workspace/clone"] = (*call).clone
	all["DELETE /api/workspace/list/{id}"] = withID((*call).removeWorkspace)
	all["GET /api/openapi.yaml"] = asset("openapi.yaml")
	return all
}

func withID(inner func(*call, ide.ID) (*reply, error)) handler {
	return func(c *call) (*reply, error) {
		id, err := ide.ParseID(c.in.PathValue("id"))
		if err != nil {
			return nil, statusError{err, http.StatusNotFound}
		}
		r, err := inner(c, id)
		if r != nil && errors.Is(r.Err(), ide.ErrNotFound) {
			return nil, r.Err()
		}
		return r, err
	}
}

func asset(name string) handler {
	return func(c *call) (*reply, error) {
		data, err := fs.ReadFile(assets, name)
		if err != nil {
			return nil, statusErrorf(http.StatusNotFound, "there is no file %s", name)
		}
		// The mime package is not used, because on Windows it can report a script as plain text.
		c.out.Header().Set("Content-Type", map[string]string{
			".html": "text/html; charset=utf-8", ".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8",
			".svg": "image/svg+xml", ".yaml": "application/yaml", "": "text/plain",
		}[path.Ext(name)])
		_ = c.write(data) // a client that has left needs no answer
		return nil, nil
	}
}

func (s *Server) handler() http.Handler {
	begin := func(w http.ResponseWriter, r *http.Request) *call {
		return &call{Server: s, ctx: r.Context(), in: r, out: w}
	}
	mux := http.NewServeMux()
	add := func(pattern string, handle handler) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			c := begin(w, r)
			if reply, err := handle(c); err != nil {
				c.fail(err)
			} else if reply != nil {
				c.respond(http.StatusOK, reply)
			}
		})
	}
	for pattern, handle := range routes() {
		add(pattern, handle)
	}
	mux.Handle("GET /{$}", http.RedirectHandler("/ide", http.StatusSeeOther))
	add("GET /ide", asset("static/ide.html"))
	add("GET /static/", func(c *call) (*reply, error) { return asset(c.in.URL.Path[1:])(c) })
	add("GET /static/codemirror/{file}", func(c *call) (*reply, error) {
		return asset("third_party/codemirror/" + c.in.PathValue("file"))(c)
	})
	add("/", func(c *call) (*reply, error) { return nil, noRouteError(c, mux) })
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.auth.authorize(begin(w, r)) {
			mux.ServeHTTP(w, r)
		}
	})
}

// noRouteError returns the 404 or 405 error for a request. The mux would send it as plain text,
// but clients expect JSON.
func noRouteError(c *call, mux *http.ServeMux) error {
	var methods []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
		if _, pattern := mux.Handler(&http.Request{Method: method, URL: c.in.URL}); pattern != "/" {
			methods = append(methods, method)
		}
	}
	if methods == nil {
		return statusErrorf(http.StatusNotFound, "there is no route %s; /api/openapi.yaml lists them", c.in.URL.Path)
	}
	c.out.Header().Set("Allow", strings.Join(methods, ", "))
	return statusErrorf(http.StatusMethodNotAllowed, "%s does not take %s; use %s", c.in.URL.Path, c.in.Method, strings.Join(methods, " or "))
}
