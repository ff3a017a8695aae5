package confine

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// part is one thing that the new root of a command holds. Exactly one field beside path is set.
type part struct {
	path string
	// mount is a descriptor from cloneMount.
	mount int
	// link is the target of a symbolic link.
	link string
	// scratch says that it is an empty folder in memory.
	scratch bool
}

// cutOff moves this process to a new root that holds only what a CutOff lists, and restricts the calling thread.
func (s setup) cutOff() error {
	settings := readSettings(s.CutOff.Settings)
	parts, err := s.parts()
	if err != nil {
		return err
	}
	if err := s.switchRoot(); err != nil {
		return fmt.Errorf("change to a new root: %w", err)
	}
	// A folder is mounted before anything in it.
	slices.SortStableFunc(parts, func(a, b part) int { return len(a.path) - len(b.path) })
	for _, p := range parts {
		// A cache that does not exist yet may have no place, if it would lie in a folder that is shown read-only.
		if err := p.place(); err != nil && !errors.Is(err, unix.EROFS) {
			return fmt.Errorf("show %s: %w", p.path, err)
		}
	}
	for path, text := range settings {
		if !exists(path) && os.MkdirAll(filepath.Dir(path), 0o755) == nil {
			_ = os.WriteFile(path, text, 0o644) // the tool then runs with its default settings
		}
	}
	if err := hide(slices.Concat(s.CutOff.Hidden, systemSecrets())); err != nil {
		return err
	}
	return errors.Join(finishRoot(), raiseLoopback(), restrictThread())
}

func readSettings(paths []string) map[string][]byte {
	settings := map[string][]byte{}
	for _, path := range paths {
		if text, err := os.ReadFile(path); err == nil {
			settings[path] = WithoutCredentials(text)
		}
	}
	return settings
}

// parts returns what the new root holds. It must be called while the old root is still there.
func (s setup) parts() ([]part, error) {
	parts := []part{{path: "/tmp", scratch: true}, {path: "/var/tmp", scratch: true}, {path: "/dev/shm", scratch: true}}
	if filepath.IsAbs(s.CutOff.Home) && s.CutOff.Home != "/" {
		parts = append(parts, part{path: s.CutOff.Home, scratch: true})
	}
	for _, path := range s.CutOff.Private {
		if info, err := os.Stat(path); err == nil && info.IsDir() && !contains(s.Original, path) {
			parts = append(parts, part{path: path, scratch: true})
		}
	}
	for name, target := range map[string]string{"fd": "/proc/self/fd", "stdin": "fd/0", "stdout": "fd/1", "stderr": "fd/2", "ptmx": "pts/ptmx"} {
		parts = append(parts, part{path: "/dev/" + name, link: target})
	}
	var errs []error
	add := func(source, path string, readOnly bool) {
		fd, err := cloneMount(source, readOnly)
		switch {
		case err == nil:
			parts = append(parts, part{path: path, mount: fd})
		case !readOnly:
			errs = append(errs, fmt.Errorf("show %s: %w", path, err))
		}
	}
	for _, path := range slices.Concat(systemFolders(), s.CutOff.Readable, below("/dev", "null zero full random urandom tty")) {
		if target, err := os.Readlink(path); err == nil && filepath.Dir(path) == "/" {
			parts = append(parts, part{path: path, link: target})
		} else if !contains(s.Original, path) {
			add(path, path, true)
		}
	}
	for _, cache := range s.Caches {
		if contains(s.Original, cache) {
			continue
		}
		switch upper := UpperFolder(s.Store, cache); {
		case isEmpty(cache) && os.MkdirAll(upper, 0o755) == nil: // this is quicker than a layer
			add(upper, cache, false)
		case s.overlay(cache, cache, cache) == nil:
			add(cache, cache, false)
		default:
			add(cache, cache, true)
		}
	}
	add(s.Copy, s.Original, false)
	if !contains(s.Original, s.Copy) {
		add(s.Copy, s.Copy, false)
	}
	for _, path := range s.Writable {
		if contains(s.Original, path) {
			errs = append(errs, os.Setenv("TMPDIR", "/tmp")) // the original is not shown
		} else {
			add(path, path, false)
		}
	}
	return parts, errors.Join(errs...)
}

