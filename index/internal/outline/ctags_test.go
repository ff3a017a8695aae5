//go:build interop

package outline

import (
	"bufio"
	"bytes"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// TestFindsWhatCtagsFinds compares with Universal Ctags on the trees in
// KAZMA_CTAGS_TREES, a list like PATH. By default it takes some Go and C from Go's library.
func TestFindsWhatCtagsFinds(t *testing.T) {
	trees := filepath.SplitList(os.Getenv("KAZMA_CTAGS_TREES"))
	if len(trees) == 0 {
		goroot, err := exec.Command("go", "env", "GOROOT").Output()
		if err != nil {
			t.Fatal(err)
		}
		source := filepath.Join(strings.TrimSpace(string(goroot)), "src")
		trees = []string{filepath.Join(source, "net"), filepath.Join(source, "runtime", "cgo")}
	}
	for _, tree := range trees {
		t.Run(filepath.Base(tree), func(t *testing.T) {
			tags := ctags(t, tree)
			if len(tags) == 0 {
				t.Fatal("ctags found nothing")
			}
			total, missed := map[string]int{}, map[string][]string{}
			var file string
			var ours map[string][]int
			for _, tag := range tags {
				if tag.file != file {
					file, ours = tag.file, linesByName(t, tag.file)
				}
				total[tag.language]++
				isClause := tag.language == "Elixir" || tag.language == "Haskell" // ctags lists each clause of a function
				// The two may place a definition on different lines of its head.
				if !slices.ContainsFunc(ours[tag.name], func(line int) bool { return isClause || max(line-tag.line, tag.line-line) <= 3 }) {
					missed[tag.language] = append(missed[tag.language], tag.file+":"+strconv.Itoa(tag.line)+" "+tag.kind+" "+tag.name)
				}
			}
			for language, n := range total {
				misses := missed[language]
				share := 100 * float64(n-len(misses)) / float64(n)
				t.Logf("%s with %s: %.2f%% of %d", language, Parser, share, n)
				// In the languages that are read by patterns, many of the differences are mistakes of ctags.
				if Parser == "tree-sitter" && share < 98 && languageOf(strings.Split(misses[0], ":")[0]) <= php && language != "ObjectiveC" {
					t.Errorf("%s: under 98%%", language)
				}
				for i := 0; i < len(misses); i += 1 + len(misses)/12 {
					t.Log("  missed", misses[i])
				}
			}
		})
	}
}

type tag struct {
	name, file, kind, language string
	line                       int
}

func linesByName(t *testing.T, file string) map[string][]int {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	lines := map[string][]int{}
	for _, d := range Definitions(file, text) {
		name := strings.ReplaceAll(d.Name, " ", "")
		lines[name] = append(lines[name], d.Line)
	}
	return lines
}

// ctags lists the named functions, methods and types in a tree, file by file.
func ctags(t *testing.T, tree string) []tag {
	var files []string
	err := filepath.WalkDir(tree, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && (languageOf(path) >= golang && languageOf(path) <= php || languageOf(path) >= dart && languageOf(path) <= graphql) {
			if info, err := entry.Info(); err == nil && info.Size() <= 2<<20 {
				files = append(files, path)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("ctags", "--sort=no", "--map-MatLab=-.m", "--map-Perl6=-.pm", "--map-Perl=+.t", "--extras=-{anonymous}", "-x", "--_xformat=%N\t%F\t%K\t%l\t%n", "-L", "-")
	cmd.Stdin = strings.NewReader(strings.Join(files, "\n"))
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	kinds := strings.Fields("func function method singletonMethod methodSpec generator getter setter class struct union interface trait enum type typedef talias alias " +
		"subroutine implementation protocol message service rpc")
	var tags []tag
	for lines := bufio.NewScanner(bytes.NewReader(out)); lines.Scan(); {
		f := strings.Split(lines.Text(), "\t")
		if len(f) != 5 || f[0] == "_" || !slices.Contains(kinds, f[2]) && (f[2] != "member" || f[3] != "Python") {
			continue
		}
		if f[3] == "PHP" && f[2] == "alias" { // an import, which defines nothing
			continue
		}
		if f[3] == "JavaScript" && f[2] == "class" && !declaresClass(t, f[1], f[0]) {
			continue
		}
		if f[3] == "ObjectiveC" { // Kazma names a method by the first part of its selector
			f[0], _, _ = strings.Cut(f[0], ":")
		}
		line, _ := strconv.Atoi(f[4])
		tags = append(tags, tag{name: strings.ReplaceAll(f[0], " ", ""), file: f[1], kind: f[2], language: f[3], line: line})
	}
	return tags
}

// declaresClass tells a JavaScript class from the variables that ctags also calls one: all that hold an object.
func declaresClass(t *testing.T, file, name string) bool {
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return bytes.Contains(text, []byte("class "+name)) || bytes.Contains(text, []byte("function "+name))
}
