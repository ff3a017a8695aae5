//go:build !linux

package shell

// Confinement reports whether Run can limit a command's writes, and if not, why.
func Confinement() (ok bool, why string) {
	return false, "confinement needs Linux's Landlock; set KAZMA_CODE_EXEC_DOCKER=force to run commands in a container"
}
