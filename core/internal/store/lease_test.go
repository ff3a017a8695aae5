package store

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestTakingALeaseRemovesOnlyThoseOfDeadProcesses(t *testing.T) {
	dir := t.TempDir()
	take := func() string {
		s, err := Open(t.Context(), dir, time.Now)
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = s.Close() })
		name, err := s.Lease()
		if err != nil {
			t.Fatal(err)
		}
		return name
	}
	first := take()
	if err := os.WriteFile(filepath.Join(dir, "leases", "killed"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	second := take()
	left, err := os.ReadDir(filepath.Join(dir, "leases"))
	if err != nil || len(left) != 2 || !leaseIsHeld(dir, first) || !leaseIsHeld(dir, second) {
		t.Fatal(left, err)
	}
}
