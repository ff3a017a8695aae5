package ide_test

import (
	"archive/tar"
	"compress/gzip"
	"database/sql"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"kazma/core/agent"
	"kazma/core/config"
	"kazma/core/ide"
	"kazma/core/ide/idetest"
	"kazma/gitread/gittest"
)

// unpack opens a data folder that a released Kazma wrote, beside the workspaces that it was
// written for, and at another path. These archives are never changed.
func unpack(t *testing.T, name string, statements ...string) *idetest.Fixture {
	dir := gittest.Folder(t, "")
	file, err := os.Open("testdata/stored/" + name + ".tar.gz")
	dir.Check(err)
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	dir.Check(err)
	archive := tar.NewReader(unzipped)
	for entry, err := archive.Next(); err != io.EOF; entry, err = archive.Next() {
		dir.Check(err)
		switch entry.Typeflag {
		case tar.TypeDir:
			dir.Sub(entry.Name)
		case tar.TypeSymlink:
			dir.Check(os.Symlink(entry.Linkname, dir.Abs(entry.Name)))
		default:
			data, err := io.ReadAll(archive)
			dir.Check(err)
			dir.Check(os.WriteFile(dir.Abs(entry.Name), data, entry.FileInfo().Mode().Perm()))
		}
	}
	db, err := sql.Open("sqlite", dir.Abs("data/kazma.db"))
	dir.Check(err)
	defer db.Close()
	_, err = db.Exec(`UPDATE workspaces SET root = iif(root LIKE '%/manual', ?, ?)`, dir.Abs("manual"), dir.Abs("shop"))
	dir.Check(err)
	for _, statement := range statements {
		_, err = db.Exec(statement)
		dir.Check(err)
	}
	return idetest.In(dir.Sub("shop"), "KAZMA_DATA_DIR="+dir.Abs("data"))
}

func TestFormat2OpensWhole(t *testing.T) {
	b := unpack(t, "format-2")
	shows := func(value any, err error) string {
		b.Check(err)
		return fmt.Sprintf("%+v", value)
	}
	crlf := strings.NewReplacer("\n", "\r\n").Replace

	cards, err := b.W.Cards.Proposals(b.Ctx)
	b.Check(err)
	var listed []string
	for _, card := range cards {
		listed = append(listed, fmt.Sprint(card.Tool, " ", card.Status))
	}
	b.Says(strings.Join(listed, ", "), "file_apply_patch_set applied, file_move applied, file_delete rejected, shell_exec applied, request_path_access applied, file_append pending")
	b.Says(b.Show(1).Text(), "dropped hunk 2")
	b.Says(ide.DiffText(b.Show(1).Proposed()), "+twelve")
	b.Is(b.W.Cards.Outcome(b.Ctx, 3), ide.Rejected, "keep it")
	if entries, err := b.W.Cards.Log(b.Ctx, 0); err != nil || len(entries) != 17 {
		t.Errorf("%d entries in the log, %v", len(entries), err)
	}

	b.Pass(time.Until(cards[4].Decided))
	b.Says(shows(b.W.Access.Grants(b.Ctx)), "Path:/opt Mode:read Label:manuals", "Path:/usr/share Mode:read Label:shared")
	b.Says(shows(b.W.Access.Rules(b.Ctx)), "[rm big.txt]")
	b.Says(shows(b.W.Language.Servers(b.Ctx)), "--stdio] Enabled:true")
	b.Says(shows(b.Service.Workspaces(b.Ctx)), "Active:true")

	b.Says(shows(b.W.Drafts.Adopt(b.Ctx)), "cart.txt")
	if _, draft, err := b.W.Drafts.Load(b.Ctx, "cart.txt"); err != nil || string(draft) != crlf(lines(12, 1, "draft one")) {
		t.Errorf("the draft is %q, %v", draft, err)
	}

	latest, err := agent.Latest(b.Ctx, b.W)
	b.Check(err)
	session, err := agent.Open(b.Ctx, b.Service, latest, agent.Options{})
	b.Check(err)
	defer session.Close()
	b.Says(shows(session.History(), nil), "How long is the cart?", "Type:result", "The cart has twelve lines.")

	b.Is(b.Accept(6), ide.OK)
	for _, id := range []ide.ID{4, 2, 1} {
		b.Is(b.W.Checkpoints.Undo(b.Ctx, id), ide.OK)
	}
	sameTree(b, map[string]string{"cart.txt": crlf(lines(13)), "old é.txt": "old\n", "big.txt": lines(30000)})
}

func TestAnOldRuleForAFormatterCoversOnlyItsCheck(t *testing.T) {
	b := unpack(t, "format-2", `INSERT INTO rules (workspace, words) SELECT workspaces.id, value FROM workspaces,
		json_each('[["black"], ["uv","run","black"], ["cargo","fmt"], ["go","test"]]')`)
	rules, err := b.W.Access.Rules(b.Ctx)
	b.Check(err)
	b.Says(fmt.Sprint(rules), "[black --check]", "[uv run black --check]", "[cargo fmt --check]", "[go test]")
	b.Is(b.Call("shell_exec", "command", "black ."), ide.Pending)
	if result := b.Call("shell_exec", "command", "black --check no-such-file.py"); result.Status == ide.Pending {
		t.Errorf("the check asks: %+v", result)
	}
}

func TestAStoreFromANewerKazmaIsLeftUntouched(t *testing.T) {
	b := unpack(t, "format-2")
	b.Check(b.Service.Close())
	db := database(b)
	_, err := db.Exec(`PRAGMA user_version = 999`)
	b.Check(err)
	b.Check(db.Close())
	before := idetest.Tree(t, b.Abs("../data"))

	settings, err := config.Load(b.Host)
	b.Check(err)
	_, err = ide.Open(b.Ctx, ide.Options{Config: settings})
	fails(b, err, "newer Kazma", "upgrade Kazma")
	if difference := idetest.Differ(idetest.Tree(t, b.Abs("../data")), before); difference != "" {
		t.Error(difference)
	}
}

func TestOldCardsGetTheKindOfTheirPlan(t *testing.T) {
	const insert = `INSERT INTO cards (workspace, kind, tool, source, status, summary, files, hunks, added, removed, created, plan)
		SELECT id, 'proposal', 'request', 'acp:other', 'withdrawn', '', 0, column1, 0, 0, 0, CAST(column2 AS BLOB) FROM workspaces, `
	b := unpack(t, "format-2", insert+`(VALUES (0, '{"errand":{"text":"make"}}'), (1, '{"errand":{}}'))`)
	// A process of the old release may still be running after the migration.
	_, err := database(b).Exec(insert + `(VALUES (0, '{"command":{"text":"git commit"}}'))`)
	b.Check(err)
	cards, err := b.W.Cards.Proposals(b.Ctx)
	b.Check(err)
	var kinds []string
	for _, card := range cards {
		kinds = append(kinds, string(card.Plan))
	}
	if got, want := strings.Join(kinds, " "), "changes changes changes command grant changes external external_edit command"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
