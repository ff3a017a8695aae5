package index

import (
	"context"
	"strings"

	"kazma/index/internal/disk"
)

// parseLikelyFiles parses the files that contain the name being searched for, before the first
// build reaches them, so that its definition is found at once. Their tables are not stored, so
// the next process parses those few files again.
func (x *Index) parseLikelyFiles(ctx context.Context, q Query, files []*file) {
	const shortestName, mostFiles = 4, 40
	if !q.Regex {
		q.Pattern = strings.TrimSpace(Unqualified(q.Pattern))
	}
	if len(q.Pattern) < shortestName {
		return
	}
	r := fileReader{Index: x, disk: disk.NewReader(x.options.Root)}
	defer r.disk.Close()
	q.IgnoreCase = q.IgnoreCase || q.Fuzzy
	q.Limit = 0
	read := 0
	// If this fails, the search goes on with what has been parsed.
	_ = x.Text(ctx, q, func(hit Hit) bool {
		if at, found := find(files, hit.Path); found && !files[at].processed.Load() && x.wantsSymbols(files[at]) {
			r.read(files[at])
			read++
		}
		return read < mostFiles
	})
}

// Unqualified returns the last part of a name such as "Cart.Total", "cart::total" or "cart->total".
func Unqualified(name string) string { return name[strings.LastIndexAny(name, `.:#>\`)+1:] }
