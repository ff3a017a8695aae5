//go:build unix

package index

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"kazma/gitread/gittest"
)

// changeAtRandom does one of the things that decide what a search finds. Many fail, as when a file is in the way.
func changeAtRandom(d gittest.Dir, random *rand.Rand) {
	pick := func(names ...string) string { return names[random.IntN(len(names))] }
	folder := func() string {
		return d.Abs(filepath.Join(pick(".", ".", "a", "build"), pick(".", ".", ".", "b", "dist")))
	}
	file := func() string { return filepath.Join(folder(), pick("x.go", "y.go", "z.log")) }
	write := func(path, text string) {
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		_ = os.WriteFile(path, []byte(text), 0o644)
	}
	git := func(dir string, args ...string) {
		cmd := exec.Command(d.Program, args...)
		cmd.Dir, cmd.Env = dir, d.Env
		_ = cmd.Run()
	}
	source := goFile(pick("Alpha", "Alpha", "Bravo"))
	switch random.IntN(20) {
	case 0:
		write(d.Abs("../saved"), source)
		_ = os.Rename(d.Abs("../saved"), file())
	case 1:
		_ = os.Remove(file())
	case 2:
		_ = os.Rename(filepath.Join(folder(), "b"), filepath.Join(folder(), pick("dist", "b", "a")))
	case 3, 12, 13, 14:
		write(filepath.Join(folder(), ".gitignore"), pick("", "*.log\n", "b/\n", "*\n", "x.go\n", "!*.log\n"))
	case 4:
		_ = os.Remove(filepath.Join(folder(), pick(".gitignore", "package.json", "CACHEDIR.TAG")))
	case 5:
		write(filepath.Join(folder(), pick("package.json", "package.json", "CACHEDIR.TAG")), "")
	case 6:
		git(folder(), "add", "-f", pick(".", "x.go", "z.log"))
	case 7:
		git(folder(), "rm", "-rf", "--cached", ".")
	case 8:
		_ = os.Symlink(pick("x.go", "../a"), filepath.Join(folder(), pick("y.go", "b")))
	case 9:
		write(d.Abs(".git/info/exclude"), pick("", "a/\n", "y.go\n"))
	case 10:
		git(filepath.Join(folder(), "b"), "init", "-q")
	case 11:
		_ = os.RemoveAll(filepath.Join(folder(), pick("b", "b/.git", "dist")))
	default:
		write(file(), source)
	}
}

// Whatever is stored or watched, a search finds what one without any of that finds. KAZMA_SEARCH_SEEDS runs more cases.
func TestStoredListsAndFiltersAreNeverStale(t *testing.T) {
	seeds, _ := strconv.Atoi(os.Getenv("KAZMA_SEARCH_SEEDS"))
	for seed := range max(seeds, 2) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 23))
			d := gittest.Folder(t, "").Init("x.go", goFile("Alpha"))
			for _, name := range list("z.log", "b/x.go", "a/x.go", "a/z.log", "a/b/y.go", "build/x.go", "dist/y.go") {
				d.Write(name, goFile("Alpha"))
			}
			if seed%2 == 1 {
				open(d, true)
			}
			for step := range 50 {
				changeAtRandom(d, random)
				if random.IntN(4) > 0 {
					awaitSettled(d)
				}
				q := Query{Pattern: "Alpha"}
				plain := open(d, false, func(o *Options) { o.Database = "" })
				want := filesWith(t, plain, q)
				same(t, filesWith(t, open(d, false), q), want)
				var defined []string
				for _, path := range want {
					if filepath.Ext(path) == ".go" {
						defined = append(defined, path+" Alpha")
					}
				}
				same(t, symbols(t, open(d, false), q), defined)
				if t.Failed() {
					t.Fatalf("after step %d", step)
				}
			}
		})
	}
}
