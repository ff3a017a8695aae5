package share

import (
	"bufio"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strings"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"kazma/index/internal/disk"
)

// A server sends one byte at once, then the number of files and of bytes, and then the versions.
const (
	// protocol changes whenever that does, or the rules for which files are listed.
	protocol = "1"
	// greetingTime is how long a client waits for the first byte. A suspended screen never sends it.
	greetingTime = 20 * time.Millisecond
	// answerTime bounds the rest, for which the server may have to list the files again.
	answerTime = 3 * time.Second
)

// socketPrefix starts the name of each socket whose server sees the same files as this process does.
// In another mount namespace, such as a sandbox's, the same path may lead to other files.
func (p Place) socketPrefix() (string, error) {
	var root unix.Stat_t
	if err := unix.Stat(p.Root, &root); err != nil {
		return "", err
	}
	mounts, err := os.Readlink("/proc/self/ns/mnt")
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %q %d %d %s %q", protocol, p.Root, root.Dev, root.Ino, mounts, p.Settings))
	return fmt.Sprintf("%x-", sum[:12]), nil
}

// address names a socket through its open folder, since the folder's own path may be too long for an address.
func address(folder *os.File, name string) *net.UnixAddr {
	return &net.UnixAddr{Net: "unix", Name: fmt.Sprintf("/proc/self/fd/%d/%s", folder.Fd(), name)}
}

func isOwnUser(conn *net.UnixConn) bool {
	raw, err := conn.SyscallConn()
	if err != nil {
		return false
	}
	own := false
	_ = raw.Control(func(fd uintptr) { // if it fails, own stays false
		peer, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
		own = err == nil && int(peer.Uid) == os.Geteuid()
	})
	return own
}

// Serve gives each client what list returns at that moment, until ctx ends. If it cannot
// make a socket it returns at once, and commands list the files themselves.
func (p Place) Serve(ctx context.Context, list func(context.Context) ([]*disk.Version, error)) {
	prefix, err := p.socketPrefix()
	if err != nil {
		return
	}
	_ = os.Mkdir(p.Folder, 0o700) // it may exist
	folder, err := os.Open(p.Folder)
	if err != nil {
		return
	}
	defer folder.Close()
	removeDeadSockets(folder)
	listener, err := net.ListenUnix("unix", address(folder, prefix+rand.Text()))
	if err != nil {
		return
	}
	defer listener.Close() // removes the socket
	defer context.AfterFunc(ctx, func() { _ = listener.SetDeadline(time.Now()) })()
	for {
		conn, err := listener.AcceptUnix()
		if err != nil {
			return
		}
		if isOwnUser(conn) {
			_ = answer(ctx, conn, list) // a client that gets no whole answer lists the files itself
		}
		_ = conn.Close()
	}
}

// removeDeadSockets removes the sockets of processes that were killed.
func removeDeadSockets(folder *os.File) {
	names, _ := folder.Readdirnames(0) // a socket that is left only takes room
	for _, name := range names {
		socket := address(folder, name)
		conn, err := net.DialUnix("unix", nil, socket)
		if err == nil {
			_ = conn.Close()
		} else if errors.Is(err, unix.ECONNREFUSED) {
			_ = os.Remove(socket.Name)
		}
	}
}

func answer(ctx context.Context, conn *net.UnixConn, list func(context.Context) ([]*disk.Version, error)) error {
	if err := conn.SetDeadline(time.Now().Add(answerTime)); err != nil {
		return err
	}
	if _, err := conn.Write([]byte{0}); err != nil {
		return err
	}
	versions, err := list(ctx)
	if err != nil {
		return err
	}
	size := 0
	for _, v := range versions {
		size += v.EncodedSize()
	}
	out := bufio.NewWriterSize(conn, 64<<10)
	_ = binary.Write(out, binary.LittleEndian, [2]uint32{uint32(len(versions)), uint32(size)}) // Flush reports it
	for _, v := range versions {
		_, _ = out.Write(v.AppendTo(out.AvailableBuffer()))
	}
	return out.Flush()
}

// Ask returns the tree's files as they are now, sorted by path, if some process can give them.
func (p Place) Ask(ctx context.Context) (versions []disk.Version, ok bool) {
	folder, err := os.Open(p.Folder)
	if err != nil {
		return nil, false
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0) // without them, there is nobody to ask
	prefix, err := p.socketPrefix()
	if err != nil {
		return nil, false
	}
	for _, name := range names {
		if !strings.HasPrefix(name, prefix) {
			continue
		}
		if versions, err := ask(ctx, address(folder, name)); err == nil {
			return versions, true
		}
	}
	return nil, false
}

func ask(ctx context.Context, socket *net.UnixAddr) ([]disk.Version, error) {
	conn, err := net.DialUnix("unix", nil, socket)
	if err != nil {
		return nil, err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if !isOwnUser(conn) {
		return nil, os.ErrPermission
	}
	_ = conn.SetDeadline(time.Now().Add(greetingTime)) // it fails only if the next read does
	if _, err := conn.Read(make([]byte, 1)); err != nil {
		return nil, err
	}
	_ = conn.SetDeadline(time.Now().Add(answerTime))
	var head struct{ Count, Size uint32 }
	if err := binary.Read(conn, binary.LittleEndian, &head); err != nil {
		return nil, err
	}
	data := make([]byte, head.Size)
	if _, err := io.ReadFull(conn, data); err != nil {
		return nil, err
	}
	rest := unsafe.String(unsafe.SliceData(data), len(data)) // nothing writes the data again
	versions := make([]disk.Version, head.Count)
	for i := range versions {
		versions[i], rest, err = disk.CutVersion(rest)
		if err != nil {
			return nil, err
		}
	}
	return versions, nil
}
