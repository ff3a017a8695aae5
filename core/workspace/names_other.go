//go:build !windows

package workspace

func ownName(path string) string { return path }

func ownVolume(volume string) string { return volume }
