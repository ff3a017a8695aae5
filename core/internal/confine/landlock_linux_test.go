package confine

import (
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

func TestKernelsWithoutLandlock(t *testing.T) {
	for _, c := range []struct {
		version int
		errno   unix.Errno
		want    string
	}{{-1, unix.ENOSYS, "no Landlock"}, {-1, unix.EOPNOTSUPP, "lsm="}, {2, 0, "6.2"}} {
		if ok, why := checkLandlockVersion(c.version, c.errno); ok || !strings.Contains(why, c.want) {
			t.Errorf("%+v: got %v, %q", c, ok, why)
		}
	}
}
