package confine

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/gob"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
)

// View runs a command in Linux namespaces in which a private copy of a folder takes that folder's place.
// The mounts exist only for the command's processes, and end with the last of them.
type View struct {
	// Copy is the private copy, and Original the folder that it replaces. The copy also stays at its own path.
	Copy, Original string
	// Layers are folders of the original that are shown in the copy. Writes to them go below Store.
	// Their names are slash-separated and relative.
	Layers []string
	// Shared maps folders of the copy, by name, to the folders that are shown there read-only.
	Shared map[string]string
	// Store is a folder for what the command writes to layers, and for the system's working files.
	Store string
	// Marker is an existing file. Inside the view it holds the path of Original.
	Marker string
	// LimitWrites also confines the command as [Landlock] does.
	LimitWrites bool
	// CutOff, if set, also cuts the command off from the rest of the system.
	CutOff *CutOff
}

// enterFlag starts the copy of this program that sets a view up, and then starts the command in it.
const enterFlag = "--kazma-enter-sandbox"

// setup is what the process that sets a view up is told. It travels in that process's arguments.
type setup struct {
	View
	// Dir is the command's working folder, and Scratch a new folder for this command alone.
	Dir, Scratch string
	// Writable are the paths that Landlock leaves writable. For a command that is cut off, they are the
	// folders outside the copy that it shares with the host.
	Writable []string
	// Caches are the toolchain caches that a command which is cut off gets as layers.
	Caches []string
	// DaemonFolders start empty for a command that is not cut off. One that is does not see them at all.
	DaemonFolders []string
}

// Prepare implements Sandbox.
func (v View) Prepare(command Command) (Launch, error) {
	s := setup{View: v, Dir: command.Dir, Scratch: filepath.Join(v.Store, "scratch", rand.Text())}
	if rel, err := filepath.Rel(v.Copy, command.Dir); err == nil && filepath.IsLocal(rel) {
		s.Dir = filepath.Join(v.Original, rel)
	}
	launch := Launch{Scratch: s.Scratch, CutOff: v.CutOff != nil}
	switch {
	case v.CutOff != nil:
		launch.Env = v.CutOff.filterEnv(command.Env)
		s.Caches = Caches(command.Env, command.Dir)
		if command.TempDir != "" {
			s.Writable = []string{command.TempDir}
		}
	case v.LimitWrites:
		command.Writable = append(slices.Clip(command.Writable), v.Copy)
		landlock, err := Landlock{}.Prepare(command)
		if err != nil {
			return Launch{}, err
		}
		s.Writable = landlock.Writable
	}
	if v.CutOff == nil {
		s.DaemonFolders = daemonFolders(command.Env)
	}
	launch.limitsWrites = v.CutOff != nil || s.Writable != nil
	// JSON could not carry a name that is not UTF-8.
	var encoded bytes.Buffer
	err := gob.NewEncoder(&encoded).Encode(s)
	launch.Prefix = []string{"/proc/self/exe", enterFlag}
	// One argument may hold at most 128 KiB.
	for part := range slices.Chunk(base64.StdEncoding.AppendEncode(nil, encoded.Bytes()), 64<<10) {
		launch.Prefix = append(launch.Prefix, string(part))
	}
	launch.Prefix = append(launch.Prefix, "--")
	return launch, err
}

// StartDir returns the folder in which to start a command that works in dir. A Prefix is not confined while it is
// loaded, so it must not start where a relative entry of LD_LIBRARY_PATH could find a library from the sandbox.
func (l Launch) StartDir(dir string) string {
	if l.Prefix != nil {
		return "/"
	}
	return dir
}

// UpperFolder returns the folder below a View's Store that holds what was written to a layer.
func UpperFolder(store, layer string) string {
	sum := sha256.Sum256([]byte(layer))
	return filepath.Join(store, "layers", fmt.Sprintf("%x", sum[:8]))
}

// Wrap changes a command that has not started yet, so that it starts in the view. Cleanup must be called once it has ended.
func (v View) Wrap(cmd *exec.Cmd) (cleanup func(), err error) {
	launch, err := v.Prepare(Command{Argv: cmd.Args, Dir: cmd.Dir, Env: cmd.Env})
	if err != nil {
		return nil, err
	}
	cmd.Args = slices.Concat(launch.Prefix, cmd.Args)
	cmd.Path = cmd.Args[0]
	cmd.Dir = launch.StartDir(cmd.Dir)
	if launch.Env != nil {
		cmd.Env = launch.Env
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{}
	launch.Isolate(cmd.SysProcAttr)
	return func() { _ = RemoveTree(launch.Scratch) }, nil // what is left goes with the sandbox
}
