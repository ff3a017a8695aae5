package config

import (
	"fmt"

	"github.com/dustin/go-humanize"
)

// Limits bounds the work that one call can cause.
type Limits struct {
	FileBytes       int64 `toml:"file_bytes"`
	ParseBytes      int64 `toml:"parse_bytes"`
	PatchBytes      int64 `toml:"patch_bytes"`
	CardFiles       int64 `toml:"card_files"`
	OutputBytes     int64 `toml:"output_bytes"`
	PendingCards    int64 `toml:"pending_cards"`
	CheckpointBytes int64 `toml:"checkpoint_bytes"`
	CommandSeconds  int64 `toml:"command_seconds"`
	CommandDepth    int64 `toml:"command_depth"`
	PathDepth       int64 `toml:"path_depth"`
}

func defaultLimits() Limits {
	return Limits{
		FileBytes:       64 << 20,
		ParseBytes:      2 << 20,
		PatchBytes:      16 << 20,
		CardFiles:       2000,
		OutputBytes:     64 << 10,
		PendingCards:    1000,
		CheckpointBytes: 1 << 30,
		CommandSeconds:  120,
		CommandDepth:    64,
		PathDepth:       256,
	}
}

// LimitError reports input past one of the Limits.
type LimitError struct {
	// Subject is what is too large, Limit the bound in words, and Key its setting.
	Subject, Limit, Key string
}

func (e *LimitError) Error() string {
	return fmt.Sprintf("%s is past the limit of %s; the setting is limits.%s in config.toml", e.Subject, e.Limit, e.Key)
}

// TooLarge reports that subject exceeds the byte limit named key.
func TooLarge(subject, key string, limit int64) error {
	return &LimitError{Subject: subject, Limit: humanize.IBytes(uint64(limit)), Key: key}
}

// TooMany reports that subject exceeds a limit counted in units.
func TooMany(subject, key string, limit int64, units string) error {
	return &LimitError{Subject: subject, Limit: humanize.Comma(limit) + " " + units, Key: key}
}
