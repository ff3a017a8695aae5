// Package scenario tests the screen by running the real program in a pseudo-terminal, with one topic
// in each file. It also holds the benchmarks that compare Kazma with the editor micro.
package scenario
