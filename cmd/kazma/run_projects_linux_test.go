//go:build interop

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"kazma/core/agent/agenttest"
	"kazma/core/ide/idetest"
)

// project is a small project whose test passes, and which depends on something in an ignored folder or a cache.
type project struct {
	files []string
	// install runs once, in the user's tree. Test prints "got 3" if source has been broken.
	install, test, source string
}

// editableBackend is a build backend that needs no download. Like hatchling and flit, it installs the absolute path of the sources.
const editableBackend = `import os, zipfile

def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    name = "shop-1-py3-none-any.whl"
    with zipfile.ZipFile(os.path.join(wheel_directory, name), "w") as wheel:
        wheel.writestr("shop.pth", os.path.abspath("src"))
        wheel.writestr("shop-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: shop\nVersion: 1\n")
        wheel.writestr("shop-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr("shop-1.dist-info/RECORD", "")
    return name
`

func projects() map[string]project {
	return map[string]project{
		"python": {
			files: []string{
				".gitignore", ".venv\n__pycache__\n", "backend.py", editableBackend, "src/shop.py", "total = 1 + 1\n",
				"pyproject.toml", "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']\n",
				"tests/check.py", "import shop\nassert shop.total == 2, f'got {shop.total}'\n",
			},
			install: "/usr/bin/python3 -m venv .venv && .venv/bin/pip install -q --no-index --disable-pip-version-check -e .",
			test:    ".venv/bin/python tests/check.py", source: "src/shop.py",
		},
		"npm": {
			files: []string{
				".gitignore", "node_modules\n", "package.json", `{"private": true, "workspaces": ["packages/*"]}`,
				"packages/sum/package.json", `{"name": "sum", "version": "1.0.0"}`, "packages/sum/index.js", "module.exports = 1 + 1\n",
				"packages/app/package.json", `{"name": "app", "version": "1.0.0", "dependencies": {"sum": "1.0.0"}, "scripts": {"test": "node check.js"}}`,
				"packages/app/check.js", "const sum = require('sum')\nif (sum !== 2) throw new Error('got ' + sum)\n",
			},
			install: "npm install --offline --no-audit --no-fund", test: "npm test --offline --workspace app", source: "packages/sum/index.js",
		},
		"go": {
			files: []string{
				"go.mod", "module shop\n\ngo 1.22\n", "shop.go", "package main\n\nconst total = 1 + 1\n",
				"shop_test.go", "package main\n\nimport \"testing\"\n\nfunc TestTotal(t *testing.T) {\n\tif total != 2 {\n\t\tt.Fatal(\"got\", total)\n\t}\n}\n",
			},
			install: "true", test: "go test ./...", source: "shop.go",
		},
		"rust": {
			files: []string{
				".gitignore", "target\n", "Cargo.toml", "[package]\nname = 'shop'\nversion = '1.0.0'\n", "src/lib.rs", "pub const TOTAL: i32 = 1 + 1;\n",
				"tests/check.rs", "extern crate shop;\n#[test]\nfn total() { assert!(shop::TOTAL == 2, \"got {}\", shop::TOTAL); }\n",
			},
			install: "cargo build --offline", test: "cargo test --offline --test check", source: "src/lib.rs",
		},
	}
}

// installProject makes a project's repository, and installs and tests it there. It returns a function that runs a script there.
func installProject(t *testing.T, p project) (d driver, inUsersTree func(script string)) {
	d = sandboxDriver(t, "KAZMA_SANDBOX_NAMESPACES=1", p.files...)
	home, err := os.UserHomeDir()
	d.Check(err)
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	d.Check(err)
	d.Env = append(d.Env, "RUSTUP_HOME="+filepath.Join(home, ".rustup"), "GOCACHE="+strings.TrimSpace(string(cache)), "npm_config_update_notifier=false")
	inUsersTree = func(script string) {
		t.Helper()
		cmd := exec.Command("sh", "-c", script)
		cmd.Dir, cmd.Env = d.Path, d.Env
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", script, err, output)
		}
	}
	inUsersTree(p.install + " && " + p.test)
	return d, inUsersTree
}

func TestTestsInASandboxTestTheCopy(t *testing.T) {
	for name, p := range projects() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d, inUsersTree := installProject(t, p)
			before := idetest.Tree(t, d.Path)
			breakAndTest := "sed -i 's/1 + 1/1 + 2/' " + p.source + " && " + p.test

			run := d.finish(d.command("", "run", "sh", "-c", breakAndTest))
			if run.code == 0 || !strings.Contains(run.stdout+run.stderr, "got 3") {
				t.Fatalf("under kazma run: %+v", run)
			}

			model := agenttest.Start(t, agenttest.Use("shell_exec", "command", breakAndTest), agenttest.Say("Broken."))
			d.Env = append(d.Env, model.Env("openai")...)
			d.must("", "ask", "--mode", "sandbox", "break it")
			containsAll(t, model.Request(1).Last().Text, "got 3")

			if cards := d.cards(); len(cards) != 2 || cards[0].Files != 1 || cards[1].Files != 1 {
				t.Fatalf("each sandbox must have one card of one file: %+v", cards)
			}
			if difference := idetest.Differ(idetest.Tree(t, d.Path), before); difference != "" {
				t.Fatal(difference)
			}
			inUsersTree(p.test)
		})
	}
}

func TestAFeatureOfFifteenStepsTakesOneDecision(t *testing.T) {
	d, inUsersTree := installProject(t, projects()["go"])
	var steps []agenttest.Reply
	for i := range 5 {
		steps = append(steps,
			agenttest.Use("file_write", "path", fmt.Sprintf("part%d.go", i), "content", fmt.Sprintf("package main\n\nconst part%d = total\n", i)),
			agenttest.Use("file_append", "path", "shop_test.go", "content", fmt.Sprintf("\nfunc TestPart%d(t *testing.T) { t.Log(part%[1]d) }\n", i)),
			agenttest.Use("shell_exec", "command", "go test -v ."))
	}
	model := agenttest.Start(t, append(steps, agenttest.Say("Built."))...)
	d.Env = append(d.Env, model.Env("openai")...)
	d.must("", "ask", "--mode", "sandbox", "build it")
	containsAll(t, model.Request(len(steps)).Last().Text, "PASS: TestPart4")

	cards := d.cards()
	if len(cards) != 1 || cards[0].Files != 6 {
		t.Fatalf("the waiting cards are %+v", cards)
	}
	d.must("", "cards", "accept", cards[0].ID.String())
	inUsersTree("go test -v . | grep 'PASS: TestPart4'")
}
