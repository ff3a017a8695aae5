//go:build interop

package shell

import (
	"strings"
	"testing"
)

func TestNpmWorksConfined(t *testing.T) {
	spec := confined(t, "npm install --offline --no-audit --no-fund && npm test")
	spec.Env = append(spec.Env, "npm_config_update_notifier=false")
	write(t, spec.Dir+"/package.json", `{"name": "m", "version": "1.0.0", "scripts": {"test": "node t.js"}}`)
	write(t, spec.Dir+"/t.js", `require("fs").writeFileSync(require("os").tmpdir() + "/x", ""); console.log("passed")`)
	if got := run(t, spec); got.ExitCode != 0 || !got.Confined || !strings.Contains(got.Output, "passed") {
		t.Errorf("got %+v", got)
	}
}

func TestPythonWorksConfined(t *testing.T) {
	spec := confined(t, "")
	argv, err := Python(spec.Env)
	must(t, err)
	spec.Argv = append(argv, "-c", "import multiprocessing, os; multiprocessing.Lock(); os.openpty(); print('passed')")
	if got := run(t, spec); got != (Outcome{Output: "passed\n", Confined: true}) {
		t.Errorf("got %+v", got)
	}
}
