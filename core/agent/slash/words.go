package slash

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const whitespace = " \t\r\n"

// cutWord splits off the first run of characters that are not blank.
func cutWord(text string) (word, rest string) {
	text = strings.TrimLeft(text, whitespace)
	end := strings.IndexAny(text+" ", whitespace)
	return text[:end], text[end:]
}

// nextWord splits off the first word, which quotes may hold together. Unlike a
// shell it expands nothing and keeps backslashes, so a regular expression or a
// Windows path arrives as typed. Only \" inside double quotes is an escape.
func nextWord(text string) (word, rest string, err error) {
	text = strings.TrimLeft(text, whitespace)
	var out []byte
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote == '"' && strings.HasPrefix(text[i:], `\"`):
			out = append(out, '"')
			i++
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\'') && (i == 0 || text[i-1] == '=' || text[i-1] == '@' || i == 2 && text[0] == '-'):
			quote = c // elsewhere it is an apostrophe
		case quote == 0 && strings.IndexByte(whitespace, c) >= 0:
			return string(out), text[i:], nil
		default:
			out = append(out, c)
		}
	}
	if quote != 0 {
		return "", "", fmt.Errorf("a %c quote is not closed; close it, or put the word in the other kind of quotes", quote)
	}
	return string(out), "", nil
}

func splitWords(text string) (all []string, err error) {
	for strings.Trim(text, whitespace) != "" {
		var word string
		word, text, err = nextWord(text)
		if err != nil {
			return nil, err
		}
		all = append(all, word)
	}
	return all, nil
}

// Quote restores the quotes that a shell removed from the words of a command. Args starts with "/ide".
// A single argument is left unquoted if the command takes the whole line as its argument.
func Quote(args []string) []string {
	quoted := slices.Clone(args)
	if len(args) == 3 && args[1] != "grep" || args[1] == "swarm" {
		return quoted
	}
	for i, word := range args {
		switch {
		case word != "" && !strings.ContainsAny(word, `"'`) && !strings.ContainsFunc(word, unicode.IsSpace):
		case args[1] == "run":
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		case strings.Contains(word, "'"):
			// A backslash just before the closing quote would escape it, so those go after it.
			inside := strings.TrimRight(word, `\`)
			quoted[i] = `"` + strings.ReplaceAll(inside, `"`, `\"`) + `"` + word[len(inside):]
		default:
			quoted[i] = "'" + word + "'"
		}
	}
	return quoted
}
