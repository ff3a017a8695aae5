package watch

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"kazma/index/internal/disk"
)

// Exact says that Drain returns every change made before it was called.
const Exact = true

const wanted = unix.IN_CREATE | unix.IN_DELETE | unix.IN_MOVE | unix.IN_MODIFY | unix.IN_ATTRIB | unix.IN_CLOSE_WRITE |
	unix.IN_DELETE_SELF | unix.IN_MOVE_SELF | unix.IN_ONLYDIR | unix.IN_DONT_FOLLOW | unix.IN_EXCL_UNLINK

// quietPause is how long the kernel is left to join the writes to a quiet file into one event.
const quietPause = 50 * time.Millisecond

// Watcher watches folders, each without those inside it.
type Watcher struct {
	file *os.File
	// The queue's lock guards the fields after it too.
	queue
	fd      int // -1 once closed
	folders map[int]string
	buf     [16 << 10]byte
}

// New starts a watcher that calls wake, which must not block, when there are events to drain.
func New(wake func()) (*Watcher, error) {
	fd, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if err != nil {
		return nil, err
	}
	w := &Watcher{file: os.NewFile(uintptr(fd), "inotify"), queue: queue{wake: wake}, fd: fd, folders: map[int]string{}}
	conn, err := w.file.SyscallConn()
	if err != nil {
		return nil, errors.Join(err, w.file.Close())
	}
	go func() {
		// This sleeps in the runtime's poller between events, and ends when the file is closed.
		_ = conn.Read(func(uintptr) bool {
			for w.readAndWake() {
				time.Sleep(quietPause)
			}
			return false
		})
	}()
	return w, nil
}

// readAndWake reads the kernel's queue, and wakes if need be. It reports whether there were only quiet events.
func (w *Watcher) readAndWake() (onlyQuiet bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	some, urgent := w.read()
	if urgent {
		w.wake()
	}
	return some && !urgent
}

// Add watches a folder, and reports whether that is new. One that is gone or
// unreadable is passed over. An error means that changes in it would be missed.
func (w *Watcher) Add(dir string) (added bool, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	id, err := unix.InotifyAddWatch(w.fd, dir, wanted)
	if errors.Is(err, unix.ENOENT) || errors.Is(err, unix.ENOTDIR) || errors.Is(err, unix.EACCES) {
		return false, nil
	} else if err != nil || w.folders[id] == dir {
		return false, err
	}
	w.folders[id] = dir
	if disk.OnNetwork(dir) {
		return false, errors.New("other machines can change this file system unseen")
	}
	return true, nil
}

// Keep stops watching every folder but the given ones.
func (w *Watcher) Keep(dirs map[string]bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for id, dir := range w.folders {
		if !dirs[dir] {
			_, _ = unix.InotifyRmWatch(w.fd, uint32(id)) // fails only if the folder is gone
			delete(w.folders, id)
		}
	}
}

// Drain returns what has happened since it was last called.
func (w *Watcher) Drain() Events {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.read()
	return w.take()
}

// read empties the kernel's queue, and reports whether it held anything, and anything urgent.
func (w *Watcher) read() (some, urgent bool) {
	for {
		n, err := unix.Read(w.fd, w.buf[:])
		if errors.Is(err, unix.EINTR) {
			continue
		} else if n <= 0 {
			return some, urgent
		}
		some = true
		for data := w.buf[:n]; len(data) > 0; {
			id := int(int32(binary.NativeEndian.Uint32(data)))
			mask := binary.NativeEndian.Uint32(data[4:])
			end := unix.SizeofInotifyEvent + int(binary.NativeEndian.Uint32(data[12:]))
			name := bytes.TrimRight(data[unix.SizeofInotifyEvent:end], "\x00")
			data = data[end:]
			switch dir, known := w.folders[id]; {
			case mask&unix.IN_Q_OVERFLOW != 0:
				w.pending.Lost = true
				urgent = true
			case mask&unix.IN_IGNORED != 0:
				delete(w.folders, id)
			case known:
				urgent = w.add(filepath.Join(dir, string(name)), kindOf(mask, name)) || urgent
			}
		}
	}
}

func kindOf(mask uint32, name []byte) Kind {
	switch {
	case mask&unix.IN_ISDIR != 0 || len(name) == 0:
		return Folder
	case mask&(unix.IN_CREATE|unix.IN_DELETE|unix.IN_MOVE) != 0:
		return Replaced
	}
	return Written
}

// Close gives the watches back to the system.
func (w *Watcher) Close() error {
	w.mu.Lock()
	w.fd = -1
	w.mu.Unlock()
	return w.file.Close()
}
