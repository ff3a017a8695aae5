package main

import (
	"os"
	"runtime/debug"
	"time"
)

// limitHeapGrowth keeps the screen's heap within 15% of what is live, where Go
// would let it double. Most of it is the index, which holds few pointers and
// so is cheap to collect. It waits a moment, since collections of a heap that
// is still tiny would only delay the first frame.
func limitHeapGrowth() {
	if os.Getenv("GOGC") == "" {
		time.AfterFunc(500*time.Millisecond, func() { debug.SetGCPercent(15) })
	}
}

// ballast puts off the first collection until a command has allocated about as
// much again, which most never do; that saves an eighth of a search. Its pages
// are never touched, so it takes no memory. The caller keeps it alive.
func ballast() []byte { return make([]byte, 32<<20) }
