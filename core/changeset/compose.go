package changeset

import (
	"maps"
	"slices"
)

// Net adds up sets of changes that were made one after another. What others did to the same files in
// between is left out of the sum, wherever it can be told apart.
type Net struct {
	mergeLimit int64
	files      map[string]*netFile
}

// netFile is one path from its first change to its last.
type netFile struct {
	Change
	// origin is the first path of the file that was moved here, if one was.
	origin string
	// mixed says that the change includes someone else's.
	mixed bool
}

// NewNet returns an empty sum. Contents of more than mergeLimit bytes are never merged.
func NewNet(mergeLimit int64) *Net { return &Net{mergeLimit: mergeLimit, files: map[string]*netFile{}} }

// Add adds the next set.
func (n *Net) Add(changes Set) {
	origins := map[string]string{}
	for _, c := range changes {
		if c.From == "" {
			continue
		}
		origins[c.Path] = c.From
		if source := n.files[c.From]; source != nil && source.origin != "" {
			origins[c.Path] = source.origin
		}
	}
	for _, c := range changes.Flatten() {
		file := n.files[c.Path]
		if file == nil {
			file = &netFile{Change: Change{Path: c.Path, Before: c.Before, After: c.Before}}
			n.files[c.Path] = file
		}
		file.add(c, n.mergeLimit)
		if c.After == nil || c.From != "" {
			file.origin = origins[c.Path]
		}
	}
}

func (f *netFile) add(c Change, mergeLimit int64) {
	f.Uncertain = f.Uncertain || c.Uncertain
	f.Relinked = f.Relinked || c.Relinked
	merged, err := MergeStates(c.Before, f.After, c.After, mergeLimit)
	if err == nil {
		f.After = merged
		return
	}
	// The change rests on an edit that someone else made in between, so that edit counts as made before the start.
	start, err := MergeStates(f.After, f.Before, c.Before, mergeLimit)
	if err == nil {
		f.Before = start
	} else {
		f.mixed = true
	}
	f.After = c.After
}

// Rename follows a file that someone else has moved. Its changes so far count as made at the new path.
func (n *Net) Rename(from, to string) {
	file := n.files[from]
	if file == nil || file.After == nil || n.files[to] != nil {
		return
	}
	delete(n.files, from)
	file.Path = to
	n.files[to] = file
}

// Changes returns the sum, sorted by path. A file that has ended as it began is left out.
func (n *Net) Changes() Set {
	sources := map[string]*netFile{}
	moved := map[string]bool{}
	paths := slices.Sorted(maps.Keys(n.files))
	for _, path := range paths {
		file := n.files[path]
		source := n.files[file.origin]
		arrives := file.Before == nil && file.After != nil && !file.After.IsFolder()
		if arrives && source != nil && source.Before != nil && !source.Before.IsFolder() && source.After == nil && !moved[source.Path] {
			sources[path] = source
			moved[source.Path] = true
		}
	}
	var changes Set
	for _, path := range paths {
		file := n.files[path]
		steps := Transition(path, file.Before, file.After)
		if source := sources[path]; source != nil {
			steps = Set{{Path: path, From: source.Path, Before: source.Before, After: file.After}}
		}
		for _, step := range steps {
			step.Uncertain = file.Uncertain
			step.Relinked = file.Relinked
			if !moved[path] {
				changes = append(changes, step)
			}
		}
	}
	return changes
}

// Mixed returns the paths whose sum includes someone else's edit, because both changed the same lines.
func (n *Net) Mixed() []string {
	var paths []string
	for path, file := range n.files {
		if file.mixed {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}
