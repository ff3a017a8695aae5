// Package scenario holds the stories that test the screen through the real
// program in a pseudo-terminal, one to a file, and its benchmarks beside micro.
package scenario
