package web

import "net/http"

func reviewsATurn(s *testServer) {
	events := s.listen("GET /api/events", nil)
	events.next("workspace", "")
	s.do("GET /api/chat/mode", nil).is("mode", "ask", "modes.#", "4")
	s.do("PUT /api/chat/mode", fields{"mode": "edits"}).is("mode", "edits")
	events.next("chat", "")
	s.do("POST /api/chat/send", fields{"message": "first\nsecond"}).is("ok", "true")
	chat := s.await("GET /api/chat", `"type":"done"`).is("running", "false")
	s.do("GET /api/chat?from=1&transcript="+chat.get("transcript"), nil).is("from", "1")
	turn := s.do("GET /api/ide/turns", nil).is("turns.0.files", "1", "more", "false").get("turns.0.id")
	in := "?turn=" + turn

	version := s.do("GET /api/ide/review"+in, nil).is("review.files.0.path", "prompt.txt", "review.can_take_back", "true").get("review.files.0.version")
	s.do("GET /api/ide/review/rows"+in+"&path=prompt.txt&version="+version, nil).is("rows.0.kind", "heading", "rows.1.kind", "added")
	s.do("GET /api/ide/review/search"+in+"&q=SECOND", nil).is("lines.#.text", `["second"]`, "lines.0.path", "prompt.txt", "more", "false")
	s.do("GET /api/ide/review/search"+in+"&q=s&limit=1", nil).is("lines.#", "1", "more", "true")
	id := s.do("POST /api/ide/comments"+in, fields{"path": "prompt.txt", "version": version, "line": 1, "text": "why?"}).get("comment.id")
	s.do("PUT /api/ide/comments/"+id, fields{"text": "why this line?"}).is("ok", "true")
	other := s.do("POST /api/ide/comments", fields{"path": "a.txt", "line": 2, "text": "never mind"}).get("comment.id")
	s.do("DELETE /api/ide/comments/"+other, nil).is("ok", "true")
	s.do("GET /api/ide/comments", nil).is("comments.#.text", `["why this line?"]`)
	s.do("POST /api/ide/review/seen"+in, fields{"path": "prompt.txt", "version": "older", "seen": true}).is("stale", "true")
	s.do("POST /api/ide/review/seen"+in, fields{"path": "prompt.txt", "version": version, "seen": true}).is("ok", "true")
	s.do("GET /api/ide/review"+in, nil).is("review.files.0.seen", "true", "review.unsent", "1 comment")

	s.do("POST /api/ide/comments/send"+in, fields{"to": "chat"}).is("ok", "true")
	s.await("GET /api/ide/read?path=prompt.txt", "why this line?")
	s.await("GET /api/chat", `"running":false`)
	s.do("GET /api/ide/comments", nil).is("comments.#", "0")

	s.do("GET /api/ide/turns/"+turn+"/rewind", nil).is("blocked", "false").says(http.StatusOK, "1 later one")
	s.do("POST /api/ide/turns/"+turn+"/rewind", nil).is("status", "ok")
	s.do("GET /api/ide/read?path=prompt.txt", nil).is("missing", "true")
	s.do("GET /api/chat", nil).is("events.#(type==prompt)#", "[]")

	// A turn that waits for its card goes on without any connection, until it is stopped.
	s.do("PUT /api/chat/mode", fields{"mode": "ask"})
	s.do("POST /api/chat/send", fields{"message": "third"})
	s.await("GET /api/chat", `"type":"card"`)
	s.do("POST /api/chat/send", fields{"message": "fourth"})
	s.do("POST /api/chat/open", nil).says(http.StatusBadRequest, "middle of a turn")
	s.do("POST /api/chat/stop", nil).is("unsent", `["fourth"]`)
	s.await("GET /api/chat", `"running":false`)
	s.do("POST /api/chat/open", fields{"conversation": chat.get("conversation")}).is("ok", "true")
	s.do("GET /api/chat", nil).is("events.0.text", "first\nsecond")
}

func reviewsACard(s *testServer) {
	id := s.Card("file_write", "path", "a.txt", "content", "one\n2\n3\n4\n5\n6\n7\n8\n9\nten\n").String()
	in := "?card=" + id
	first := fields{"path": "a.txt", "lines": fields{"1": []int{}}}
	s.do("POST /api/ide/review/leave-out"+in, fields{"path": "a.txt"}).is("ok", "true")
	s.do("POST /api/ide/review/put-back"+in, first).is("ok", "true")
	s.do("GET /api/ide/review/rows"+in+"&path=a.txt&unfold=5-6", nil).is("rows.#(out==true)#.text", `[["10"],["ten"]]`, "rows.#(new==5).text.0", "5")
	s.do("POST /api/ide/cards/"+id+"/accept", nil).is("status", "ok")

	s.do("POST /api/ide/review/stage", first).is("status", "ok")
	s.do("POST /api/ide/review/take-back", first).is("status", "ok")
	s.do("GET /api/ide/review", nil).is("review.files.#", "0", "review.unsent", "1 change taken back")
	s.Says(s.Git("diff", "--cached"), "+one")
	s.do("POST /api/ide/comments/send", fields{"to": "client"}).says(http.StatusOK, "Taken back")
	s.do("POST /api/ide/comments/send", fields{"to": "client"}).says(http.StatusBadRequest, "nothing to send")
}
