//go:build !linux && !darwin

package sandbox

import (
	"errors"

	"kazma/core/internal/filestamp"
)

// cloneFile fails here, since files cannot share their blocks.
func cloneFile(string, string, filestamp.Stamp) error { return errors.ErrUnsupported }
