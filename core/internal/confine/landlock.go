package confine

import (
	"os"
	"slices"
)

// Landlock runs a command on the host, where it can read what the user can. It
// can write only its Dir, TempDir and Writable paths and the [Caches]. Where
// [LandlockAvailable] is false, the command runs unconfined.
type Landlock struct{}

// Prepare implements Sandbox. It creates the cache folders that are missing,
// because a confined tool could not create its own.
func (Landlock) Prepare(command Command) (Launch, error) {
	if ok, _ := LandlockAvailable(); !ok {
		return Launch{}, nil
	}
	caches := Caches(command.Env, command.Dir)
	for _, dir := range caches {
		_ = os.MkdirAll(dir, 0o755) // if this fails, the tool that needs the folder reports the problem
	}
	return Launch{Writable: slices.Concat([]string{command.Dir, command.TempDir}, command.Writable, caches)}, nil
}
