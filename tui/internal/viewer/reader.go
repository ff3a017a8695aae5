package viewer

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"kazma/core/ide"
	"kazma/core/review"
	"kazma/core/terminal"
	"kazma/gitread"
	"kazma/tui/internal/pane"
)

// manyLines is the number of changed lines above which the search for moved code would delay the first screen.
const manyLines = 10_000

// Reader reads changes for a viewer, in the background. It holds the choices that the user has made in that viewer.
type Reader struct {
	workspace *ide.Workspace
	earlier   Changes
	// showWhole and sinceRejected are as in the Model.
	showWhole     bool
	sinceRejected ide.ID
	draftPaths    []string
	// firstLook allows changes that are partial, if all of them would take long to read.
	firstLook bool
}

// Reader returns a reader for the viewer as it is now.
func (m *Model) Reader() Reader {
	r := Reader{workspace: m.Workspace, earlier: m.Changes, showWhole: m.showWhole, sinceRejected: m.sinceRejected}
	r.earlier.Files = slices.Clone(m.Files) // SetCard changes them in place
	for _, draft := range m.CommentDrafts.All() {
		r.draftPaths = append(r.draftPaths, draft.Path)
	}
	return r
}

// Review reads a review of the service.
func (r Reader) Review(ctx context.Context, target ide.Target) (Changes, error) {
	c, err := r.open(ctx, target)
	if err != nil {
		return ErrorPage("Nothing to review", err), err
	}
	return c.prepare(r.earlier), nil
}

// Commit reads the review of one commit, with its message as the page. If the commit has a Path, it leaves out the other files.
func (r Reader) Commit(ctx context.Context, commit gitread.Commit) Changes {
	c, err := r.open(ctx, ide.Target{Range: commit.ID})
	header := []string{"commit " + commit.ID, fmt.Sprintf("%s <%s>, %s", commit.Author, commit.Email, commit.Time.Format(time.DateTime))}
	if commit.Path != "" && commit.Path != "." {
		all := len(c.Files)
		c.Files = slices.DeleteFunc(c.Files, func(f File) bool { return !isWithin(f.Path, commit.Path) && !isWithin(f.From, commit.Path) })
		if others := all - len(c.Files); others > 0 {
			header = append(header, "The commit also changes "+pane.Plural(others, "other file"))
		}
	}
	c.Page = Page{Name: "Message", Text: strings.TrimSpace(commit.Subject + "\n\n" + commit.Body), Header: append(header, c.Review.Notes...)}
	if err != nil {
		c.Page.Header = append(c.Page.Header, err.Error())
	}
	return c.prepare(r.earlier)
}

// isWithin reports whether a path is a given file or folder, or lies in that folder.
func isWithin(path, fileOrFolder string) bool {
	return path == fileOrFolder || strings.HasPrefix(path, fileOrFolder+"/")
}

// Comparison prepares diffs that are not a review of the service, such as a file's unstaged change. Their files show the working tree's comments.
func (r Reader) Comparison(ctx context.Context, title string, diffs []ide.Diff) Changes {
	c := Changes{Review: ide.Review{Title: title}, compared: true}
	for _, diff := range diffs {
		c.Files = append(c.Files, File{ReviewFile: ide.ReviewFile{Diff: diff}})
	}
	comments, err := r.workspace.Comments.List(ctx)
	if err != nil {
		c.Page.Header = []string{"Cannot read the comments: " + err.Error()}
	}
	c.Review.Comments = comments
	return c.prepare(r.earlier)
}

