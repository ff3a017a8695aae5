package cells

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

const mixed = "a\t日e\u0301👩\u200d👧\x1b\xff\u202e z"

func TestColumns(t *testing.T) {
	l := NewLayout(Metrics{Tab: 4, Method: ansi.GraphemeWidth}, 0)
	src := String(mixed)
	for before, want := range map[string]int{"\t": 1, "日": 4, "e": 6, "👩": 7, "\x1b": 9, "\xff": 10, "\u202e": 14, "z": 23} {
		offset := strings.Index(mixed, before)
		if _, col := l.Locate(src, offset); col != want || l.Offset(src, 0, want) != offset {
			t.Errorf("%+q is at column %d, want %d", before, col, want)
		}
	}
}

func TestEveryWindowIsExact(t *testing.T) {
	src := String(strings.Repeat(mixed, 200))
	for _, method := range []ansi.Method{ansi.WcWidth, ansi.GraphemeWidth} {
		p := Painter{Metrics: Metrics{Tab: 4, Method: method}}
		l := NewLayout(p.Metrics, 0)
		for left := 0; left < 6000; left += 7 {
			if row := p.Paint(l.Row(src, 0, left, left%40)); method.StringWidth(row) != left%40 {
				t.Fatalf("from column %d: %q", left, row)
			}
		}
	}
}

func TestWrappedRowsHoldEveryByte(t *testing.T) {
	src := String(strings.Repeat(mixed+" some words", 300))
	for _, wrap := range []int{1, 9, 80} {
		l := NewLayout(Metrics{Tab: 4}, wrap)
		var all strings.Builder
		for row := 0; l.HasRow(src, row); row++ {
			r := l.Row(src, row, 0, wrap)
			if got, col := l.Locate(src, r.Offset); got != row || col != 0 {
				t.Fatalf("wrap %d: row %d starts at %d:%d", wrap, row, got, col)
			}
			all.WriteString(r.Text)
		}
		if all.String() != string(src) {
			t.Errorf("wrap %d lost text", wrap)
		}
	}
}
