package index

import (
	"errors"
	"os"
	"strings"
	"testing"

	"kazma/gitread/gittest"
)

// writeNeedles writes a file that holds "needle" at each path.
func writeNeedles(d gittest.Dir, paths ...string) {
	d.T.Helper()
	for _, name := range paths {
		d.Write(name, "needle\n")
	}
}

func needleIn(path string) Query { return Query{Pattern: "needle", Path: path} }

func TestScopeInRepository(t *testing.T) {
	eachMode(t, func(t *testing.T, d gittest.Dir, live bool) {
		writeNeedles(d, "a.txt", "build/pkg.go", "cache/c.go", "forced.log", "gone.txt", "node_modules/tracked/i.js", "out/kept.txt", "é \"x\"\n.txt")
		d.Init("binary", "needle\x00")
		library := d.Sub("../library").Init("l.txt", "needle\n", ".gitignore", "*.tmp\n")
		d.Git("submodule", "add", "-q", library.Path, "lib")
		d.Commit("rules", ".gitignore", "*.log\nout/\n")
		d.Check(os.Remove(d.Abs("gone.txt")))
		d.Sub("embedded").Init()
		writeNeedles(d, ".hidden", "new.txt", "build/new.go", "lib/new.txt", "embedded/e.txt",
			"internal/build/b.go", "web/package.json", "web/build/w.js",
			"ignored.log", "out/o.txt", "lib/x.tmp", "web/dist/d.js", "web/node_modules/m.js", "__pycache__/p.txt", "myenv/pyvenv.cfg", "myenv/lib/v.py",
			"tagged/CACHEDIR.TAG", "conda/conda-meta/history", "conda/lib/c.py", "data/store.txt", "../outside/secret.txt")
		d.Check(os.Symlink("../outside/secret.txt", d.Abs("link.txt")))
		d.Check(os.Symlink("../outside", d.Abs("linked")))
		x := open(d, live, func(o *Options) { o.Exclude = list(d.Abs("data")) })

		same(t, filesWith(t, x, needleIn("")), list(".hidden", "a.txt", "build/new.go", "build/pkg.go", "cache/c.go", "embedded/e.txt",
			"forced.log", "internal/build/b.go", "lib/l.txt", "lib/new.txt", "new.txt", "out/kept.txt", "web/package.json", "é \"x\"\n.txt"))
		for path, want := range map[string][]string{
			"out": list("out/kept.txt", "out/o.txt"), "web/dist": list("web/dist/d.js"), "web/node_modules": list("web/node_modules/m.js"),
			"ignored.log": list("ignored.log"), "lib": list("lib/l.txt", "lib/new.txt"), d.Abs("cache"): list("cache/c.go"), "binary": nil,
		} {
			same(t, filesWith(t, x, needleIn(path)), want)
		}
		for path, want := range map[string]string{
			"..": "outside the workspace", "link.txt": "outside the workspace", "linked": "outside the workspace", "../work2": "outside the workspace",
			"data": "Kazma's own data", "data/store.txt": "Kazma's own data", "nonesuch": "no such file",
		} {
			var bad *QueryError
			if err := x.Text(t.Context(), needleIn(path), func(Hit) bool { return true }); !errors.As(err, &bad) || !strings.Contains(bad.Reason, want) {
				t.Errorf("%s: got %v, want %q", path, err, want)
			}
		}
	})
}

func TestScopeOutsideRepository(t *testing.T) {
	eachMode(t, func(t *testing.T, d gittest.Dir, live bool) {
		d.Sub("repo").Init(".gitignore", "*.log\n")
		writeNeedles(d, "a.txt", "a.log", "repo/r.txt", "repo/r.log", "node_modules/m.js", ".venv/v.py", "env/pyvenv.cfg", "build/b.txt", "target/t.txt", "Cargo.toml", "data/d.txt")
		x := open(d, live, func(o *Options) { o.Exclude = list(d.Abs("data")) })
		same(t, filesWith(t, x, needleIn("")), list("Cargo.toml", "a.log", "a.txt", "build/b.txt", "repo/r.txt"))
		same(t, filesWith(t, x, needleIn("target")), list("target/t.txt"))
	})
}

func TestWorkspaceBelowTheTop(t *testing.T) {
	eachMode(t, func(t *testing.T, d gittest.Dir, live bool) {
		d.Init("other.txt", "needle\n", "app/a.txt", "needle\n", ".gitignore", "*.log\nscratch/\n")
		writeNeedles(d, "app/a.log", "scratch/s.txt")
		same(t, filesWith(t, open(d.Sub("app"), live), needleIn("")), list("a.txt"))
		same(t, filesWith(t, open(d.Sub("scratch"), live), needleIn("")), list("s.txt"))
	})
}

func TestGrantedFolder(t *testing.T) {
	eachMode(t, func(t *testing.T, d gittest.Dir, live bool) {
		granted := d.Sub("../granted").Init("g.go", goFile("needle"), ".gitignore", "*.log\n")
		writeNeedles(granted, "g.log")
		denied := errors.New("denied")
		x := open(d, live, func(o *Options) {
			o.Allow = func(abs string) error {
				if _, inside := relative(granted.Path, abs); !inside {
					return denied
				}
				return nil
			}
		})
		same(t, filesWith(t, x, needleIn("../granted")), list(granted.Abs("g.go")))
		same(t, symbols(t, x, needleIn("../granted")), list(granted.Abs("g.go")+" needle"))
		_, err := x.Symbols(t.Context(), needleIn("../home"))
		same(t, err, denied)
	})
}

func TestGlobsAndLimits(t *testing.T) {
	eachMode(t, func(t *testing.T, d gittest.Dir, live bool) {
		writeNeedles(d.Init(), "a.go", "src/b.go", "src/deep/c.ts", "src/deep/d.tsx", "src.txt", "src2/e.go")
		x := open(d, live)
		for q, want := range map[*Query][]string{
			{Glob: "*.go"}:                   list("a.go", "src/b.go", "src2/e.go"),
			{Glob: "!*.go"}:                  list("src.txt", "src/deep/c.ts", "src/deep/d.tsx"),
			{Glob: "src/**/*.{ts,tsx}"}:      list("src/deep/c.ts", "src/deep/d.tsx"),
			{Glob: "deep/*.ts", Path: "src"}: list("src/deep/c.ts"),
			{Path: "src"}:                    list("src/b.go", "src/deep/c.ts", "src/deep/d.tsx"),
			{Path: ".", Limit: 2}:            list("a.go", "src.txt"),
		} {
			q.Pattern = "needle"
			same(t, filesWith(t, x, *q), want)
		}
	})
}

func TestTrackedFolderReplacedByALink(t *testing.T) {
	eachMode(t, func(t *testing.T, d gittest.Dir, live bool) {
		x := open(d.Init("dir/a.go", "package p\n", "b.go", "package p\n"), live)
		d.Write("../outside/a.go", goFile("needle"))
		for name, target := range map[string]string{"dir": "../outside", "b.go": "../outside/a.go"} {
			d.Check(os.RemoveAll(d.Abs(name)))
			d.Check(os.Symlink(target, d.Abs(name)))
		}
		same(t, filesWith(t, x, needleIn("")), nil)
		same(t, symbols(t, x, needleIn("")), nil)
	})
}
