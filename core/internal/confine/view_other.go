//go:build !linux

package confine

import "syscall"

// ChildMain does nothing here, since only Linux has namespaces.
func ChildMain() {}

// Isolate does nothing here, since no launch needs namespaces.
func (Launch) Isolate(*syscall.SysProcAttr) {}
