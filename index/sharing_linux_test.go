package index

import (
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kazma/gitread/gittest"
	"kazma/gitread/waittest"
)

// watchedRepository returns a repository and the index that watches it, once that answers commands.
func watchedRepository(t *testing.T, adjust ...func(*Options)) (gittest.Dir, *Index) {
	t.Parallel()
	d := gittest.Folder(t, "").Init(".gitignore", "*.log\n", "a.txt", "needle\n", "b.log", "needle\n")
	live := open(d, true, adjust...)
	waittest.Until(t, "the watcher answers", func() bool { _, ok := live.meetingPlace().Ask(t.Context()); return ok })
	return d, live
}

// withoutGit makes an index that would walk the folder, and so find ignored files, if it had to list them itself.
func withoutGit(o *Options) { o.Env = append(slices.Clone(o.Env), "PATH=") }

func TestACommandGetsItsListFromAWatcher(t *testing.T) {
	deep := filepath.Join(t.TempDir(), strings.Repeat("longer-than-an-address", 8))
	same(t, os.Mkdir(deep, 0o700), nil)
	inDeep := func(o *Options) { o.Database = filepath.Join(deep, "index.db") }
	d, live := watchedRepository(t, inDeep)
	// A busy machine may answer too late, which only makes the command list the files itself.
	waittest.Until(t, "a command uses the list", func() bool {
		return slices.Equal(filesWith(t, open(d, false, inDeep, withoutGit), needleIn("")), list("a.txt"))
	})
	d.Check(live.Close())
	same(t, filesWith(t, open(d, false, inDeep, withoutGit), needleIn("")), list("a.txt", "b.log"))
	left, err := os.ReadDir(live.meetingPlace().Folder)
	same(t, []any{len(left), err}, []any{0, nil})
}

func TestAWatcherWithOtherIgnoreRulesIsNotAsked(t *testing.T) {
	d, _ := watchedRepository(t)
	d.Write("../other/git/ignore", "c.txt\n", "c.txt", "needle\n")
	otherRules := func(o *Options) { o.Env = append(slices.Clone(o.Env), "XDG_CONFIG_HOME="+d.Abs("../other")) }
	same(t, filesWith(t, open(d, false), needleIn("")), list("a.txt", "c.txt"))
	same(t, filesWith(t, open(d, false, otherRules), needleIn("")), list("a.txt"))
}

func TestASuspendedOrKilledWatcherDoesNotHoldUpASearch(t *testing.T) {
	d, live := watchedRepository(t)
	folder := live.meetingPlace().Folder
	sockets, err := os.ReadDir(folder)
	d.Check(err)
	d.Check(live.Close())
	// The socket is bound under a short path, and linked into place.
	short, err := os.MkdirTemp("/tmp", "")
	d.Check(err)
	defer os.RemoveAll(short)
	silent, err := net.Listen("unix", filepath.Join(short, "s"))
	d.Check(err)
	socket := filepath.Join(folder, sockets[0].Name())
	d.Check(os.Symlink(filepath.Join(short, "s"), socket))
	same(t, filesWith(t, open(d, false), needleIn("")), list("a.txt"))

	silent.(*net.UnixListener).SetUnlinkOnClose(false)
	d.Check(silent.Close())
	same(t, filesWith(t, open(d, false), needleIn("")), list("a.txt"))
	open(d, true)
	waittest.Until(t, "the next watcher removes the socket", func() bool { _, err := os.Lstat(socket); return err != nil })
}
