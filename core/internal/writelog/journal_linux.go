//go:build amd64 || arm64

package writelog

import (
	"bufio"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Another process may change a file that the command writes too. To tell their changes apart,
// the journal records the state of each file just before the command writes it, and again once
// the write has settled, which means that the command has finished it.
const (
	// settleDelay is how long after a write the file is looked at again.
	settleDelay = 50 * time.Millisecond
	// failureDelay is how long to wait for a call to change its file, before assuming that the call failed.
	failureDelay = 2 * time.Second
	// settleBatch is the most files that are checked in one round. The command's writes wait during a round.
	settleBatch = 200

	// The content of a file is kept up to keptFileBytes, and up to keptBytes in all.
	keptFileBytes = 1 << 20
	keptBytes     = 16 << 20
)

// journal turns a command's calls into records.
type journal struct {
	out     *bufio.Writer
	encoder *json.Encoder
	since   int64
	// opaque maps each path of the scope to true if it is opaque, and to false if it is a root.
	opaque    map[string]bool
	outside   []string
	delegated bool

	files     map[string]*writtenFile
	unsettled []*writtenFile
	inodes    map[uint64]bool
	kept      int64
}

// writtenFile is a path that the command has written.
type writtenFile struct {
	path      string
	writtenAt time.Time
	settled   bool
	// status is the file's status before the latest write. Once that write has settled, it is the status after it.
	status fileStatus
}

// fileStatus is what lstat says of a path. It is zero where nothing exists.
type fileStatus struct {
	inode, links uint64
	changed      int64
	mode         fs.FileMode
}

func statusAt(path string) (fileStatus, fs.FileInfo) {
	info := Stat(path)
	return statusOf(info), info
}

func statusOf(info fs.FileInfo) fileStatus {
	if info == nil {
		return fileStatus{}
	}
	stat := info.Sys().(*syscall.Stat_t)
	links := uint64(stat.Nlink) //nolint:unconvert // it is narrower on arm64
	return fileStatus{inode: stat.Ino, links: links, changed: stat.Ctim.Nano(), mode: info.Mode()}
}

func (s fileStatus) hardLinked() bool { return s.mode.IsRegular() && s.links > 1 }

func newJournal(file *os.File, scope Scope) *journal {
	out := bufio.NewWriter(file)
	j := &journal{
		out: out, encoder: json.NewEncoder(out), since: scope.Since.UnixNano(), outside: scope.Outside,
		opaque: map[string]bool{}, files: map[string]*writtenFile{}, inodes: map[uint64]bool{},
	}
	for _, path := range slices.Concat(scope.Opaque, scope.Outside) {
		j.opaque[path] = true
	}
	for _, path := range scope.Roots {
		j.opaque[path] = false
	}
	return j
}

// After a failure, as on a full disk, the writer takes no more records. The log
// then lacks its end, so add and flush have no error to report.
func (j *journal) add(r record) { _ = j.encoder.Encode(r) }
func (j *journal) flush()       { _ = j.out.Flush() }

func (j *journal) markDelegated() {
	if !j.delegated {
		j.delegated = true
		j.add(record{Op: opDelegated})
	}
}

// scopeEntry returns the innermost path of the scope that contains the given path, or "" if none does.
func (j *journal) scopeEntry(path string) (scopeEntry string, opaque bool) {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		opaque, found := j.opaque[path]
		if found {
			return path, opaque
		}
	}
	return "", true
}

