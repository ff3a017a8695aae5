//go:build unix

package store

import (
	"os"
	"testing"
	"time"
)

func TestANewConnectionDoesNotRecreateARemovedDatabase(t *testing.T) {
	s, err := Open(t.Context(), t.TempDir(), time.Now)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	s.db.SetMaxIdleConns(0)
	if err := os.Remove(s.path()); err != nil {
		t.Fatal(err)
	}
	failure := s.Check(t.Context())
	if _, err := os.Stat(s.path()); failure == nil || err == nil {
		t.Errorf("the check gave %v, and looking for the file gave %v", failure, err)
	}
}
