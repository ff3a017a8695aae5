//go:build !cgo

package outline

// Parser names how this build finds definitions.
const Parser = "patterns"

func parsedDefinitions(lang language, text []byte) []Definition {
	return matchedDefinitions(lang, text)
}

func parsedErrors(language, []byte) ([]Problem, bool) { return nil, false }
