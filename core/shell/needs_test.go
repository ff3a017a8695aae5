package shell

import (
	"strings"
	"testing"
)

func TestNeedKnowsWhatWorksWithoutTheNetwork(t *testing.T) {
	for line, want := range map[string]string{
		"npm test": "", "npm run install": "", "npm ci --offline": "", "go build ./...": "", "go run ./cmd": "", "git commit -m push": "", "cargo test": "",
		"curl http://localhost:8080/": "", "curl -s http://127.0.0.1:1/": "", "yarn test": "", "pip list": "", "uv run pytest": "", "sh -c true": "", "timeout 5": "",
		"npm i": "install", "pnpm --filter web add react": "install", "yarn": "install", ".venv/bin/pip3.12 install six": "install",
		"env A=1 timeout 1m uv pip install six": "install", "python3 -m pip install -e .": "install", "go mod tidy": "install", "go run x.org/y@v1": "install",
		"git -c a=b push origin": "git remote", "docker ps": "container", "ssh host": "credentials", "wget https://example.invalid/a": "example.invalid",
	} {
		if got := Need(strings.Fields(line)); !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s needs %q, want %q", line, got, want)
		}
	}
}
