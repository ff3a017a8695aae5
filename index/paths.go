package index

import "context"

// Paths is Files for a caller that looks at each file itself. It spares that
// work where it can, and may then name links and files that are gone too.
func (x *Index) Paths(ctx context.Context) ([]string, error) {
	if x.options.Live {
		return x.Files(ctx)
	}
	l := x.newLister(x.options.Root)
	err := l.list(ctx, x.repository(), "")
	return l.paths, err
}
