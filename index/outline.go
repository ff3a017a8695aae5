package index

import (
	"path/filepath"

	"kazma/index/internal/grep"
	"kazma/index/internal/outline"
)

// Outline lists the definitions in one file's content, in order.
func Outline(path string, src []byte) []Symbol {
	text := grep.Text(src)
	var symbols []Symbol
	for _, d := range outline.Definitions(filepath.ToSlash(path), text) {
		symbols = append(symbols, newSymbol(path, d, text[d.Start:d.End]))
	}
	return symbols
}

// SyntaxError is a place where a file does not parse. Line and Column count from 1, Column in characters.
type SyntaxError struct {
	Line, Column int
	Message      string
}

// AddsNoSyntaxErrors reports whether a quick check proves that an edit of a file brings in no syntax error.
// If it does not, only SyntaxErrors can tell.
func AddsNoSyntaxErrors(path string, before, after []byte) bool {
	return outline.AddsNoErrors(filepath.ToSlash(path), before, after)
}

// SyntaxErrors returns the first syntax errors in one file's content. It returns false if this
// build has no reliable parser for the language.
func SyntaxErrors(path string, src []byte) (errs []SyntaxError, checked bool) {
	text := grep.Text(src)
	if text == nil && len(src) > 0 {
		return nil, false
	}
	problems, checked := outline.Check(filepath.ToSlash(path), text)
	for _, p := range problems {
		errs = append(errs, SyntaxError{p.Line, p.Column, p.Message})
	}
	return errs, checked
}
