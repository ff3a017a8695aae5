package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"time"
)

// limitHeapGrowth keeps the screen's heap within 15% of its live size, where Go would let it
// double. Most of the heap is the index, which holds few pointers and so is cheap to collect.
// For the first moment the heap may grow further than usual, since a collection would delay the first frame.
func limitHeapGrowth() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
		time.AfterFunc(500*time.Millisecond, func() { debug.SetGCPercent(15) })
	}
}

// firstCollectionBytes is how much memory a one-shot command may use before its first garbage collection.
const firstCollectionBytes = 48 << 20

// delayFirstCollection turns garbage collection off until the Go runtime uses
// firstCollectionBytes, which most commands never reach. The first collection
// restores the usual settings, so a large input needs no more memory than it
// otherwise would. Nothing changes if the user has set GOGC or GOMEMLIMIT.
func delayFirstCollection() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	percent := debug.SetGCPercent(-1)
	limit := debug.SetMemoryLimit(firstCollectionBytes)
	// Nothing refers to this object, so its cleanup runs after the first collection.
	runtime.AddCleanup(new(*byte), func(struct{}) {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}, struct{}{})
}
