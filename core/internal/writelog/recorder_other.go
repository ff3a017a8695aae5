//go:build !linux || !(amd64 || arm64)

package writelog

import "os"

// Recorder records nothing on this system, so Read finds no log.
type Recorder struct{}

// Available reports whether this system can tell which files a command wrote.
func Available() bool { return false }

// Start returns a Recorder that does nothing.
func Start(*os.File, Scope) *Recorder { return &Recorder{} }

// Follow does nothing.
func (*Recorder) Follow() {}

// Finish does nothing.
func (*Recorder) Finish(bool) {}
