//go:build linux || darwin

package ide

import "os"

// trackFolder keeps a folder open until release. Locate returns the path that it has then, or "" if it has none.
func trackFolder(dir string) (locate func() string, release func()) {
	folder, err := os.Open(dir)
	if err != nil {
		return func() string { return "" }, func() {}
	}
	locate = func() string {
		path := pathOf(folder)
		there, err := os.Stat(path)
		if err != nil {
			return ""
		}
		if held, err := folder.Stat(); err != nil || !os.SameFile(held, there) {
			return ""
		}
		return path
	}
	return locate, func() { _ = folder.Close() }
}
