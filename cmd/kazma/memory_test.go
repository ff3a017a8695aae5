//go:build unix

package main

import (
	"runtime"
	"runtime/metrics"
	"testing"

	"kazma/gitread/waittest"
)

// The settings are global, so this test must not run in parallel with others.
func TestTheFirstCollectionRestoresTheUsualSettings(t *testing.T) {
	t.Setenv("GOGC", "")
	t.Setenv("GOMEMLIMIT", "")
	settings := func() [2]uint64 {
		samples := []metrics.Sample{{Name: "/gc/gogc:percent"}, {Name: "/gc/gomemlimit:bytes"}}
		metrics.Read(samples)
		return [2]uint64{samples[0].Value.Uint64(), samples[1].Value.Uint64()}
	}
	usual := settings()
	delayFirstCollection()
	waittest.Until(t, "the usual settings are back", func() bool {
		runtime.GC()
		return settings() == usual
	})
}
