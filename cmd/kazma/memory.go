package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// limitHeapGrowth keeps the screen's heap within 15% of its live size, where Go would let it
// double. Most of the heap is the index, which holds few pointers and so is cheap to collect.
// For the first moment the heap may grow further than usual, since a collection would delay the first frame.
func limitHeapGrowth() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
		time.AfterFunc(500*time.Millisecond, func() { debug.SetGCPercent(15) })
		go releaseMemoryAtRest()
	}
}

// The screen is at rest if it allocates less than restBytes in restTime. One keystroke allocates more.
const (
	restTime  = 400 * time.Millisecond
	restBytes = 32 << 10
)

// releaseMemoryAtRest gives unused memory back to the system after each spell of work, such as a
// search or a large review. Go would hold it for minutes. It never returns.
func releaseMemoryAtRest() {
	collected := make(chan struct{}, 1)
	for first := true; ; first = false {
		afterNextCollection(func() { collected <- struct{}{} })
		<-collected
		for busy := true; busy; {
			before := allocatedBytes()
			time.Sleep(restTime)
			busy = allocatedBytes()-before > restBytes
		}
		debug.FreeOSMemory()
		if first {
			unmapConstants()
		}
	}
}

func allocatedBytes() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func afterNextCollection(do func()) {
	// Nothing refers to this object, so its cleanup runs after the next collection.
	runtime.AddCleanup(new(*byte), func(struct{}) { do() }, struct{}{})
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
	afterNextCollection(func() {
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	})
}
