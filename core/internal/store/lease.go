package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
)

// A lease is a file that a process keeps locked while it lives. Unlike a
// process id it is never reused, and it means the same in every container.
type lease struct {
	name string
	mu   sync.Mutex
	lock *flock.Flock
}

// Lease returns the name by which others can ask whether this process lives.
func (s *Store) Lease() (string, error) {
	s.lease.mu.Lock()
	defer s.lease.mu.Unlock()
	if s.lease.lock == nil {
		dir, err := s.Folder("leases")
		if err != nil {
			return "", err
		}
		s.lease.lock, err = s.takeLease(dir)
		if err != nil {
			return "", err
		}
	}
	return s.lease.name, nil
}

// takeLease locks this process's file, and removes those of the processes that were killed. One process
// at a time does so, because a file that has been made but not yet locked looks like one of those.
func (s *Store) takeLease(dir string) (*flock.Flock, error) {
	turn := flock.New(dir + ".lock")
	if err := turn.Lock(); err != nil {
		return nil, err
	}
	defer turn.Close()
	others, _ := os.ReadDir(dir) // a leftover file only takes room
	for _, other := range others {
		leaseIsHeld(s.dir, other.Name())
	}
	lock := flock.New(filepath.Join(dir, s.lease.name))
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	return lock, nil
}

// Alive reports whether the process that took a lease still runs. If that cannot be found out, it
// reports true.
func (s *Store) Alive(name string) bool { return leaseIsHeld(s.dir, name) }

// leaseIsHeld also removes the file of a lease that is not held.
func leaseIsHeld(dataDir, name string) bool {
	probe := flock.New(filepath.Join(dataDir, "leases", name), flock.SetFlag(os.O_RDONLY))
	free, err := probe.TryRLock()
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	if free {
		_ = errors.Join(probe.Close(), os.Remove(probe.Path())) // a leftover file only takes room
	}
	return !free
}

func (l *lease) release() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.lock == nil {
		return nil
	}
	err := l.lock.Close()
	_ = os.Remove(l.lock.Path()) // a caller of Alive may have removed it already
	return err
}
