package store

import (
	"os"
	"testing"
	"time"
)

func TestAStoreOnANetworkUsesNoWriteAheadLog(t *testing.T) {
	dir := t.TempDir()
	// The second opening finds a store that was made on a local disk.
	for _, shared := range []bool{false, true, true} {
		s, err := open(t.Context(), dir, time.Now, func(string) bool { return shared })
		if err != nil {
			t.Fatal(err)
		}
		if err := s.List(t.Context(), "/work", true); err != nil {
			t.Fatal(err)
		}
		if _, err := os.Stat(s.path() + "-shm"); (err != nil) != shared {
			t.Errorf("shared %t: the log's shared memory: %v", shared, err)
		}
		if err := s.Close(); err != nil {
			t.Fatal(err)
		}
	}
}
