package ide_test

import (
	"strings"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

// One forecaster answers every step, so an answer that it kept from an earlier step would show.
func TestAForecasterFollowsTheChoicesAndTheDisk(t *testing.T) {
	const gap = "\n\n\n\n\n\n\n\n"
	const before = "package a" + gap + "var x = 1" + gap + "var y = 1\n"
	b := idetest.New(t, "a.go", before)
	card := b.Show(b.Card("file_write", "path", "a.go", "content", "package a"+gap+"var x = 2"+gap+"var y = )\n"))
	forecaster := b.W.Cards.Forecaster(card)
	for _, step := range []struct {
		name, onDisk string
		hunks        []int
		want         []string
	}{
		{"the whole card", before, nil, []string{"New syntax error at a.go:17:"}},
		{"the same again", before, nil, []string{"New syntax error at a.go:17:"}},
		{"without the broken hunk", before, []int{1}, nil},
		{"after a line was added above", "// Later.\n" + before, nil, []string{"New syntax error at a.go:18:", "Will be merged with later edits to a.go"}},
		{"after the file was replaced", "package other\n", nil, []string{"Would be refused: a.go: "}},
		{"after it was put back", before, nil, []string{"New syntax error at a.go:17:"}},
	} {
		b.Write("a.go", step.onDisk)
		forecast, err := forecaster.Forecast(b.Ctx, ide.Decision{Hunks: step.hunks})
		b.Check(err)
		findings := forecast.Findings(0)
		if len(findings) != len(step.want) {
			t.Fatalf("%s: got %v, want %q", step.name, findings, step.want)
		}
		for i, finding := range findings {
			if !strings.HasPrefix(finding.Text, step.want[i]) {
				t.Errorf("%s: got %q, want %q", step.name, finding.Text, step.want[i])
			}
		}
	}
}
