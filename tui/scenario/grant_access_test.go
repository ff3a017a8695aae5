//go:build unix

package scenario

import (
	"os"
	"path/filepath"
	"testing"
)

func TestGrantAPathAddARootAndRevokeBoth(t *testing.T) {
	app := startShop(t)
	outside := filepath.Join(filepath.Dir(app.Dir), "outside")
	if err := os.Mkdir(outside, 0o755); err != nil {
		t.Fatal(err)
	}
	mayList := func(want bool) {
		t.Helper()
		if r := app.Run("tool", "file_list", `{"path":"../outside"}`); (r.Code == 0) != want {
			t.Fatalf("listing gave %+v", r)
		}
	}
	call(t, app, "request_path_access", map[string]any{"path": outside, "mode": "read", "reason": "the schema"})
	app.Press("f5").Sees("Reason: the schema", ready).Press("a").Sees("No cards waiting")
	mayList(true)
	command(app, "Show access").Sees("until ").Press("d").Sees("Revoked")
	mayList(false)
	app.Press("a").Type("nowhere\n").Sees("✗").Press("a").Type(outside + "\n").Sees("Agents may now read")
	mayList(true)
	app.Press("d").Sees("Agents reach only this workspace")
	mayList(false)
}
