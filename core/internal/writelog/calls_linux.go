//go:build amd64 || arm64

package writelog

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
	"net"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// systemCall says where a call that can change files has its paths.
type systemCall struct {
	// A call with no operands passes work to something whose writes cannot be recorded.
	operands []operand
	// flags is the index of the argument that holds the flags of an open, or 0.
	flags int
	// renames says that all below the first operand moves to the second.
	renames bool
}

// operand holds the indexes of two arguments: a descriptor, and a path relative to it.
type operand struct {
	descriptor, path int
	// follows says that the call acts on what a final symbolic link points to.
	follows bool
}

// none stands for a missing argument. A path without a descriptor is relative to the working directory.
const none = -1

const writeFlags = unix.O_WRONLY | unix.O_RDWR | unix.O_CREAT | unix.O_TRUNC

// systemCalls are the calls that the filter stops. Those that write through a
// descriptor need not be, since it was opened for writing first.
var systemCalls = func() map[uint32]systemCall {
	calls := map[uint32]systemCall{
		unix.SYS_OPENAT:         {operands: []operand{{0, 1, true}}, flags: 2},
		unix.SYS_OPENAT2:        {operands: []operand{{0, 1, true}}},
		unix.SYS_TRUNCATE:       {operands: []operand{{none, 0, true}}},
		unix.SYS_FCHMOD:         {operands: []operand{{0, none, true}}},
		unix.SYS_FCHMODAT:       {operands: []operand{{0, 1, true}}},
		unix.SYS_FCHMODAT2:      {operands: []operand{{0, 1, true}}},
		unix.SYS_MKDIRAT:        {operands: []operand{{0, 1, false}}},
		unix.SYS_MKNODAT:        {operands: []operand{{0, 1, false}}},
		unix.SYS_UNLINKAT:       {operands: []operand{{0, 1, false}}},
		unix.SYS_SYMLINKAT:      {operands: []operand{{1, 2, false}}},
		unix.SYS_LINKAT:         {operands: []operand{{0, 1, false}, {2, 3, false}}},
		unix.SYS_RENAMEAT:       {operands: []operand{{0, 1, false}, {2, 3, false}}, renames: true},
		unix.SYS_RENAMEAT2:      {operands: []operand{{0, 1, false}, {2, 3, false}}, renames: true},
		unix.SYS_CONNECT:        {},
		unix.SYS_IO_URING_SETUP: {},
		// Setting an access control list also sets the file's mode. That is how cp -p sets it.
		unix.SYS_SETXATTR:  {operands: []operand{{none, 0, true}}},
		unix.SYS_FSETXATTR: {operands: []operand{{0, none, true}}},
	}
	maps.Copy(calls, olderCalls())
	return calls
}()

// recordCall records the paths of a stopped call.
func (j *journal) recordCall(call notification) {
	defer j.flush()
	known := systemCalls[call.number]
	if call.arch == nativeArch && call.number == unix.SYS_CONNECT && !call.reachesLocalServer() {
		return
	}
	if call.arch != nativeArch || len(known.operands) == 0 {
		j.markDelegated()
		return
	}
	if call.number == unix.SYS_OPENAT2 && !call.opensForWriting() {
		return
	}
	var paths []string
	for _, o := range known.operands {
		path, err := call.resolve(o)
		if os.IsPermission(err) {
			j.markDelegated() // the program does not let others read its memory
		}
		if err != nil {
			return // For any other error the call itself will fail, so there is nothing to record.
		}
		paths = append(paths, path)
	}
	for _, path := range paths {
		j.recordWrite(path)
	}
	if known.renames {
		j.recordFolderMove(paths[0], paths[1])
		j.recordFolderMove(paths[1], paths[0]) // the two may be swapped
	}
}

// opensForWriting reads the flags of an openat2, which are in memory and so out of a filter's reach.
func (call notification) opensForWriting() bool {
	flags, err := call.memory(call.args[2], 8)
	return err != nil || len(flags) < 8 || binary.NativeEndian.Uint64(flags)&writeFlags != 0
}

// reachesLocalServer reports whether a connect may lead to a program on this
// machine that does work in the workspace, such as Docker or a build daemon.
func (call notification) reachesLocalServer() bool {
	const dnsPort = 53
	address, err := call.memory(call.args[1], unix.SizeofSockaddrUnix)
	if err != nil || len(address) < unix.SizeofSockaddrInet6 {
		return true
	}
	port := binary.BigEndian.Uint16(address[2:])
	switch binary.NativeEndian.Uint16(address) {
	case unix.AF_INET:
		return net.IP(address[4:8]).IsLoopback() && port != dnsPort
	case unix.AF_INET6:
		return net.IP(address[8:24]).IsLoopback() && port != dnsPort
	case unix.AF_UNIX:
		// The C library tries to connect to name services whose sockets usually do not exist.
		path, _, _ := bytes.Cut(address[2:], []byte{0})
		_, err := os.Stat(string(path))
		return err == nil || !filepath.IsAbs(string(path))
	}
	return false
}

// resolve returns the absolute path that an operand of the call leads to.
func (call notification) resolve(o operand) (string, error) {
	process := fmt.Sprintf("/proc/%d/", call.thread)
	base := process + "cwd"
	if o.descriptor != none && int32(call.args[o.descriptor]) != unix.AT_FDCWD {
		base = fmt.Sprintf("%sfd/%d", process, int32(call.args[o.descriptor]))
	}
	if o.path == none {
		return os.Readlink(base)
	}
	text, err := call.memory(call.args[o.path], unix.PathMax)
	if err != nil {
		return "", err
	}
	text, _, _ = bytes.Cut(text, []byte{0})
	path := string(text)
	for _, own := range [][2]string{{"/proc/self/", process}, {"/dev/fd/", process + "fd/"}} {
		rest, found := strings.CutPrefix(path, own[0])
		if found {
			path = own[1] + rest
		}
	}
	if !filepath.IsAbs(path) {
		path = base + "/" + path
	}
	return realPath(path, o.follows)
}

// memory reads up to size bytes of the caller's memory.
func (call notification) memory(address uint64, size int) ([]byte, error) {
	data := make([]byte, size)
	local := []unix.Iovec{{Base: &data[0], Len: uint64(size)}}
	// The next page may not exist, and a read is cut short only between two parts.
	first := min(size, os.Getpagesize()-int(address%uint64(os.Getpagesize())))
	remote := []unix.RemoteIovec{{Base: uintptr(address), Len: first}, {Base: uintptr(address) + uintptr(first), Len: size - first}}
	n, err := unix.ProcessVMReadv(int(call.thread), local, remote, 0)
	return data[:max(n, 0)], err
}

// realPath resolves the links in a path whose last part need not exist.
func realPath(path string, followLast bool) (string, error) {
	const mostLinks = 40
	for range mostLinks {
		folder, name := filepath.Split(strings.TrimRight(path, "/"))
		if name == "." || name == ".." {
			folder, name = path, ""
		}
		folder, err := realFolder(folder)
		if err != nil {
			return "", err
		}
		path = filepath.Join(folder, name)
		if !followLast {
			return path, nil
		}
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil // it is not a link
		}
		path = target
		if !filepath.IsAbs(target) {
			path = folder + "/" + target
		}
	}
	return "", unix.ELOOP
}

// realFolder has the kernel resolve a folder's path, which takes three calls however deep it lies.
func realFolder(path string) (string, error) {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", err
	}
	defer unix.Close(fd)
	return os.Readlink(fmt.Sprintf("/proc/self/fd/%d", fd))
}
