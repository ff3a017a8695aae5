package main

import (
	"slices"
	"strings"

	"kazma/core/ide"
)

// soakComments adds, removes and sends comments, and sets and clears the mark.
func soakComments(u *soakUser) func() {
	return func() {
		u.addComment()
		u.addComment()
		u.removeComment()
		u.sendComments()
		u.markAndReview()
	}
}

// unsentComments returns the workspace's comments, each of which is one token.
func (u *soakUser) unsentComments() (comments []ide.Comment, tokens []string) {
	comments, err := u.w.Comments.List(u.T.Context())
	u.Check(err)
	for _, comment := range comments {
		tokens = append(tokens, comment.Text)
	}
	return comments, tokens
}

func (u *soakUser) addComment() {
	_, want := u.unsentComments()
	token := u.newToken()
	if u.run("comments add", "comments", "add", u.folder+"/a:1", token).code == 0 {
		want = append(want, token)
	}
	_, now := u.unsentComments()
	u.expect("the comments after one was added", now, want, token)
}

func (u *soakUser) removeComment() {
	comments, before := u.unsentComments()
	if len(comments) == 0 {
		return
	}
	var mayStay []string
	if u.run("comments remove", "comments", "remove", comments[0].ID.String()).code != 0 {
		mayStay = before[:1]
	}
	_, now := u.unsentComments()
	u.expect("the comments after one was removed", now, before[1:], mayStay...)
}

func (u *soakUser) sendComments() {
	_, before := u.unsentComments()
	if len(before) == 0 {
		return
	}
	prompt := u.script()
	result := u.run("ask --comments", "ask", "--comments", prompt)
	request, _ := u.model.firstRequest(prompt)
	u.checkDelivery(before, request.Prompt(), result.code == 0)
}

// checkDelivery checks that each comment has reached the agent or is still unsent. Only after a kill may it be both.
func (u *soakUser) checkDelivery(comments []string, told string, succeeded bool) {
	u.T.Helper()
	_, message, _ := strings.Cut(told, "I reviewed the changes")
	delivered := tokensIn(message)
	_, unsent := u.unsentComments()
	if succeeded {
		u.expect("the comments that the agent got", delivered, comments)
		u.expect("the comments after they were sent", unsent, nil)
		return
	}
	u.expect("the comments after a kill", unsent, withoutTokens(comments, delivered), comments...)
}

// markAndReview checks that a review shows just what has changed since an acknowledged mark. Then it clears the mark.
func (u *soakUser) markAndReview() {
	marked := u.run("mark", "mark").code == 0
	before := u.written()
	u.editByHand()
	review, err := u.w.Reviews.Open(u.T.Context(), ide.Target{})
	u.Check(err)
	at := slices.IndexFunc(review.Files, func(file ide.ReviewFile) bool { return file.Path == u.folder+"/ran" })
	if at < 0 || marked && review.Marked.IsZero() {
		u.T.Fatalf("the mark or the edit is missing from %q: %q", review.Title, review.Notes)
	}
	want := u.written()
	if !review.Marked.IsZero() {
		want = withoutTokens(want, before)
	}
	u.expect(review.Title, addedTokens([]ide.Diff{review.Files[at].Diff}), want)
	u.must("", "mark", "--clear")
}
