package confine

import (
	"encoding/base64"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// The exit statuses of a command that did not start. They are those of env and of the shells.
const (
	exitNoView      = 125
	exitCannotStart = 126
	exitNotFound    = 127
)

// ChildMain returns at once, except in the copy of the program that a View's launch starts, where it never returns.
func ChildMain() {
	if len(os.Args) < 2 || os.Args[1] != enterFlag {
		return
	}
	runtime.LockOSThread() // capabilities, Landlock and seccomp belong to one thread
	end := slices.Index(os.Args, "--")
	var s setup
	encoded := strings.NewReader(strings.Join(os.Args[2:max(end, 2)], ""))
	if gob.NewDecoder(base64.NewDecoder(base64.StdEncoding, encoded)).Decode(&s) != nil {
		exit(exitNoView, errors.New(enterFlag+" is for Kazma's own use"))
	}
	if err := s.enter(); err != nil {
		exit(exitNoView, fmt.Errorf("cannot set the sandbox up: %w", err))
	}
	argv := os.Args[end+1:]
	if len(argv) == 0 {
		syscall.Exit(0) // the caller only wanted to know whether the view works
	}
	program, err := exec.LookPath(argv[0])
	if err == nil && s.CutOff != nil {
		err = runAsInit(program, argv)
	} else if err == nil {
		err = syscall.Exec(program, argv, os.Environ())
	}
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		exit(exitNotFound, fmt.Errorf("the program %s was not found; install it, or give its path", argv[0]))
	}
	exit(exitCannotStart, fmt.Errorf("cannot run %s: %w", argv[0], err))
}

func exit(status int, err error) {
	fmt.Fprintln(os.Stderr, "kazma:", err)
	syscall.Exit(status)
}

// enter makes the mounts, and restricts the calling thread.
func (s setup) enter() error {
	if err := unix.Mount("", "/", "", unix.MS_REC|unix.MS_PRIVATE, ""); err != nil {
		return fmt.Errorf("make the mounts private: %w", err)
	}
	if err := os.MkdirAll(s.Scratch, 0o700); err != nil {
		return err
	}
	if err := s.mountInCopy(); err != nil {
		return err
	}
	finish := s.replaceOriginal
	if s.CutOff != nil {
		finish = s.cutOff
	}
	if err := finish(); err != nil {
		return err
	}
	return errors.Join(os.Chdir(s.Dir), os.Setenv("PWD", s.Dir))
}

// replaceOriginal shows the copy at the original's path, and leaves the rest of the system as it is.
func (s setup) replaceOriginal() error {
	if err := s.mark(); err != nil {
		return err
	}
	if err := unix.Mount(s.Copy, s.Original, "", unix.MS_BIND|unix.MS_REC, ""); err != nil {
		return fmt.Errorf("show the copy at %s: %w", s.Original, err)
	}
	if err := s.coverDaemonFolders(); err != nil {
		return err
	}
	if s.Writable != nil {
		// The copy's own path is hidden by now if Kazma's data lies in the original.
		if err := restrictWrites(append(s.Writable, s.Original)); err != nil {
			return err
		}
	}
	return dropInheritedCapabilities()
}

// coverDaemonFolders mounts an empty folder on each. One that is missing is made first, since a daemon may start at any time.
func (s setup) coverDaemonFolders() error {
	for _, folder := range s.DaemonFolders {
		_ = os.Mkdir(folder, 0o700) // if it cannot be made, no daemon can use it
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			continue
		}
		if err := unix.Mount("tmpfs", folder, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=0700"); err != nil {
			return fmt.Errorf("cover %s: %w", folder, err)
		}
	}
	return nil
}

func (s setup) mark() error {
	if s.Marker == "" {
		return nil
	}
	text := s.Scratch + "/marker"
	if err := os.WriteFile(text, []byte(s.Original), 0o600); err != nil {
		return err
	}
	return unix.Mount(text, s.Marker, "", unix.MS_BIND, "")
}

// runAsInit runs a program as the child of the first process of a PID namespace, and exits as that program
// does. The system then ends every other process in the namespace. It returns only if the program cannot start.
func runAsInit(program string, argv []string) error {
	// These signals are sent to the process group, so the program gets them itself.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGINT, syscall.SIGQUIT, syscall.SIGTERM, syscall.SIGHUP)
	child, err := syscall.ForkExec(program, argv, &syscall.ProcAttr{Env: os.Environ(), Files: []uintptr{0, 1, 2}})
	for err == nil || errors.Is(err, syscall.EINTR) {
		var status syscall.WaitStatus
		var pid int
		pid, err = syscall.Wait4(-1, &status, 0, nil)
		if pid == child && status.Signaled() {
			syscall.Exit(128 + int(status.Signal()))
		} else if pid == child {
			syscall.Exit(status.ExitStatus())
		}
	}
	return err
}
