package secret

import (
	"path"
	"path/filepath"
	"strings"
)

// namePattern is one entry of security.secret_files, in lower case.
type namePattern struct {
	glob      string
	exception bool
	// folders is how many folders the glob names before the file.
	folders int
	// prefix and suffix are the literal ends of the glob. They rule out most files quickly.
	prefix, suffix string
}

func namePatterns(entries []string) []namePattern {
	const special = `*?[]\`
	var patterns []namePattern
	for _, entry := range entries {
		glob, exception := strings.CutPrefix(strings.ToLower(entry), "!")
		p := namePattern{glob: glob, exception: exception, folders: strings.Count(glob, "/"), prefix: glob}
		if first := strings.IndexAny(glob, special); first >= 0 {
			p.prefix = glob[:first]
			p.suffix = glob[strings.LastIndexAny(glob, special)+1:]
		}
		patterns = append(patterns, p)
	}
	return patterns
}

// matches reports whether the pattern matches the end of a path, whose last part is base.
func (p namePattern) matches(file, base string) bool {
	name := base
	for range p.folders {
		above := file[:max(len(file)-len(name)-1, 0)]
		name = file[strings.LastIndexByte(above, '/')+1:]
	}
	if !strings.HasPrefix(name, p.prefix) || !strings.HasSuffix(name, p.suffix) {
		return false
	}
	matched, _ := path.Match(p.glob, name)
	return matched
}

// HasSecretName reports whether a path matches the setting security.secret_files. The last pattern that matches decides.
func (v *Vault) HasSecretName(file string) bool {
	file = strings.ToLower(filepath.ToSlash(file))
	base := path.Base(file)
	secret := false
	for _, pattern := range v.names {
		if pattern.matches(file, base) {
			secret = !pattern.exception
		}
	}
	return secret
}
