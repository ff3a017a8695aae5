//go:build unix && !linux

package disk

const lookupOnly = 0