// isEmpty reports whether a folder holds nothing, or cannot be read at all.
func isEmpty(path string) bool {
	folder, err := os.Open(path)
	if err != nil {
		return true
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(1) // the error only says that there are none
	return len(names) == 0
}

// switchRoot makes an empty file system with a /proc the root, and detaches the old one.
func (s setup) switchRoot() error {
	root := filepath.Join(s.Scratch, "root")
	if err := os.Mkdir(root, 0o700); err != nil {
		return err
	}
	if err := unix.Mount("tmpfs", root, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=755"); err != nil {
		return err
	}
	if err := errors.Join(os.Chdir(root), os.Mkdir("proc", 0o755), os.MkdirAll("dev/pts", 0o755)); err != nil {
		return err
	}
	if err := unix.Mount("proc", "proc", "proc", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, ""); err != nil {
		return fmt.Errorf("mount /proc: %w", err)
	}
	if err := unix.Mount("devpts", "dev/pts", "devpts", unix.MS_NOSUID|unix.MS_NOEXEC, "newinstance,ptmxmode=0666,mode=620"); err != nil {
		return fmt.Errorf("mount /dev/pts: %w", err)
	}
	if err := unix.PivotRoot(".", "."); err != nil {
		return err
	}
	return errors.Join(unix.Unmount(".", unix.MNT_DETACH), os.Chdir("/"))
}

func (p part) place() error {
	if err := os.MkdirAll(filepath.Dir(p.path), 0o755); err != nil {
		return err
	}
	if p.link != "" {
		return os.Symlink(p.link, p.path)
	}
	var mounted unix.Stat_t
	isFolder := p.scratch || unix.Fstat(p.mount, &mounted) == nil && mounted.Mode&unix.S_IFMT == unix.S_IFDIR
	var err error
	switch {
	case exists(p.path):
	case isFolder:
		err = os.Mkdir(p.path, 0o755)
	default:
		err = os.WriteFile(p.path, nil, 0o644)
	}
	switch {
	case errors.Is(err, os.ErrExist):
		return nil // it is a link in a folder that is shown, and leads somewhere that is not
	case err != nil:
		return err
	case p.scratch:
		return unix.Mount("tmpfs", p.path, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, "mode=700")
	}
	return attach(p.mount, p.path)
}

// hide covers each path that exists with an empty, read-only file or folder.
func hide(paths []string) error {
	const emptyFile, emptyFolder = "/dev/.file", "/dev/.folder"
	if err := errors.Join(os.WriteFile(emptyFile, nil, 0o444), os.Mkdir(emptyFolder, 0o555)); err != nil {
		return err
	}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			continue
		}
		cover := emptyFile
		if info.IsDir() {
			cover = emptyFolder
		}
		if err := bindReadOnly(cover, path); err != nil {
			return fmt.Errorf("hide %s: %w", path, err)
		}
	}
	return nil
}

// finishRoot makes the root read-only, and the parts of /proc through which root could change the kernel's settings.
func finishRoot() error {
	entries, err := os.ReadDir("/proc")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		isProcess := strings.Trim(entry.Name(), "0123456789") == ""
		info, err := entry.Info()
		if err != nil || isProcess || info.Mode()&os.ModeSymlink != 0 || !info.IsDir() && info.Mode()&0o222 == 0 {
			continue
		}
		if err := bindReadOnly("/proc/"+entry.Name(), "/proc/"+entry.Name()); err != nil {
			return fmt.Errorf("protect /proc/%s: %w", entry.Name(), err)
		}
	}
	return unix.MountSetattr(unix.AT_FDCWD, "/", 0, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
}

func raiseLoopback() error {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return fmt.Errorf("start the loopback: %w", err)
	}
	defer unix.Close(fd)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return unix.IoctlIfreq(fd, unix.SIOCSIFFLAGS, request)
}
