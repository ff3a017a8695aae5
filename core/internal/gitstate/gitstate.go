// Package gitstate describes what a command did to a repository beside its
// files: to HEAD, the branches, the stash and the index. It also works out the
// git commands that take that back, and runs none of them.
//
// A state is a set of keys with text values, and a change of one key is a
// changeset.Change, so that it is stored and reversed like the change of a file.
package gitstate

import (
	"context"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"kazma/core/changeset"
	"kazma/gitread"
)

// The keys of a State. Any other is the full name of a ref, whose value is an id.
const (
	// Head is the full name of a branch, or the id of a commit.
	Head = "HEAD"
	// stashPrefix comes before the id of a stash, whose value is its message.
	stashPrefix = "stash/"
	// indexPrefix comes before a path from the top. The value has a line for each
	// stage of its entry: ls-files' tag, the mode, the id and the stage.
	indexPrefix = "index/"
	// unreadableIndex is present if git could not read its index.
	unreadableIndex = "index"

	branchPrefix = "refs/heads/"
	stashRef     = "refs/stash"
)

// State is a repository at one moment.
type State map[string]string

// Read returns the state of a repository.
func Read(ctx context.Context, repo *gitread.Repo) (State, error) {
	var head, listing string
	var refs map[string]string
	var stashes []gitread.Stash
	var unreadable error
	var group errgroup.Group
	group.Go(func() (err error) {
		head, err = repo.Head(ctx)
		return err
	})
	group.Go(func() (err error) {
		refs, err = repo.LocalRefs(ctx)
		if refs[stashRef] != "" {
			stashes, err = repo.Stashes(ctx)
		}
		return err
	})
	listing, unreadable = repo.IndexListing(ctx)
	if err := group.Wait(); err != nil {
		return nil, err
	}

	state := State{Head: head}
	maps.Copy(state, refs)
	delete(state, stashRef)
	for _, stash := range stashes {
		state[stashPrefix+stash.ID] = stash.Message
	}
	if unreadable != nil {
		state[unreadableIndex] = "unreadable"
		return state, ctx.Err()
	}
	for entry := range strings.SplitSeq(listing, "\x00") {
		stage, path, found := strings.Cut(entry, "\t")
		if found {
			state[indexPrefix+path] += stage + "\n"
		}
	}
	return state, nil
}

// Encode writes the state as bytes, the same for equal states.
func (s State) Encode() []byte {
	var data []byte
	for _, key := range slices.Sorted(maps.Keys(s)) {
		data = append(data, key+"\x00"+s[key]+"\x00"...)
	}
	return data
}

// Decode reads what Encode wrote.
func Decode(data []byte) State {
	fields := strings.Split(string(data), "\x00")
	state := make(State, len(fields)/2)
	for ; len(fields) > 1; fields = fields[2:] {
		state[fields[0]] = fields[1]
	}
	return state
}

// Apply makes changes in the state.
func (s State) Apply(changes changeset.Set) {
	for _, c := range changes {
		delete(s, c.Path)
		if c.After != nil {
			s[c.Path] = value(c.After)
		}
	}
}

// commit returns the id of HEAD's commit, or "" before the first.
func (s State) commit() string {
	if isBranch(s[Head]) {
		return s[s[Head]]
	}
	return s[Head]
}

func (s State) file(key string) *changeset.File {
	text, found := s[key]
	if !found {
		return nil
	}
	return &changeset.File{Data: []byte(text)}
}

func value(f *changeset.File) string {
	if f == nil {
		return ""
	}
	return string(f.Data)
}

func isBranch(key string) bool { return strings.HasPrefix(key, branchPrefix) }

// Part is a part of a state that git keeps in one place.
type Part int

// The parts of a state. For PartRef, the key says which.
const (
	PartHead Part = iota
	PartIndex
	PartStash
	PartRef
)

func partOf(key string) Part {
	switch {
	case key == Head:
		return PartHead
	case key == unreadableIndex || strings.HasPrefix(key, indexPrefix):
		return PartIndex
	case strings.HasPrefix(key, stashPrefix):
		return PartStash
	}
	return PartRef
}

// ChangesToUndo returns the changes that an undo of a command must take back together
// with its files. Wrote reports whether the command, and not someone else, wrote
// a part. Changed reports whether it changed the file at a path from the top.
// DropsStash says to take back a stash that it made, too.
//
// If the command moved HEAD, the list has Head and the branches on both sides,
// changed or not, since the undo depends on all of them.
func ChangesToUndo(before, after State, wrote func(part Part, key string) bool, changed func(path string) bool, dropsStash bool) changeset.Set {
	own := maps.Clone(before)
	var keys []string
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if before[key] != after[key] && wrote(partOf(key), key) {
			own.Apply(changeset.Set{{Path: key, After: after.file(key)}})
			keys = append(keys, key)
		}
	}
	moved := own[Head] != before[Head] || own.commit() != before.commit()
	_, wasUnreadable := before[unreadableIndex]
	_, isUnreadable := after[unreadableIndex]
	indexKnown := !wasUnreadable && !isUnreadable

	keys = slices.DeleteFunc(keys, func(key string) bool {
		_, exists := own[key]
		switch part := partOf(key); {
		case part == PartIndex:
			return !indexKnown || !moved && !changed(strings.TrimPrefix(key, indexPrefix))
		case part == PartStash && !dropsStash || isBranch(key):
			// A branch or stash that the command added is kept. It does no harm, and may be in use by now.
			return exists
		}
		return false
	})
	if moved {
		keys = append(keys, Head)
		keys = append(keys, slices.DeleteFunc([]string{before[Head], own[Head]}, func(head string) bool { return !isBranch(head) })...)
	}
	slices.Sort(keys)
	var changes changeset.Set
	for _, key := range slices.Compact(keys) {
		changes = append(changes, changeset.Change{Path: key, Before: before.file(key), After: own.file(key)})
	}
	if moved && !indexKnown {
		changes = append(changes, changeset.Change{Path: unreadableIndex})
	}
	return changes
}
