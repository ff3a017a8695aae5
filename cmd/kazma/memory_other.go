//go:build !linux

package main

// unmapConstants does nothing on this system.
func unmapConstants() {}
