package gitread_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"kazma/gitread"
	"kazma/gitread/gittest"
)

// eachGit runs a test with the git on PATH, and under the interop tag with a second one too.
func eachGit(t *testing.T, test func(*testing.T, gittest.Dir)) {
	t.Parallel()
	for name, program := range programs(t) {
		t.Run(name, func(t *testing.T) { test(t, gittest.Folder(t, program)) })
	}
}

func open(d gittest.Dir) *gitread.Repo {
	d.T.Helper()
	repo, err := gitread.Open(gitread.Options{Root: d.Path, Env: d.Env})
	d.Check(err)
	return repo
}

func run(d gittest.Dir, line string) (string, error) {
	var out strings.Builder
	err := open(d).Run(d.T.Context(), strings.Fields(line), &out)
	return out.String(), err
}

func atLeast(d gittest.Dir, minor int) bool {
	major, have, _, err := gitread.Version(d.T.Context(), d.Env)
	d.Check(err)
	return major > 2 || have >= minor
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

// snapshot describes everything below d, so that any write shows.
func snapshot(d gittest.Dir) map[string]string {
	state := map[string]string{}
	d.Check(filepath.WalkDir(d.Path, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if strings.HasPrefix(entry.Name(), "sharedindex.") || filepath.Base(filepath.Dir(filepath.Dir(path))) == "objects" {
			state[path] = "" // git touches these to mark them as in use; only a new one is a write
		} else if err == nil {
			state[path] = fmt.Sprint(info.Size(), info.ModTime())
		}
		return err
	}))
	return state
}

func unchanged(d gittest.Dir, before map[string]string) {
	d.T.Helper()
	for path, now := range snapshot(d) {
		if was, ok := before[path]; !ok || was != now {
			d.T.Errorf("%s was written", path)
		}
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
