package checkpoint

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"kazma/core/internal/store"
)

// TempName names the file in which a card stages the new content of a path. It
// follows from the journal alone, so recovery can find the file.
func TempName(card store.ID, path string) string {
	sum := sha256.Sum256([]byte(path))
	return fmt.Sprintf(".kazma-%s-%x.tmp", card, sum[:8])
}

// IsTempName reports whether a file's name is one that TempName gives.
func IsTempName(name string) bool {
	return strings.HasPrefix(name, ".kazma-") && strings.HasSuffix(name, ".tmp")
}
