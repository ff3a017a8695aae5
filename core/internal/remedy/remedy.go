// Package remedy lets an error say what to do about it in two ways: for a person,
// who has commands and keys, and for a model, which has tools. An error's own text
// is the person's. Whoever hands one to a model calls ForModel.
package remedy

import (
	"cmp"
	"errors"
	"strings"
)

// Error is a failure with its remedies. Each remedy is appended to the cause as it
// is, so it starts with a separator.
type Error struct {
	Cause  error
	Person string
	// Model is the same as Person if it is empty.
	Model string
}

func (e *Error) Error() string { return e.Cause.Error() + e.Person }
func (e *Error) Unwrap() error { return e.Cause }

// ModelText returns the error's text for a model.
func (e *Error) ModelText() string { return e.Cause.Error() + cmp.Or(e.Model, e.Person) }

// ForModel returns the text of err for a model. It rewords each error inside that has a ModelText method.
func ForModel(err error) string {
	text := err.Error()
	if worded, ok := err.(interface{ ModelText() string }); ok {
		text = worded.ModelText()
	}
	inner := []error{errors.Unwrap(err)}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		inner = joined.Unwrap()
	}
	for _, cause := range inner {
		if cause != nil {
			text = strings.Replace(text, cause.Error(), ForModel(cause), 1)
		}
	}
	return text
}

// Without returns the text of err without its outermost remedy, for a front end that offers its own.
func Without(err error) string {
	var remedied *Error
	if !errors.As(err, &remedied) {
		return err.Error()
	}
	return strings.Replace(err.Error(), remedied.Error(), remedied.Cause.Error(), 1)
}
