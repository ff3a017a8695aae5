package gitread

import (
	"context"
	"slices"
	"strings"
)

// Signs reports whether git is set to have GnuPG sign each "commit", "tag" or "push". In doubt it is.
func (r *Repo) Signs(ctx context.Context, what string) bool {
	c, err := r.config(ctx)
	if err != nil {
		return true
	}
	key := what + ".gpgsign"
	set := slices.ContainsFunc(c, func(s setting) bool { return s.key == key })
	off := slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(c.get(key)))
	return set && !off && c.get("gpg.format") != "ssh"
}
