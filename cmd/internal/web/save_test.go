package web

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"kazma/core/ide/idetest"
)

// edit reads a file, and returns the save of a browser that has replaced one text in it.
func (s *testServer) edit(path, old, fresh string) (save fields, base string) {
	s.T.Helper()
	doc := s.do("GET /api/ide/read?path="+path, nil).is("ok", "true")
	typed := strings.Replace(strings.ReplaceAll(doc.get("content"), "\r\n", "\n"), old, fresh, 1)
	return fields{"path": path, "content": typed, "version": doc.get("version")}, doc.get("content")
}

func TestSaveKeepsEndingsAndEncoding(t *testing.T) {
	s := serve(idetest.New(t, "a.txt", "a\n"))
	for before, after := range map[string]string{
		"a\r\nb\nc\r\nd":                    "a\r\nb\nx\r\ny\r\nd",
		"\ufeffé\r\nc\r\n":                  "\ufeffé\r\nx\r\ny\r\n",
		"\xe9 c \xef\x9e\x80 \xc3\xa9\n":    "\xe9 x\ny \xef\x9e\x80 \xc3\xa9\n",
		"\uf7e9 c\n":                        "\uf7e9 x\ny\n",
		"\xfe\xff\x00\xe9\x00c\x00\r\x00\n": "\xfe\xff\x00\xe9\x00x\x00\r\x00\n\x00y\x00\r\x00\n",
	} {
		s.Write("a.txt", before)
		save, _ := s.edit("a.txt", "c", "x\ny")
		s.apply("POST /api/ide/save", save)
		s.Holds("a.txt", after)
		save, _ = s.edit("a.txt", "", "")
		s.do("POST /api/ide/save", save).is("status", "ok", "card", "")
	}
	s.Write("a.txt", "caf\xe9\n")
	save, _ := s.edit("a.txt", "c", "ç")
	s.do("POST /api/ide/save", save).says(http.StatusOK, "not UTF-8").is("ok", "false")
}

func TestSaveOverwritesNoChange(t *testing.T) {
	s := serve(idetest.New(t, "a.txt", "\ufeffa\r\nb\r\nc\r\n"))
	save, base := s.edit("a.txt", "a", "mine")
	stale := func(body fields) {
		t.Helper()
		s.do("POST /api/ide/save", body).is("ok", "false", "stale", "true")
	}
	stale(fields{"path": "a.txt", "content": "a new file\n"})
	stale(fields{"path": "a.txt", "content": "a new file\n", "base": ""})

	// A change between the card and its acceptance.
	card := s.card("POST /api/ide/save", save)
	s.Write("a.txt", "\ufefftheirs\r\nb\r\nc\r\n")
	s.do("POST "+card+"/accept", nil).is("ok", "false")
	stale(save)
	save["base"] = base
	stale(save)
	s.Holds("a.txt", "\ufefftheirs\r\nb\r\nc\r\n")

	s.Check(os.Remove(s.Abs("a.txt")))
	stale(save)
	s.Write("a.txt", "\ufeffa\r\nb\r\ntheirs\r\n")
	s.apply("POST /api/ide/save", save)
	s.Holds("a.txt", "\ufeffmine\r\nb\r\ntheirs\r\n")
}
