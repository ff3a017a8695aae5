package gitread

import "context"

// Signs reports whether git is configured to sign with GnuPG. What is "commit", "tag" or
// "push". It returns true if the configuration cannot be read.
func (r *Repo) Signs(ctx context.Context, what string) bool {
	settings, err := r.Settings(ctx)
	if err != nil {
		return true
	}
	return settings.Enabled(what+".gpgsign") && settings.Get("gpg.format") != "ssh"
}
