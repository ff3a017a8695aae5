// Package parallel spreads many small, independent pieces of work over the processors.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work for every number from 0 to n-1, and returns when all calls have. It starts one
// goroutine for each processor, which costs less than one for each call.
func Each(n int, work func(i int)) { EachOn(runtime.GOMAXPROCS(0), n, work) }

// EachOn is Each on a given number of goroutines, for work that waits more than it computes.
func EachOn(goroutines, n int, work func(i int)) {
	if n == 1 {
		work(0)
		return
	}
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, goroutines) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	workers.Wait()
}
