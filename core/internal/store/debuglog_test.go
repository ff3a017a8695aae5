package store

import (
	"errors"
	"log/slog"
	"strings"
	"testing"
	"time"
)

func TestOnlyCommittedEntriesReachTheDebugLog(t *testing.T) {
	s, err := Open(t.Context(), t.TempDir(), time.Now)
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	var log strings.Builder
	s.SetDebugLog(slog.New(slog.NewTextHandler(&log, nil)))
	space, err := s.Space(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for action, failure := range map[string]error{"kept": nil, "discarded": errors.New("roll back")} {
		err := space.Update(t.Context(), func(tx *Tx) error { return errors.Join(tx.Log(0, "user", action, ""), failure) })
		if !errors.Is(err, failure) {
			t.Fatal(err)
		}
	}
	if got := log.String(); !strings.Contains(got, "action=kept") || strings.Contains(got, "discarded") {
		t.Errorf("the log holds %q", got)
	}
}
