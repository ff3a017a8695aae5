package outline

// Parser names how this build finds definitions.
const Parser = "none"

func parsedDefinitions(language, []byte) []Definition { return nil }

func parsedErrors(language, []byte) ([]Problem, bool) { return nil, false }