// recordWrite records that the command is about to change a path.
func (j *journal) recordWrite(path string) {
	place, opaque := j.scopeEntry(path)
	if place == "" {
		return
	}
	info, _ := os.Lstat(path) // its links have only just been resolved; nil where nothing exists
	now := statusOf(info)
	known := j.inodes[now.inode]
	var linked uint64 // the inode of a file with several names, the first time that it is written
	if now.hardLinked() && !known {
		linked = now.inode
		j.inodes[linked] = true
	}
	if opaque {
		path = place
	}
	file := j.files[path]
	first := file == nil
	if first {
		file = &writtenFile{path: path, settled: true}
		j.files[path] = file
	}
	changedByOther := file.settled && now != file.status
	if first {
		changedByOther = now.changed >= j.since
	}
	if changedByOther && !opaque && !known && !now.mode.IsDir() {
		j.add(record{Op: opFound, Path: []byte(path), Inode: linked, State: j.state(path, info, true)})
	}
	if first || linked != 0 || file.settled && !opaque {
		j.add(record{Op: opWrite, Path: []byte(path), Inode: linked})
	}
	if first && opaque && slices.Contains(j.outside, path) {
		j.add(record{Op: opOutside, Path: []byte(path)})
	}
	if opaque {
		return
	}
	if file.settled {
		j.unsettled = append(j.unsettled, file)
	}
	file.writtenAt = time.Now()
	file.settled = false
	file.status = now
}

// recordFolderMove records, for a folder about to be renamed, the old and the new path of all that it holds.
func (j *journal) recordFolderMove(from, to string) {
	_, fromOpaque := j.scopeEntry(from)
	_, toOpaque := j.scopeEntry(to)
	if fromOpaque && toOpaque {
		return
	}
	_ = filepath.WalkDir(from, func(path string, _ fs.DirEntry, err error) error {
		if err != nil && !os.IsNotExist(err) {
			j.markDelegated() // what moved is not known
		}
		if err == nil && path != from {
			j.recordWrite(path)
			j.recordWrite(to + path[len(from):])
		}
		return nil
	})
}

// settleSome records the state of files that the command has finished writing, for now.
func (j *journal) settleSome() {
	defer j.flush()
	batch := j.unsettled[:min(len(j.unsettled), settleBatch)]
	j.unsettled = j.unsettled[len(batch):]
	for _, file := range batch {
		if !j.trySettle(file) {
			j.unsettled = append(j.unsettled, file)
		}
	}
}

func (j *journal) trySettle(file *writtenFile) bool {
	now, info := statusAt(file.path)
	delay := settleDelay
	if now == file.status {
		delay = failureDelay
	}
	// A file with several hard links can be changed through another link, without any call that names this path.
	if time.Since(file.writtenAt) < delay || now.hardLinked() || now.mode.IsRegular() && mayBeOpenForWriting(file.path) {
		return false
	}
	state := j.state(file.path, info, true)
	afterReading, _ := statusAt(file.path)
	if afterReading != now {
		return false
	}
	j.settle(file, now, state)
	return true
}

// settleAll records the final state of every unsettled file, after the command has ended.
func (j *journal) settleAll(keep bool) {
	for _, file := range j.unsettled {
		now, info := statusAt(file.path)
		j.settle(file, now, j.state(file.path, info, keep))
	}
	j.unsettled = nil
}

func (j *journal) settle(file *writtenFile, now fileStatus, state *State) {
	file.settled, file.status = true, now
	// A folder's times change with what is in it, so they say nothing of who wrote it.
	if !now.mode.IsDir() {
		j.add(record{Op: opLeft, Path: []byte(file.path), State: state})
	}
}

// state describes a path. With keep, it adds the content if there is room for it.
func (j *journal) state(path string, info fs.FileInfo, keep bool) *State {
	if info == nil {
		return &State{}
	}
	state := stateOf(info)
	if !keep || state.Size > keptFileBytes || j.kept+state.Size > keptBytes {
		return state
	}
	var err error
	switch {
	case state.Mode.IsRegular():
		state.Data, err = os.ReadFile(path)
	case state.Mode == fs.ModeSymlink:
		var target string
		target, err = os.Readlink(path)
		state.Data = []byte(target)
	default:
		return state
	}
	state.Kept = err == nil
	j.kept += state.Size
	return state
}

// mayBeOpenForWriting asks for a read lease, which the kernel grants only while
// no process has the file open for writing, or mapped so.
func mayBeOpenForWriting(path string) bool {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return true
	}
	defer unix.Close(fd) // which ends the lease
	_, err = unix.FcntlInt(uintptr(fd), unix.F_SETLEASE, unix.F_RDLCK)
	return err != nil
}
