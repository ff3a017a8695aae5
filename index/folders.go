package index

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// hasFilesUnder reports whether any listed file is below dir.
func (l *lister) hasFilesUnder(dir string) bool {
	i, _ := slices.BinarySearch(l.paths, dir)
	return i < len(l.paths) && strings.HasPrefix(l.paths[i], dir)
}

// visitFolders calls visit for each folder in which a new file would be listed. This includes empty
// folders, and those that hold only ignored files. Visit returns the folder's notable entries, as readFolder does.
func (l *lister) visitFolders(ctx context.Context, visit func(dir string) ([]string, error)) error {
	for level := []string{""}; len(level) > 0; {
		var next []string
		doubtful := map[string][]string{} // by the dir of their repository
		for _, dir := range level {
			entries, err := visit(dir)
			if err := cmp.Or(ctx.Err(), err); err != nil {
				return err
			}
			isMarked := slices.ContainsFunc(entries, func(name string) bool { return isMarkerFile(strings.TrimSuffix(name, "/")) })
			if dir != "" && isMarked && !l.hasFilesUnder(dir) {
				continue
			}
			for _, entry := range entries {
				if !strings.HasSuffix(entry, "/") {
					continue
				}
				if sub := dir + entry; l.hasFilesUnder(sub) {
					next = append(next, sub)
				} else if !l.alwaysSkipped(sub) && (l.holdsTracked(sub) || !isOutput(l.abs(sub))) {
					owner := l.repoDirOf(dir)
					doubtful[owner] = append(doubtful[owner], sub[len(owner):len(sub)-1])
				}
			}
		}
		for owner, names := range doubtful {
			ignored := map[string]bool{}
			if repo := l.repos[owner]; repo != nil {
				// If this fails, ignored folders are watched too, which is harmless.
				matched, _ := repo.MatchIgnored(ctx, names)
				for _, name := range matched {
					ignored[name] = true
				}
			}
			for _, name := range names {
				if !ignored[name] {
					next = append(next, owner+name+"/")
				}
			}
		}
		level = next
	}
	return nil
}
