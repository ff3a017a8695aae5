package ide

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"kazma/core/changeset"
	"kazma/core/internal/gitdiff"
	"kazma/core/internal/store"
	"kazma/core/patch"
	"kazma/core/workspace"
)

// List returns the unsent comments, by path and line, at the places where their lines are in the working tree now.
func (c Comments) List(ctx context.Context) ([]Comment, error) {
	return c.place(ctx, func(p *placer, stored store.Comment) (Comment, bool) { return p.inWorkingTree(ctx, stored), true })
}

// placeIn returns the comments that belong in a review, on its lines.
func (c Comments) placeIn(ctx context.Context, review Review) ([]Comment, error) {
	byPath := sync.OnceValue(func() map[string]*ReviewFile {
		files := map[string]*ReviewFile{}
		for i, file := range review.Files {
			files[file.Path] = &review.Files[i]
			if file.From != "" && files[file.From] == nil {
				files[file.From] = &review.Files[i]
			}
		}
		return files
	})
	return c.place(ctx, func(p *placer, stored store.Comment) (Comment, bool) {
		file := byPath()[stored.Path]
		if review.Live && (file == nil || !stored.Old) {
			comment := p.inWorkingTree(ctx, stored)
			if file != nil && comment.Path == file.From {
				comment.Path = file.Path
			}
			return comment, true
		}
		if file == nil {
			return Comment{}, false
		}
		comment := p.onFile(ctx, stored, *file)
		return comment, !comment.Gone || review.Live || stored.Scope == review.Target.String()
	})
}

// place loads the comments, and returns those for which find reports true.
func (c Comments) place(ctx context.Context, find func(*placer, store.Comment) (Comment, bool)) ([]Comment, error) {
	stored, err := c.reviews.space.Reviews.Comments(ctx)
	if err != nil || len(stored) == 0 {
		return nil, err
	}
	guard, err := c.reviews.tree.Guard(ctx)
	if err != nil {
		return nil, err
	}
	defer guard.Close()
	p := &placer{
		Reviews: c.reviews, guard: guard, originals: map[string]*changeset.File{}, current: map[fileVersion]currentFile{},
		lineMaps: map[[2]*changeset.File]*patch.LineMap{}, created: map[string]changeset.Set{},
	}
	var comments []Comment
	for _, one := range stored {
		if comment, belongs := find(p, one); belongs {
			comments = append(comments, comment)
		}
	}
	slices.SortStableFunc(comments, func(a, b Comment) int { return cmp.Or(strings.Compare(a.Path, b.Path), a.Line-b.Line) })
	return comments, ctx.Err()
}

// placer finds the lines of comments. It reads and compares each version of a file once, however many comments it has.
type placer struct {
	Reviews
	guard *workspace.Guard
	// originals holds the versions that comments were written on, by hash.
	originals map[string]*changeset.File
	current   map[fileVersion]currentFile
	lineMaps  map[[2]*changeset.File]*patch.LineMap
	// created holds the files that are new since a commit, by its id.
	created map[string]changeset.Set
}

type fileVersion struct{ path, hash string }

// currentFile is a file of the working tree. Its state is nil if it is gone.
type currentFile struct {
	path  string
	state *changeset.File
}

// original returns the version of the file that a comment was written on, or nil.
func (p *placer) original(ctx context.Context, stored store.Comment) *changeset.File {
	key := string(stored.Content.Hash)
	if _, loaded := p.originals[key]; !loaded {
		p.originals[key], _ = p.space.Reviews.Load(ctx, stored.Content) // if that is damaged, the comment's lines count as gone
	}
	return p.originals[key]
}

// follow returns a comment on the lines that it has in another version of its file, which may be nil.
func (p *placer) follow(ctx context.Context, stored store.Comment, name string, file *changeset.File) Comment {
	original := p.original(ctx, stored)
	comment := asWritten(stored, original)
	comment.Path = name
	switch {
	case stored.Line == 0:
		comment.Gone = file == nil && stored.Content.Mode != 0
		return comment
	case original == nil || textOf(file) == nil:
		comment.Line, comment.End = 0, 0
		comment.Gone = true
		return comment
	case bytes.Equal(original.Data, file.Data):
		return comment
	}
	versions := [2]*changeset.File{original, file}
	if p.lineMaps[versions] == nil {
		p.lineMaps[versions] = patch.NewLineMap(original.Data, file.Data)
	}
	var fate patch.Fate
	comment.Line, comment.End, fate = p.lineMaps[versions].Follow(stored.Line, stored.End)
	comment.Changed = fate == patch.Changed
	comment.Gone = fate == patch.Gone
	return comment
}

