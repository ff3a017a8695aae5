package patch

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

// shapes returns pairs of n-line texts that are hard on a diff in different ways.
func shapes(n int) map[string][2]string {
	r := rand.New(rand.NewPCG(9, 9))
	text, same := source(n), slices.Repeat([]string{"x\n"}, n)
	scattered, _ := scatter(r, text, 50)
	marked := slices.Clone(same)
	other := make([]string, n)
	shuffled := slices.Clone(text)
	for i := range n {
		other[i] = fmt.Sprintln("other", i)
		if i%50 == 25 {
			marked[i] = "y\n"
		}
	}
	r.Shuffle(n, func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	pair := func(a, b []string) [2]string { return [2]string{strings.Join(a, ""), strings.Join(b, "")} }
	return map[string][2]string{
		"scattered": pair(text, scattered), "identical": pair(same, marked),
		"rewrite": pair(text, other), "shuffled": pair(text, shuffled),
	}
}

// BenchmarkScaling reports how many times longer 200,000 lines take than 20,000.
func BenchmarkScaling(b *testing.B) {
	small, large := shapes(20_000), shapes(200_000)
	applying := func(adapt func(file []byte) []byte) func(a, z []byte) func() error {
		return func(a, z []byte) func() error {
			patch, file := []byte(Unified(Diff(a, z))), adapt(a)
			return func() error {
				files, err := Parse(patch, "f")
				if err == nil {
					_, err = files[0].Apply(file)
				}
				return err
			}
		}
	}
	for _, op := range []struct {
		name    string
		prepare func(a, z []byte) func() error
	}{
		{"diff", func(a, z []byte) func() error { return func() error { Diff(a, z); return nil } }},
		{"apply", applying(func(file []byte) []byte { return file })},
		{"apply-crlf", applying(func(file []byte) []byte { return convert(file, crlf) })},
		{"merge", func(a, z []byte) func() error {
			a = append([]byte("1\n2\n"), a...)
			z = append([]byte("1\n2\n"), z...)
			current := append([]byte("0\n"), a...)
			return func() error { _, err := Merge(a, current, z); return err }
		}},
	} {
		for _, shape := range []string{"scattered", "identical", "rewrite", "shuffled"} {
			b.Run(op.name+"/"+shape, func(b *testing.B) {
				one := op.prepare([]byte(small[shape][0]), []byte(small[shape][1]))
				ten := op.prepare([]byte(large[shape][0]), []byte(large[shape][1]))
				var oneTime, tenTime time.Duration
				for b.Loop() {
					// Both sizes do the same total work, so they see the same load and as many collections.
					for range 10 {
						oneTime += timed(b, one)
					}
					tenTime += timed(b, ten)
				}
				b.ReportMetric(10*float64(tenTime)/float64(oneTime), "x-tenth")
			})
		}
	}
}

func timed(b *testing.B, f func() error) time.Duration {
	start := time.Now()
	if err := f(); err != nil {
		b.Fatal(err)
	}
	return time.Since(start)
}

// BenchmarkBesideGit compares Diff with git diff, in time and in changed lines.
func BenchmarkBesideGit(b *testing.B) {
	pairs := shapes(200_000)
	for _, shape := range []string{"scattered", "identical", "rewrite", "shuffled"} {
		b.Run(shape, func(b *testing.B) {
			r, pair := newRepo(b), pairs[shape]
			r.commit(tree{"f": pair[0]})
			r.write(tree{"f": pair[1]})
			var ours, gits time.Duration
			var size, added, removed int
			for b.Loop() {
				ours += timed(b, func() error { size = diffSize(Diff([]byte(pair[0]), []byte(pair[1]))); return nil })
				gits += timed(b, func() error { _, err := fmt.Sscan(r.git("diff", "--numstat"), &added, &removed); return err })
			}
			b.ReportMetric(float64(ours)/float64(gits), "x-peer")
			b.ReportMetric(float64(size)/float64(added+removed), "x-peer-lines")
		})
	}
}

// BenchmarkOneLineOf50MB edits one line of a large file and diffs the result, beside git apply.
func BenchmarkOneLineOf50MB(b *testing.B) {
	text := strings.Join(source(4_100_000), "")
	before := []byte(text)
	patch := "--- a/f\n+++ b/f\n" + Unified(Diff(before, []byte(strings.Replace(text, "// f2000000\n", "// edited\n", 1))))
	files, err := Parse([]byte(patch), "")
	if err != nil {
		b.Fatal(err)
	}
	r := newRepo(b)
	r.write(tree{"f": text})
	gitTime := timed(b, func() error { _, err := r.run(patch, "apply"); return err })
	for name, edit := range map[string]func() (Result, error){
		"replace": func() (Result, error) { return Replace(before, "// f2000000\n", "// edited\n", false) },
		"patch":   func() (Result, error) { return files[0].Apply(before) },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(before)))
			for b.Loop() {
				if res, err := edit(); err != nil || len(Diff(before, res.Data)) != 1 {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N)/float64(gitTime), "x-peer")
		})
	}
}
