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
	// prefix and suffix are the literal ends of the glob's last part. They rule out most files quickly.
	prefix, suffix string
}

func namePatterns(entries []string) []namePattern {
	const special = `*?[]\`
	var patterns []namePattern
	for _, entry := range entries {
		glob, exception := strings.CutPrefix(strings.ToLower(entry), "!")
		p := namePattern{glob: glob, exception: exception, folders: strings.Count(glob, "/")}
		last := glob[strings.LastIndexByte(glob, '/')+1:]
		p.prefix = last
		if first := strings.IndexAny(last, special); first >= 0 {
			p.prefix = last[:first]
			p.suffix = last[strings.LastIndexAny(last, special)+1:]
		}
		patterns = append(patterns, p)
	}
	return patterns
}

// mayMatch reports whether a file's name, in lower case, has the literal ends of the pattern.
func (p *namePattern) mayMatch(base string) bool {
	return strings.HasSuffix(base, p.suffix) && strings.HasPrefix(base, p.prefix)
}

// matches reports whether the pattern matches the end of a path, whose last part is base.
func (p *namePattern) matches(file, base string) bool {
	name := base
	for range p.folders {
		above := file[:max(len(file)-len(name)-1, 0)]
		name = file[strings.LastIndexByte(above, '/')+1:]
	}
	matched, _ := path.Match(p.glob, name)
	return matched
}

// HasSecretName reports whether a path matches the setting security.secret_files. The last pattern that matches decides.
func (v *Vault) HasSecretName(file string) bool {
	file = filepath.ToSlash(file)
	base := strings.ToLower(path.Base(file))
	secret := false
	for i := range v.names {
		if pattern := &v.names[i]; pattern.mayMatch(base) && pattern.matches(strings.ToLower(file), base) {
			secret = !pattern.exception
		}
	}
	return secret
}
