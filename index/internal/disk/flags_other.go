//go:build unix && !linux

package disk

const passThrough = 0
