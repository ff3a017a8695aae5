package patch

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// A repo is a scratch git repository.
type repo struct {
	t   testing.TB
	dir string
}

func newRepo(t testing.TB) repo {
	r := repo{t, t.TempDir()}
	r.git("init", "-q")
	return r
}

func (r repo) run(stdin string, args ...string) (string, error) {
	cmd := exec.Command("git", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
	cmd.Dir, cmd.Stdin = r.dir, strings.NewReader(stdin)
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.Output()
	return string(out), err
}

func (r repo) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r repo) git(args ...string) string {
	r.t.Helper()
	out, err := r.run("", args...)
	r.must(err)
	return out
}

func (r repo) write(files tree) {
	for path, content := range files {
		r.must(os.MkdirAll(filepath.Dir(filepath.Join(r.dir, path)), 0o755))
		r.must(os.WriteFile(filepath.Join(r.dir, path), []byte(content), 0o644))
	}
}

func (r repo) commit(files tree) {
	r.git("rm", "-rq", "--ignore-unmatch", ".")
	r.write(files)
	r.git("add", "-A")
	r.git("commit", "-qm", "Change things\n\n- one\n+ two\n@@ three")
}

func TestPatchesThatGitMakes(t *testing.T) {
	long, noise := strings.Join(source(60), ""), make([]byte, 4000)
	for i := range noise {
		noise[i] = byte(i * i >> 3)
	}
	history := []tree{
		{"keep": "-- \n", "dir/with space": long, "é\"q": "x", "crlf": "a\r\nb\r\n", "bin": string(noise), "empty": "", "latin": "\xe9\n", "wide": utf16LE("a\n")},
		{"keep": "k\n", "moved é": long + "more\n", "é\"q": "y", "crlf": "a\r\nB\n", "bin": string(noise) + "z", "new empty": "", "latin": "\xe9\né\n", "wide": utf16LE("b\n")},
		{"keep": "k\n\n", "moved é": long + "less\n", "copy": long + "more\n", "crlf": "", "b/b": "\x00", "latin": bom + "é\n"},
	}
	r := newRepo(t)
	for _, files := range history {
		r.commit(files)
	}
	for _, args := range []string{
		"diff --binary HEAD~2 HEAD", "diff --binary --no-renames HEAD~2 HEAD", "diff --binary -U1 --no-prefix HEAD~2 HEAD",
		"diff --text HEAD~2 HEAD", "-c core.quotepath=off diff --binary -B -C HEAD~2 HEAD",
		"format-patch --stdout -C HEAD~2", "format-patch --stdout --no-signature HEAD~2", "log --reverse --binary -p HEAD~2..",
	} {
		got, notes, err := history[0].patched(r.git(strings.Fields(args)...), "")
		if err != nil || notes != nil || !reflect.DeepEqual(got, history[2]) {
			t.Errorf("git %s: got %.40q, notes %q, error %v", args, got, notes, err)
		}
	}
}

// Each patch is applied to a file that has changed since the patch was made. One run of git
// apply --reject applies all that it can, and leaves a .rej file for each of the others.
func TestSameBytesAsGitApply(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	r := newRepo(t)
	before := tree{}
	after := tree{}
	drifted := tree{}
	for i := range 400 {
		name, text := fmt.Sprint("f", i), randomText(random)
		before[name] = text
		after[name] = mutate(random, text, 12)
		drifted[name] = mutate(random, text, 25)
	}
	r.commit(before)
	r.commit(after)
	taken, moved := 0, 0
	for _, context := range []string{"-U3", "-U1", "-U0"} {
		patch := r.git("diff", context, "HEAD~", "HEAD")
		work := newRepo(t)
		work.write(drifted)
		_, _ = work.run(patch, "apply", "--reject")
		files, err := Parse([]byte(patch), "")
		r.must(err)
		for _, f := range files {
			if _, err := fs.Stat(os.DirFS(work.dir), f.NewPath+".rej"); err == nil {
				continue
			}
			if context == "-U0" && slices.ContainsFunc(f.fragments, fragment.onlyAdds) {
				continue // git puts these at the end; see TestPatchesWithoutContext
			}
			want, err := os.ReadFile(filepath.Join(work.dir, f.NewPath))
			r.must(err)
			res, err := f.Apply([]byte(drifted[f.OldPath]))
			if err != nil || string(res.Data) != string(want) {
				t.Fatalf("%s of %q gave %q, %v; git gave %q\n%s", context, drifted[f.OldPath], res.Data, err, want, r.git("diff", context, "HEAD~", "HEAD", "--", f.OldPath))
			}
			taken++
			moved = moved + min(1, len(res.Notes))
		}
	}
	if taken < 300 || moved < 50 {
		t.Errorf("git took only %d patches, %d with an offset", taken, moved)
	}
}

func TestHunksAreCutAsGitCuts(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	var before, after strings.Builder
	for i := range 3000 {
		fmt.Fprintln(&before, i)
		switch random.IntN(24) {
		case 0:
		case 1:
			fmt.Fprintf(&after, "%d\n%d.5\n", i, i)
		case 2:
			fmt.Fprintln(&after, -i)
		default:
			fmt.Fprintln(&after, i)
		}
	}
	r := newRepo(t)
	r.commit(tree{"f": before.String()})
	r.write(tree{"f": after.String()})
	want := r.git("diff")
	if got := Unified(Diff([]byte(before.String()), []byte(after.String()))); got != want[strings.Index(want, "@@"):] {
		t.Errorf("got\n%s\ngit has\n%s", got, want)
	}
}
