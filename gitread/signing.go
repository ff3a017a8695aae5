package gitread

import "context"

// Signs reports whether git is set to have GnuPG sign each "commit", "tag" or "push". In doubt it is.
func (r *Repo) Signs(ctx context.Context, what string) bool {
	settings, err := r.Settings(ctx)
	if err != nil {
		return true
	}
	return settings.Enabled(what+".gpgsign") && settings.Get("gpg.format") != "ssh"
}
