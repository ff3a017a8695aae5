package web

import (
	"io/fs"
	"regexp"
	"testing"

	"kazma/core/ide/idetest"
)

func TestThePagesFilesAndCodeMirrorAreServed(t *testing.T) {
	s := serve(idetest.New(t))
	links := regexp.MustCompile(`(?:href|src)="(/static/[^"]+)"`).FindAllStringSubmatch(s.do("GET /ide", nil).text, -1)
	if len(links) == 0 {
		t.Fatal("the page links to no file")
	}
	for _, link := range links {
		s.do("GET "+link[1], nil).says(200)
	}
	vendored, err := fs.ReadDir(assets, "third_party/codemirror")
	s.Check(err)
	for _, file := range vendored {
		s.do("GET /static/codemirror/"+file.Name(), nil).says(200)
	}
	s.do("GET /static/codemirror/LICENSE", nil).says(200, "MIT License")
}