// onFile returns a comment on its side of a review's file. If the lines are only on the other side, it goes there.
func (p *placer) onFile(ctx context.Context, stored store.Comment, file ReviewFile) Comment {
	comment := p.follow(ctx, stored, file.Path, file.side(stored.Old))
	if comment.Gone && stored.Old {
		comment = p.follow(ctx, stored, file.Path, file.side(false))
		comment.Old = false
	}
	return comment
}

// inWorkingTree returns a comment on the file as it is now.
func (p *placer) inWorkingTree(ctx context.Context, stored store.Comment) Comment {
	file := p.currentFile(ctx, stored)
	comment := p.follow(ctx, stored, file.path, file.state)
	switch {
	case stored.Old && comment.Gone:
		// A comment on removed lines is about their removal, so it keeps the numbers that they had.
		comment.Line, comment.End = stored.Line, stored.End
		comment.Gone = false
	case stored.Old:
		comment.Old = false
	case (comment.Gone || comment.Changed) && neverWritten(ctx, p.space, stored.Scope):
		comment = asWritten(stored, p.original(ctx, stored))
		comment.In = stored.Scope
	}
	return comment
}

// neverWritten reports whether a review's lines need not have been in the working tree: those of a
// range, or of a card that was not applied.
func neverWritten(ctx context.Context, space *store.Space, scope string) bool {
	kind, name, _ := strings.Cut(scope, " ")
	id, err := ParseID(name)
	if kind != "card" || err != nil {
		return kind == "range"
	}
	card, err := space.Card(ctx, id)
	return err == nil && card.Changed == 0
}

// currentFile returns the file that a comment is on as it is now, under whatever name.
func (p *placer) currentFile(ctx context.Context, stored store.Comment) currentFile {
	key := fileVersion{stored.Path, string(stored.Content.Hash)}
	if file, found := p.current[key]; found {
		return file
	}
	file := currentFile{stored.Path, p.read(stored.Path)}
	if file.state == nil {
		file = cmp.Or(p.movedByCards(ctx, stored), file)
	}
	if file.state == nil {
		file = cmp.Or(p.movedByOthers(ctx, stored), file)
	}
	p.current[key] = file
	return file
}

// read returns the state of a path, or nil if there is no file that can be read.
func (p *placer) read(name string) *changeset.File {
	target, err := p.guard.Exact(name, workspace.Read)
	if err != nil {
		return nil
	}
	file, err := p.guard.LoadWithin(target, p.newBudget())
	if err != nil || file.IsFolder() {
		return nil
	}
	return file
}

// movedByCards follows a file through the moves that Kazma has made.
func (p *placer) movedByCards(ctx context.Context, stored store.Comment) currentFile {
	var state *changeset.File
	name := p.space.FollowMoves(ctx, stored.Path, stored.Created, func(path string) bool {
		state = p.read(path)
		return state != nil
	})
	return currentFile{name, state}
}

// movedByOthers looks for a file among those that are new since the comment was written, by its content.
func (p *placer) movedByOthers(ctx context.Context, stored store.Comment) currentFile {
	original := p.original(ctx, stored)
	if original == nil || neverWritten(ctx, p.space, stored.Scope) {
		return currentFile{}
	}
	changes := append(changeset.Set{{Path: stored.Path, Before: original}}, p.createdSince(ctx, stored.Head)...)
	for _, c := range changes.FindRenames() {
		if c.From == stored.Path {
			return currentFile{c.Path, c.After}
		}
	}
	return currentFile{}
}

// createdSince returns the files that a commit does not have. For "" it takes HEAD, or without git the mark.
// After a failure it returns none.
func (p *placer) createdSince(ctx context.Context, commit string) changeset.Set {
	if created, found := p.created[commit]; found {
		return created
	}
	var changes changeset.Set
	if repo, err := p.tree.Repo(); err == nil {
		git := gitdiff.Comparer{Reader: gitdiff.Reader{Repo: repo, Guard: p.guard}, Budget: p.newBudget()}
		comparison, _ := git.WorkTree(ctx, cmp.Or(commit, "HEAD"))
		changes = comparison.Changes
	} else {
		since, _ := p.mark.Since(ctx, p.newBudget(), nil)
		changes = since.Changes
	}
	p.created[commit] = slices.DeleteFunc(changes, func(c changeset.Change) bool { return c.Before != nil })
	return p.created[commit]
}
