package store

import (
	"errors"
	"fmt"
	"os"
)

// ErrUnwritable marks a failure of the store itself, such as a full disk, as opposed to a refused request.
var ErrUnwritable = errors.New("the store cannot be written")

// unwritable is an error that is ErrUnwritable, in its own words.
type unwritable struct{ error }

func (u unwritable) Is(target error) bool { return target == ErrUnwritable }
func (u unwritable) Unwrap() error        { return u.error }

// CheckPresent fails once the database has been removed or replaced. SQLite
// would go on writing to the file that it has open, which nobody can read again.
func (s *Store) CheckPresent() error {
	if s.opened == nil {
		return nil
	}
	now, err := os.Stat(s.path())
	if err == nil && os.SameFile(now, s.opened) {
		return nil
	}
	return unwritable{fmt.Errorf("%s was removed while Kazma ran; start Kazma again", s.path())}
}
