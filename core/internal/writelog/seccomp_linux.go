//go:build amd64 || arm64

package writelog

import (
	"errors"
	"maps"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// notification is the kernel's struct seccomp_notif: one stopped system call.
type notification struct {
	id     uint64
	thread uint32
	_      uint32
	number uint32
	arch   uint32
	_      uint64
	args   [6]uint64
}

// Offsets in the kernel's struct seccomp_data, which a filter reads.
const (
	numberOffset = 0
	archOffset   = 4
	argsOffset   = 16
)

// filter returns the program that stops the calls in the table. A call that opens
// a file is stopped only if its flags allow writing, so reading costs nothing.
func filter() []unix.SockFilter {
	load := func(offset uint32) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: offset}
	}
	skipUnless := func(test uint16, value uint32, skip uint8) unix.SockFilter {
		return unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jf: skip}
	}
	stop := unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_USER_NOTIF}
	allow := unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW}

	// A 32-bit program numbers its calls differently. It is noticed when it exits.
	program := []unix.SockFilter{
		load(archOffset),
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: nativeArch, Jt: 4},
		load(numberOffset), skipUnless(unix.BPF_JEQ, exitGroup32, 1), stop, allow,
		load(numberOffset),
	}
	for _, number := range slices.Sorted(maps.Keys(systemCalls)) {
		call := systemCalls[number]
		if call.flags == 0 {
			program = append(program, skipUnless(unix.BPF_JEQ, number, 1), stop)
			continue
		}
		program = append(program, skipUnless(unix.BPF_JEQ, number, 4),
			load(argsOffset+8*uint32(call.flags)), skipUnless(unix.BPF_JSET, writeFlags, 1), stop, allow)
	}
	return append(program, allow)
}

// installFilter installs the filter for the calling thread and the processes that it starts,
// and returns the listener's descriptor.
func installFilter() (listener int, err error) {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return -1, err
	}
	instructions := filter()
	program := unix.SockFprog{Len: uint16(len(instructions)), Filter: &instructions[0]}
	// Without SPEC_ALLOW, some kernels slow the processor down for a filtered program.
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW | unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags, uintptr(unsafe.Pointer(&program)))
	if errno != 0 {
		return -1, errno
	}
	// From Linux 6.6 on, this hands the processor straight to the listener and back. It only saves time.
	_ = unix.IoctlSetInt(int(fd), unix.SECCOMP_IOCTL_NOTIF_SET_FLAGS, unix.SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP)
	return int(fd), nil
}

// receive passes on each stopped call, until no filtered process is left.
func receive(listener int, calls chan<- notification) {
	defer close(calls)
	for {
		var call notification
		err := ioctl(listener, unix.SECCOMP_IOCTL_NOTIF_RECV, unsafe.Pointer(&call))
		switch {
		case err == nil:
			calls <- call
		case errors.Is(err, unix.EINTR):
		case errors.Is(err, unix.ENOENT) && !hungUp(listener): // the caller was interrupted or killed
		default:
			return
		}
	}
}

func hungUp(listener int) bool {
	state := []unix.PollFd{{Fd: int32(listener)}}
	_, err := unix.Poll(state, 0)
	return err == nil && state[0].Revents&unix.POLLHUP != 0
}

// resume lets a stopped call go ahead.
func resume(listener int, call notification) {
	response := struct {
		id    uint64
		_     int64
		_     int32
		flags uint32
	}{id: call.id, flags: unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE}
	// Any other failure means that the caller has been killed.
	err := error(unix.EINTR)
	for errors.Is(err, unix.EINTR) {
		err = ioctl(listener, unix.SECCOMP_IOCTL_NOTIF_SEND, unsafe.Pointer(&response))
	}
}

func ioctl(fd int, request uintptr, argument unsafe.Pointer) error {
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(fd), request, uintptr(argument))
	if errno != 0 {
		return errno
	}
	return nil
}
