// Package waittest lets a test wait for something that another goroutine or
// process does. It lies in the bottom layer so that the tests of every layer can import it.
package waittest

import (
	"testing"
	"time"
)

const (
	// untilTimeout is long enough for a loaded machine. Only a failing test reaches it.
	untilTimeout = 3 * time.Minute
	interval     = 5 * time.Millisecond
)

// Poll calls condition until it returns true, and reports whether it did so before the timeout.
func Poll(timeout time.Duration, condition func() bool) bool {
	deadline := time.Now().Add(timeout)
	for !condition() {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(interval)
	}
	return true
}

// Until waits for condition to return true, and fails the test if it never does.
// The failure message includes what, which describes the condition.
func Until(t testing.TB, what string, condition func() bool) {
	t.Helper()
	if !Poll(untilTimeout, condition) {
		t.Fatalf("timed out after %v waiting for this: %s", untilTimeout, what)
	}
}
