//go:build !linux && !darwin && !windows

package store

// folderIdentity returns "": here a renamed folder is a new workspace.
func folderIdentity(string) string { return "" }
