package outline

import (
	"bytes"
	"encoding/json"
	"errors"
	"go/parser"
	"go/scanner"
	"go/token"
	"path"
	"slices"
	"strings"
)

const maxProblems = 20

// Problem is a syntax error. Line and Column count from 1, Column in characters.
type Problem struct {
	Line, Column int
	Message      string

	offset int
}

// Check returns the first syntax errors in UTF-8 text, and false if this build cannot check its language.
func Check(name string, text []byte) (problems []Problem, checked bool) {
	switch ext := strings.ToLower(path.Ext(name)); ext {
	case ".json", ".jsonc":
		if ext == ".jsonc" || allowsComments(name) {
			text = bytes.Clone(text)
			blankComments(text)
		}
		problems = jsonErrors(text)
		checked = true
	case ".go":
		problems = goErrors(text)
		checked = true
	default:
		problems, checked = parsedErrors(detect(name, text), text)
	}
	slices.SortStableFunc(problems, func(a, b Problem) int { return a.offset - b.offset })
	at := position{line: 1, column: 1}
	// What is missing at the end of a file is missing from its last line of code.
	end := len(bytes.TrimRight(text, " \t\r\n"))
	for i := range problems {
		at.advance(text, min(problems[i].offset, end))
		problems[i].Line = at.line
		problems[i].Column = at.column
	}
	problems = slices.CompactFunc(problems, func(a, b Problem) bool { return a.Line == b.Line })
	return problems[:min(len(problems), maxProblems)], checked
}

func goErrors(text []byte) []Problem {
	_, err := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution)
	var list scanner.ErrorList
	errors.As(err, &list)
	var problems []Problem
	for _, e := range list {
		problems = append(problems, Problem{Message: e.Msg, offset: e.Pos.Offset})
	}
	return problems
}

func jsonErrors(text []byte) []Problem {
	var bad *json.SyntaxError
	if !errors.As(json.Unmarshal(text, new(json.RawMessage)), &bad) {
		return nil
	}
	return []Problem{{Message: bad.Error(), offset: max(int(bad.Offset)-1, 0)}}
}

// allowsComments knows the .json files whose readers take comments and trailing commas.
func allowsComments(name string) bool {
	base := strings.TrimPrefix(path.Base(name), ".")
	for _, start := range []string{"tsconfig", "jsconfig", "devcontainer", "eslintrc", "babelrc", "deno.", "tslint", "typedoc", "turbo.", "api-extractor", "appsettings"} {
		if strings.HasPrefix(base, start) {
			return true
		}
	}
	return slices.Contains([]string{".vscode", ".zed"}, path.Base(path.Dir(name)))
}

// blankComments overwrites comments and trailing commas with spaces, which keeps every line in place.
func blankComments(text []byte) {
	comma := -1
	for i := 0; i < len(text); i++ {
		end := i
		switch rest := text[i:]; {
		case rest[0] == '"':
			i++
			for i < len(text) && text[i] != '"' {
				if text[i] == '\\' {
					i++
				}
				i++
			}
			comma = -1
		case bytes.HasPrefix(rest, []byte("//")):
			end = lineEnd(text, i)
		case bytes.HasPrefix(rest, []byte("/*")):
			if n := bytes.Index(rest[2:], []byte("*/")); n >= 0 {
				end = i + n + 4
			}
		case rest[0] == ',':
			comma = i
		case rest[0] > ' ':
			if comma >= 0 && (rest[0] == '}' || rest[0] == ']') {
				text[comma] = ' '
			}
			comma = -1
		}
		for j := i; j < end; j++ {
			if text[j] != '\n' {
				text[j] = ' '
			}
		}
	}
}
