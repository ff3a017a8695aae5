//go:build unix

package shell

import (
	"errors"
	"os"
	"os/exec"
	"runtime/debug"
	"syscall"
)

// crashScript waits for the first line of a crash report. If its input ends first, it exits without doing anything.
const crashScript = `trap '' INT QUIT TTOU
IFS= read -r cause || exit 0
command -p stty sane <&1
printf '%sKazma crashed (%s). Start it again to get unsaved work back. The whole report is in %s\n' "$1" "$cause" "$2"
{ printf '%s\n' "$cause"; command -p cat; } >"$2"`

// RestoreOnCrash puts a terminal back in line mode and writes reset to it if
// this process crashes before stop is called, and saves Go's report at path.
//
// A panic in another goroutine or a fault in C code runs no deferred call, so
// a waiting shell does this work. The Go runtime sends it the crash report.
func RestoreOnCrash(terminal *os.File, reset, path string) (stop func(), err error) {
	syscall.ForkLock.RLock()
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err == nil {
		syscall.CloseOnExec(ends[0])
		syscall.CloseOnExec(ends[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, err
	}
	ours := os.NewFile(uintptr(ends[0]), "crash report")
	theirs := os.NewFile(uintptr(ends[1]), "crash report")
	defer ours.Close()
	defer theirs.Close()
	cmd := exec.Command("/bin/sh", "-c", crashScript, "kazma-crash-watch", reset, path)
	cmd.Stdin = theirs
	cmd.Stdout = terminal
	cmd.Dir = "/"
	cmd.Env = []string{}
	// The tiny send buffer blocks the crashing process until the script has restored the terminal.
	// Otherwise the user's shell would take over the terminal first, and keep it in raw mode.
	if err := errors.Join(syscall.SetsockoptInt(ends[0], syscall.SOL_SOCKET, syscall.SO_SNDBUF, 1), cmd.Start()); err != nil {
		return nil, err
	}
	stop = func() {
		_ = debug.SetCrashOutput(nil, debug.CrashOptions{}) // with no file it cannot fail
		_ = cmd.Process.Kill()                              // it may have gone with the terminal
		_ = cmd.Wait()
	}
	if err := debug.SetCrashOutput(ours, debug.CrashOptions{}); err != nil {
		stop()
		return nil, err
	}
	return stop, nil
}
