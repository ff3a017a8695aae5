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
// That takes effect after a moment, and the first collection is put off, so that none delays the first frame.
func limitHeapGrowth() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(400)
	started := time.After(500 * time.Millisecond)
	go func() {
		select {
		case <-nextCollection():
			debug.SetGCPercent(usual)
			<-started
		case <-started:
		}
		debug.SetGCPercent(15)
		releaseMemoryAtRest()
	}()
}

// The screen is at rest if it allocates less than restBytes in restTime. One keystroke allocates more.
const (
	restTime  = 400 * time.Millisecond
	restBytes = 32 << 10
)

// releaseMemoryAtRest gives unused memory back to the system after each spell of work, such as a
// search or a large review. Go would hold it for minutes. It never returns.
func releaseMemoryAtRest() {
	for first := true; ; first = false {
		<-nextCollection()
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

// nextCollection returns a channel that closes after the next garbage collection.
func nextCollection() <-chan struct{} {
	collected := make(chan struct{})
	// Nothing refers to this object, so that collection frees it.
	runtime.AddCleanup(new(*byte), func(c chan struct{}) { close(c) }, collected)
	return collected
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
	collected := nextCollection()
	go func() {
		<-collected
		debug.SetGCPercent(percent)
		debug.SetMemoryLimit(limit)
	}()
}
