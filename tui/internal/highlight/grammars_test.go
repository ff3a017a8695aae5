package highlight

import (
	"archive/zip"
	"bytes"
	"flag"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/chroma/v2"
	chromalexers "github.com/alecthomas/chroma/v2/lexers"
)

var update = flag.Bool("update", false, "rewrite grammars.zip")

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// export returns chroma's grammar as XML.
func export(name string) []byte {
	lexer := chromalexers.Get(name)
	if name == "markdown" { // unwrap the Go code that handles front matter
		lexer = reflect.ValueOf(lexer).Elem().FieldByName("Lexer").Interface().(chroma.Lexer)
	}
	rules := must(lexer.(*chroma.RegexLexer).Rules()).Clone()
	for i, rule := range rules["root"] {
		// Go's raw strings are lexed as templates by Go code, which XML cannot hold.
		if name == "go" && strings.HasPrefix(rule.Pattern, "(`)") {
			rules["root"][i].Type = chroma.LiteralString
		}
	}
	return must(chroma.Marshal(chroma.MustNewLexer(lexer.Config(), func() chroma.Rules { return rules })))
}

func TestGrammarsMatchChroma(t *testing.T) {
	dir := must(exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "github.com/alecthomas/chroma/v2").Output())
	want := map[string][]byte{"COPYING": must(os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "COPYING")))}
	for _, l := range languages() {
		want[l.grammar+".xml"] = export(l.grammar)
	}
	if *update {
		var out bytes.Buffer
		w := zip.NewWriter(&out)
		for _, name := range slices.Sorted(maps.Keys(want)) {
			must(must(w.Create(name)).Write(want[name]))
		}
		must(0, w.Close())
		must(0, os.WriteFile("grammars.zip", out.Bytes(), 0o644))
		return
	}
	archive := must(zip.NewReader(strings.NewReader(grammars), int64(len(grammars))))
	sorted := func(b []byte) []string { return slices.Sorted(strings.Lines(string(b))) } // states come in any order
	for name, data := range want {
		if got, _ := fs.ReadFile(archive, name); !slices.Equal(sorted(got), sorted(data)) {
			t.Errorf("%s differs from chroma's: run go generate", name)
		}
	}
}
