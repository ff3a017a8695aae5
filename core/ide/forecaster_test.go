package ide_test

import (
	"reflect"
	"testing"

	"kazma/core/ide"
	"kazma/core/ide/idetest"
)

func TestAForecasterAgreesWithAFreshForecast(t *testing.T) {
	const gap = "\n\n\n\n\n\n\n\n"
	b := idetest.New(t, "a.go", "package a"+gap+"var x = 1"+gap+"var y = 1\n")
	id := b.Card("file_write", "path", "a.go", "content", "package a"+gap+"var x = 2"+gap+"var y = (\n")
	forecaster := b.W.Cards.Forecaster(b.Show(id))
	check := func(hunks []int, merged, conflicts, problems int) {
		t.Helper()
		got, err := forecaster.Forecast(b.Ctx, ide.Decision{Hunks: hunks})
		b.Check(err)
		want, err := b.W.Cards.Forecaster(b.Show(id)).Forecast(b.Ctx, ide.Decision{Hunks: hunks})
		b.Check(err)
		if len(got.Merged) != merged || len(got.Conflicts) != conflicts || len(got.Problems) != problems ||
			problems > 0 && !reflect.DeepEqual(got, want) {
			t.Errorf("hunks %v: got %+v, want %+v", hunks, got, want)
		}
	}
	check(nil, 0, 0, 1)
	check(nil, 0, 0, 1)
	check([]int{1}, 0, 0, 0)
	b.Write("a.go", "// Later.\npackage a"+gap+"var x = 1"+gap+"var y = 1\n")
	check(nil, 1, 0, 1)
	b.Write("a.go", "package other\n")
	check(nil, 0, 1, 0)
}
