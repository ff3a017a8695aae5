package shell

import (
	"errors"
	"os"
)

// RestoreOnCrash is not available on Windows.
func RestoreOnCrash(*os.File, string, string) (stop func(), err error) {
	return nil, errors.ErrUnsupported
}
