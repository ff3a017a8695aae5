//go:build !linux && !darwin

package ide

// trackFolder tracks nothing here. On Windows, a folder that is in use cannot be renamed.
func trackFolder(string) (locate func() string, release func()) {
	return func() string { return "" }, func() {}
}