func (r Reader) open(ctx context.Context, target ide.Target) (Changes, error) {
	target.SinceRejected = target.Card != 0 && (target.SinceRejected || target.Card == r.sinceRejected)
	shown := ide.Review{Target: target}
	if r.earlier.Review.Target == target {
		shown = r.earlier.Review
	}
	var opened ide.Review
	var err error
	if r.firstLook {
		opened, err = r.workspace.Reviews.OpenStart(ctx, target)
	} else {
		opened, err = r.workspace.Reviews.Reopen(ctx, shown)
	}
	if err != nil {
		return Changes{}, err
	}
	c := Changes{Review: opened, Page: Page{Header: slices.Clip(opened.Notes)}}
	lines := 0
	for _, file := range opened.Files {
		lines += file.Added + file.Removed
		if opened.ShowsOnlyNew(file, r.showWhole) {
			c.Files = append(c.Files, File{ReviewFile: *file.SinceSeen, onlyNew: true})
		} else {
			c.Files = append(c.Files, File{ReviewFile: file})
		}
	}
	c.partial = opened.Partial || r.firstLook && lines > manyLines
	switch {
	case opened.Card != nil && !target.SinceRejected:
		c.addCard(*opened.Card)
	case opened.Turn != nil && (len(opened.Turn.Prompt) > promptInTitle || strings.Contains(opened.Turn.Prompt, "\n")):
		c.Page.Text = quote(opened.Turn.Prompt)
	case opened.Live && !opened.Partial:
		c.Page.Text = r.describeRequests(ctx, opened.Requests)
		c.addCommentedFiles(r.draftPaths)
	}
	if len(opened.Files) == 0 && !opened.Partial && c.Page.Name == "" {
		c.Page.Text = strings.TrimSpace(c.Page.Text + "\n\n" + describeEmpty(opened))
	}
	return c, nil
}

// promptInTitle is the length of the longest prompt that a turn's title shows whole on a small screen.
const promptInTitle = 36

func quote(text string) string {
	return "> " + strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n> ")
}

func describeEmpty(r ide.Review) string {
	switch {
	case r.Live:
		return "Nothing has changed. This review follows the files, so changes appear as they are made."
	case r.Turn != nil:
		return "This turn has no change left to show."
	}
	return "The two versions are the same."
}

func (r Reader) describeRequests(ctx context.Context, requests []ide.Card) string {
	var paragraphs []string
	for _, request := range requests {
		text := request.Summary
		if detail, err := r.workspace.Cards.Show(ctx, request.ID); err == nil && detail.External != nil {
			text = cmp.Or(detail.External.Preview, detail.External.Text, text)
		}
		paragraphs = append(paragraphs, request.Source+" asks for this review:\n"+quote(text))
	}
	return strings.Join(paragraphs, "\n\n")
}

// addCommentedFiles lists the files that have comments or drafts but no change, so that those stay in sight.
func (c *Changes) addCommentedFiles(draftPaths []string) {
	paths := slices.Clone(draftPaths)
	for _, comment := range c.Review.Comments {
		paths = append(paths, comment.Path)
	}
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		if !slices.ContainsFunc(c.Files, func(f File) bool { return f.Path == path }) {
			c.Files = append(c.Files, File{ReviewFile: ide.ReviewFile{Diff: ide.Diff{Path: path, Labels: []string{"no change"}}}, readOnly: true})
		}
	}
}

// addCard makes one page of a card's sections of text, with the warnings on top. It also adds
// those of the card's diffs that its review does not hold.
func (c *Changes) addCard(card ide.Detail) {
	var paragraphs []string
	if card.Intent != "" {
		paragraphs = append(paragraphs, quote(card.Intent))
	}
	if card.Plan.HasHunks() && card.Title() != "" {
		paragraphs = append(paragraphs, card.Summary)
	}
	reviewed, reviewedKind := c.Files, review.Diffs
	if len(card.Effects) > 0 {
		reviewedKind = review.Effects
	}
	c.Files = nil
	var colours []terminal.Span
	for _, section := range card.Sections() {
		for i, diff := range section.Diffs {
			file := File{ReviewFile: ide.ReviewFile{Diff: diff}, readOnly: true}
			if section.Kind == reviewedKind {
				file = reviewed[i]
			}
			if section.Kind == review.Effects && len(card.Diffs) > 0 {
				file.Labels = diff.Labels
			}
			c.Files = append(c.Files, file)
		}
		text := strings.TrimSuffix(section.Text, "\n")
		switch {
		case text == "" || section.Kind == review.Warning:
		case section.Kind == review.Command:
			paragraphs = append(paragraphs, "$ "+text)
		default:
			paragraphs = append(paragraphs, text)
			colours = append(colours, terminal.Shift(section.Colours, len(strings.Join(paragraphs, "\n\n"))-len(text))...)
		}
	}
	c.Page = Page{Name: card.Title(), Header: card.Warnings, Text: strings.Join(paragraphs, "\n\n"), Colours: colours}
}
