//go:build interop

package main

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"kazma/gitread/gittest"
	"kazma/tui/screentest"
)

// offline runs a test again in a network namespace that has only loopback, since some peers
// contact their vendors whatever their settings say. There, body gets a workspace and a clean
// home, with the peers on the PATH.
func offline(t *testing.T, body func(d driver)) {
	const inside = "KAZMA_TEST_OFFLINE_PROGRAM"
	peers := os.Getenv("KAZMA_TEST_PEERS")
	if peers == "" {
		t.Fatal("KAZMA_TEST_PEERS is not set; `source .ci/tools` installs the peers")
	}
	if os.Getenv(inside) == "" {
		cmd := exec.Command(os.Args[0], "-test.v", "-test.timeout=10m", "-test.run=^"+t.Name()+"$")
		cmd.Env = append(os.Environ(), inside+"="+screentest.Build(t, "kazma/cmd/kazma"))
		cmd.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
			UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
			GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		}
		if output, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(output), "--- PASS: "+t.Name()) {
			t.Fatalf("in a network namespace: %v\n%s", err, output)
		}
		return
	}
	d := driver{Dir: gittest.Folder(t, "").Init("poem.txt", poem), program: os.Getenv(inside), data: t.TempDir()}
	d.Env = append(d.Env, "KAZMA_DATA_DIR="+d.data, "PATH="+filepath.Join(peers, "node_modules", ".bin")+":"+os.Getenv("PATH"))
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	d.Check(err)
	defer unix.Close(socket)
	loopback, err := unix.NewIfreq("lo")
	d.Check(err)
	loopback.SetUint16(unix.IFF_UP)
	d.Check(unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, loopback))
	interfaces, err := net.Interfaces()
	d.Check(err)
	for _, i := range interfaces {
		if i.Flags&net.FlagUp != 0 && i.Flags&net.FlagLoopback == 0 {
			t.Fatalf("the namespace has %s", i.Name)
		}
	}
	body(d)
}
