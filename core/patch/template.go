package patch

import (
	"regexp"
	"strings"
)

// Template turns a regex replacement as people write it into one for
// regexp.Expand. \n is the given line ending, \t a tab, and $1_old is group 1
// and then "_old", where Expand would silently put nothing.
func Template(replacement, ending string) string {
	braced := regexp.MustCompile(`\$(\$|\d+)`).ReplaceAllStringFunc(replacement, func(reference string) string {
		if reference == "$$" {
			return reference
		}
		return "${" + reference[1:] + "}"
	})
	return strings.NewReplacer(`\\`, `\`, `\n`, ending, `\t`, "\t").Replace(braced)
}
