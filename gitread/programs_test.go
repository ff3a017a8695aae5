//go:build !interop

package gitread_test

import "testing"

func programs(*testing.T) map[string]string { return map[string]string{"git": ""} }
