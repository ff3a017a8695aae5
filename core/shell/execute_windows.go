package shell

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/windows"
)

// ChildMain does nothing on Windows, where a job object does a supervisor's work.
func ChildMain() {}

// execute runs j until it exits or ctx ends. The processes belong to a job object, which ends them
// when its handle closes. That also happens if Kazma is killed.
func execute(ctx context.Context, j job, stdin io.Reader, output, errorOutput *os.File) (ending, error) {
	group, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return ending{}, err
	}
	defer windows.CloseHandle(group)
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	if _, err := windows.SetInformationJobObject(group, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits))); err != nil {
		return ending{}, err
	}

	var ended atomic.Bool
	cmd := exec.CommandContext(ctx, j.Path, j.Argv[1:]...)
	cmd.Dir = j.Dir
	cmd.Env = j.Env
	cmd.Stdin = stdin
	cmd.Stdout = output
	cmd.Stderr = errorOutput
	// It starts suspended so that it has no child before it is in the job.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_SUSPENDED | windows.CREATE_NO_WINDOW}
	if j.Attached {
		cmd.SysProcAttr.CreationFlags = windows.CREATE_SUSPENDED
		// The console sends Ctrl+C to the program too.
		interrupts := make(chan os.Signal, 1)
		signal.Notify(interrupts, os.Interrupt)
		defer signal.Stop(interrupts)
	}
	cmd.WaitDelay = time.Second
	cmd.Cancel = func() error {
		ended.Store(true)
		return windows.TerminateJobObject(group, 1)
	}
	if err := cmd.Start(); err != nil {
		return ending{}, fmt.Errorf("cannot run %s: %w", j.Argv[0], err)
	}
	err = addToJob(group, cmd.Process.Pid)
	if err != nil {
		_ = cmd.Process.Kill()
		err = fmt.Errorf("cannot run %s: %w", j.Argv[0], err)
	}
	_ = cmd.Wait() // a failure shows in the exit code
	if ended.Load() {
		j.cleanUp(output)
	}
	return ending{ExitCode: cmd.ProcessState.ExitCode(), Stopped: ended.Load()}, err
}

// addToJob puts a suspended process into a job and lets it run.
func addToJob(group windows.Handle, pid int) error {
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE|windows.PROCESS_SUSPEND_RESUME, false, uint32(pid))
	if err != nil {
		return err
	}
	defer windows.CloseHandle(process)
	if err := windows.AssignProcessToJobObject(group, process); err != nil {
		return err
	}
	if status, _, _ := windows.NewLazySystemDLL("ntdll.dll").NewProc("NtResumeProcess").Call(uintptr(process)); status != 0 {
		return windows.NTStatus(status)
	}
	return nil
}
