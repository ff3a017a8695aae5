package finder

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"kazma/tui/internal/pane"
	"kazma/tui/keymap"
	"kazma/tui/theme"
)

// listOf returns a list with five hits in each file.
func listOf(t testing.TB, count, height int) (*hitList, *theme.Theme) {
	th, err := theme.New("dark", nil)
	if err != nil {
		t.Fatal(err)
	}
	hits := make([]hit, count)
	for i := range hits {
		at := pane.Location{Path: fmt.Sprintf("file%d.go", i/5), Line: i + 1}
		hits[i] = hit{Location: at, text: fmt.Sprintf("return nil // hit %d.", i), ranges: [][2]int{{7, 10}}, line: true, grouped: true}
	}
	l := &hitList{}
	l.setHeight(height)
	l.replaceHits(hits)
	l.selectHit(0)
	return l, th
}

func TestTheSelectedHitAndItsFileAreAlwaysInView(t *testing.T) {
	for _, height := range []int{2, 3, 8} {
		l, th := listOf(t, 23, height)
		for action, end := range map[keymap.Action]int{
			keymap.ListDown: 22, keymap.ListUp: 0, keymap.HitsPageDown: 22, keymap.HitsPageUp: 0, keymap.HitsNextFile: 20, keymap.HitsPreviousFile: 0,
		} {
			l.selectHit(11)
			for range 23 {
				l.navigate(action)
				screen := theme.Plain(l.draw(th, 60, th.Selected, Code))
				if h := l.hits[l.current]; !strings.Contains(screen, h.text) || !strings.Contains(screen, h.Path) {
					t.Fatalf("after %s, hit %d is not in view with its file:\n%s", action, l.current, screen)
				}
			}
			if l.current != end {
				t.Errorf("in %d rows, %s stops at hit %d, want %d", height, action, l.current, end)
			}
		}
	}
}

// BenchmarkScrollHits times one move and the drawing of the list. The metric x-ten
// is the time for 100,000 hits divided by that for ten, which fill the same rows.
func BenchmarkScrollHits(b *testing.B) {
	few, th := listOf(b, 10, 10)
	many, _ := listOf(b, 100_000, 10)
	var took [2]time.Duration
	for b.Loop() {
		for i, l := range []*hitList{few, many} {
			start := time.Now()
			l.selectHit((l.current + 1) % len(l.hits))
			l.draw(th, 100, th.Selected, Code)
			l.summary("line")
			took[i] += time.Since(start)
		}
	}
	b.ReportMetric(float64(took[1])/float64(took[0]), "x-ten")
}
