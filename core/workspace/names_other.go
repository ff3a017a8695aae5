//go:build !windows

package workspace

func canonicalName(path string) string { return path }

func canonicalVolume(volume string) string { return volume }
