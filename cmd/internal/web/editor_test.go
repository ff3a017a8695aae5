package web

import (
	"net/http"
	"os"

	"kazma/core/ide"
	"kazma/gitread/gittest"
)

// asPage makes a request as the web editor does.
func (s *testServer) asPage(line string, body any) answer {
	s.T.Helper()
	return s.do(line, body, "Kazma-Page-Key", s.pageKey)
}

func (s *testServer) document(path string) fields {
	read := s.do("GET /api/ide/read?path="+path, nil)
	return fields{"path": path, "content": read.get("content"), "encoding": read.get("encoding"), "version": read.get("version"), "read_at": read.get("read_at")}
}

func servesAnEditor(s *testServer) {
	s.do("POST /api/ide/create", fields{"path": "docs/"}).says(http.StatusForbidden, "only the web editor")
	s.do("POST /api/ide/jobs", fields{"command": "echo no"}, "Kazma-Page-Key", "guess").says(http.StatusForbidden)
	s.do("POST /api/ide/write?accept=1", fields{"path": "a.txt", "content": ""}).says(http.StatusForbidden)
	s.asPage("POST /api/ide/create", fields{"path": "docs/"}).is("status", "ok")
	s.asPage("POST /api/ide/create", fields{"path": "docs/  "}).says(http.StatusOK, "only spaces")
	s.do("GET /api/ide/locate?q="+s.Abs("cart/cart.go")+":3:2", nil).is("paths", `["cart/cart.go"]`, "line", "3", "column", "2")

	s.Write("b.txt", "\ufeffone\r\ntwo\r\nthree\r\n")
	edited := fields{"base": s.document("b.txt"), "content": "mine\ntwo\nthree\n"}
	s.do("PUT /api/ide/drafts", edited).is("ok", "true")
	s.asPage("POST /api/ide/drafts/adopt", nil).is("drafts.0.content", "mine\r\ntwo\r\nthree\r\n", "drafts.0.base.encoding", "UTF-8 BOM")
	s.do("DELETE /api/ide/drafts?path=b.txt", nil).is("ok", "true")
	s.asPage("POST /api/ide/drafts/adopt", nil).is("drafts.#", "0")

	s.asPage("POST /api/ide/tools/file_move?accept=1", fields{"from": "b.txt", "to": "docs/c.txt"}).is("status", "ok")
	s.Write("docs/c.txt", "\ufeffone\r\ntwo\r\ntheirs\r\n")
	s.do("POST /api/ide/sync", edited).is("synced.disk.path", "docs/c.txt", "synced.content", "mine\r\ntwo\r\ntheirs\r\n", "synced.changes.0.old_from", "2")
	s.Write("docs/c.txt", "\ufeffclash\r\ntwo\r\ntheirs\r\n")
	s.do("POST /api/ide/sync", edited).is("synced.parts.0.disk", "clash\r\n", "synced.parts.0.edited", "mine\r\n", "synced.parts.1.edited", "two\r\ntheirs\r\n")
	s.Check(os.Remove(s.Abs("docs/c.txt")))
	s.do("POST /api/ide/sync", edited).is("synced.disk", "")

	job := s.asPage("POST /api/ide/jobs", fields{"command": `read name; echo "hello $name" > name.txt`}).is("status", "ok").get("card")
	s.asPage("POST /api/ide/jobs/"+job+"/input", fields{"line": "you"}).is("status", "ok")
	s.await("GET /api/ide/read?path=name.txt", "hello you")

	other, err := s.Service.Add(s.Ctx, gittest.Folder(s.T, "").Path)
	s.Check(err)
	s.do("DELETE /api/workspace/list/"+other.ID.String(), nil).is("ok", "true")
	s.do("GET /api/workspace/list", nil).is("workspaces.#", "0")

	id := s.Card("file_write", "path", "a.txt", "content", "late\n")
	s.do("POST /api/ide/cards/"+id.String()+"/withdraw", nil)
	s.do("POST /api/ide/cards/"+id.String()+"/choose", fields{"edits": fields{"a.txt": "typed\n"}}).is("status", string(ide.Error), "kept", "true")
	s.do("GET /api/ide/cards/"+id.String(), nil).is("detail.state", "withdrawn").says(http.StatusOK, "+typed")
	s.do("POST /api/ide/cards/"+id.String()+"/repropose", nil).is("status", "pending")
}
