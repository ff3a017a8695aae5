package editor

import (
	"runtime"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
)

func liveHeap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// BenchmarkKeystroke times the editor's work for one keystroke in the middle of a file, from the key
// to the drawn rows. The metric x-size is the live heap divided by the file's size.
func BenchmarkKeystroke(b *testing.B) {
	const line = "\tif err := s.serve(ctx, \"name\"); err != nil { // try\n"
	for _, c := range []struct {
		name, unit string
		size       int
		keys       string
	}{
		{"5000 lines", line, 5000 * len(line), ""},
		{"5000 lines split", line, 5000 * len(line), `ctrl+\`},
		{"5000 lines folded", "func f() {\n" + line + line + line + "}\n", 5000 * len(line), "alt+0"},
		{"50 MB", line, 50 << 20, ""},
		{"5 MB line", `{"key":[1,2,"é"]},`, 5 << 20, ""},
		{"5 MB line wrapped", `{"key":[1,2,"é"]},`, 5 << 20, "alt+w"},
	} {
		b.Run(c.name, func(b *testing.B) {
			text := strings.Repeat(c.unit, c.size/len(c.unit))
			before := liveHeap()
			p := start(b, &disk{stored: map[string]string{"a.go": text}, staged: map[string]string{"a.go": text}, drafts: map[string][2][]byte{}})
			// OpenFile would hold input, and settle would then wait out that hold's timers in real time.
			p.load("a.go", true, func(d *Document) { p.showDocument(d) })
			p.settle().keys(c.keys)
			p.view.moveTo(c.size / 2)
			p.SetSize(120, 40)
			p.settle()
			keys := []tea.KeyPressMsg{{Code: 'x', Text: "x"}, {Code: tea.KeyBackspace}}
			for i := 0; b.Loop(); i++ {
				p.Update(keys[i%2])
				p.Flush()
				p.View()
				p.Cursor()
				p.Status()
			}
			b.ReportMetric((liveHeap()-before)/float64(c.size), "x-size")
			runtime.KeepAlive(p)
		})
	}
}
