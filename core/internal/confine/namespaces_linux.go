package confine

import (
	"fmt"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// Isolate adds the namespaces that the launch needs to the attributes of the process that it starts.
func (l Launch) Isolate(attr *syscall.SysProcAttr) {
	if l.Prefix == nil {
		return
	}
	attr.Cloneflags = unix.CLONE_NEWUSER | unix.CLONE_NEWNS
	if l.CutOff {
		attr.Cloneflags |= unix.CLONE_NEWNET | unix.CLONE_NEWPID | unix.CLONE_NEWIPC
	}
	attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: os.Geteuid(), HostID: os.Geteuid(), Size: 1}}
	attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: os.Getegid(), HostID: os.Getegid(), Size: 1}}
	if mayMapOthers() {
		// Root keeps its rights over the files of other users only if those users exist in the namespace.
		attr.UidMappings = ownRanges("/proc/self/uid_map")
		attr.GidMappings = ownRanges("/proc/self/gid_map")
		setgroups, _ := os.ReadFile("/proc/self/setgroups")
		attr.GidMappingsEnableSetgroups = strings.HasPrefix(string(setgroups), "allow")
	}
	// An ordinary user would lose these at exec. They hold only inside the new namespace, and the command does not get them.
	attr.AmbientCaps = []uintptr{
		unix.CAP_SYS_ADMIN, unix.CAP_NET_ADMIN, unix.CAP_SETPCAP, unix.CAP_DAC_OVERRIDE, unix.CAP_FOWNER, unix.CAP_CHOWN, unix.CAP_FSETID,
	}
}

func mayMapOthers() bool {
	const needed = 1<<unix.CAP_SETUID | 1<<unix.CAP_SETGID
	var sets [2]unix.CapUserData
	err := unix.Capget(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &sets[0])
	return err == nil && sets[0].Effective&needed == needed
}

// ownRanges returns a mapping of every id of this process's namespace to itself.
func ownRanges(file string) (ranges []syscall.SysProcIDMap) {
	text, _ := os.ReadFile(file) // without a mapping, setting the view up fails and says so
	for line := range strings.Lines(string(text)) {
		var first, outside, size int
		if _, err := fmt.Sscan(line, &first, &outside, &size); err == nil {
			ranges = append(ranges, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: size})
		}
	}
	return ranges
}

// dropInheritedCapabilities keeps the capabilities that set the view up from passing to the programs that this thread starts.
func dropInheritedCapabilities() error {
	header := unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}
	var sets [2]unix.CapUserData
	if err := unix.Capget(&header, &sets[0]); err != nil {
		return err
	}
	sets[0].Inheritable = 0
	sets[1].Inheritable = 0
	return unix.Capset(&header, &sets[0]) // this empties the ambient set too
}

// dropAllCapabilities leaves the programs that this thread starts with no capability, even if they run as root.
func dropAllCapabilities() error {
	for capability := uintptr(0); ; capability++ {
		err := unix.Prctl(unix.PR_CAPBSET_DROP, capability, 0, 0, 0)
		if err == unix.EINVAL { // there are no more
			return dropInheritedCapabilities()
		}
		if err != nil {
			return err
		}
	}
}
