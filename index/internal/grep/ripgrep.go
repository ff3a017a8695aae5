package grep

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os/exec"
	"regexp/syntax"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"kazma/gitread"
)

// Ripgrep asks rg which lines may match a regex. Its engine is far quicker than
// Go's where there is no literal to seek. The lines are then matched here as
// any others are, so the hits do not depend on whether rg is installed.
type Ripgrep struct {
	Program, Dir string
	Env          []string
	Log          *slog.Logger // may be nil
}

// RipgrepBatch is how many files to give one run: as many as fit on a command line.
func RipgrepBatch() int {
	if runtime.GOOS == "windows" {
		return 256
	}
	return 1024
}

// Lines returns the candidate lines of each of the files, which are relative to Dir.
func (rg Ripgrep) Lines(ctx context.Context, p *Pattern, files []string) (map[string][]int, error) {
	args := []string{"--no-config", "--text", "--threads=1", "--no-mmap", "--null", "--with-filename", "--no-heading", "--line-number",
		"--color=never", "--max-columns=1", "--regexp=" + rustPattern(p.re.Syntax()), "--"}
	for _, file := range files {
		args = append(args, "./"+file) // or a file named "-" would be stdin
	}
	cmd := exec.CommandContext(ctx, rg.Program, args...)
	cmd.Dir, cmd.Env = rg.Dir, rg.Env
	// The arguments are left out. They are long, and the pattern is escaped, so a secret in it would not be masked.
	ended := gitread.LogProcess(rg.Log, "search", cmd.Args[:1], rg.Dir)
	out, err := cmd.Output()
	ended(cmd.ProcessState.ExitCode(), err)
	if exit := (*exec.ExitError)(nil); err != nil && (!errors.As(err, &exit) || exit.ExitCode() != 1) {
		return nil, err
	}
	lines := map[string][]int{}
	for len(out) > 0 { // ./PATH NUL LINE : TEXT newline
		path, rest, _ := bytes.Cut(out, []byte{0})
		number, rest, _ := bytes.Cut(rest, []byte{':'})
		_, out, _ = bytes.Cut(rest, newline())
		line, err := strconv.Atoi(string(number))
		if err != nil {
			return nil, fmt.Errorf("unexpected output from %s: %w", rg.Program, err)
		}
		name := strings.TrimPrefix(string(path), "./")
		lines[name] = append(lines[name], line)
	}
	return lines, nil
}

// rustPattern returns a regex for Rust's engine that matches at least the lines
// that re does. That engine is slow at a Unicode \b, so it gets ASCII's, and also
// reports the lines where a character outside ASCII could make the two differ.
func rustPattern(re *syntax.Regexp) string {
	const wide = `[^\x00-\x7f]`
	var strict, loose strings.Builder
	writeRust(&strict, re, true)
	writeRust(&loose, re, false)
	switch {
	case strict.Len() == loose.Len(): // it has no \b or \B
		return strict.String()
	case matchesNonASCII(re):
		return strict.String() + "|" + wide
	}
	return strict.String() + "|" + wide + loose.String() + "|" + loose.String() + wide
}

// matchesNonASCII reports whether a match of re can hold a character outside ASCII.
func matchesNonASCII(re *syntax.Regexp) bool {
	folds := re.Op == syntax.OpLiteral && re.Flags&syntax.FoldCase != 0 // k and s have such cases
	return folds || re.Op == syntax.OpAnyChar || re.Op == syntax.OpAnyCharNotNL || !isASCII(re.Rune) || slices.ContainsFunc(re.Sub, matchesNonASCII)
}

// writeRust writes re for Rust's engine, with ASCII's word boundaries or with
// none. It spells every class out, since the two engines differ over case, the
// version of Unicode and bytes that are not UTF-8.
func writeRust(b *strings.Builder, re *syntax.Regexp, boundaries bool) {
	if !boundaries && (re.Op == syntax.OpWordBoundary || re.Op == syntax.OpNoWordBoundary) {
		b.WriteString("(?:)")
		return
	}
	switch re.Op {
	case syntax.OpLiteral:
		for _, r := range re.Rune {
			ranges := []rune{r, r}
			for other := unicode.SimpleFold(r); other != r && re.Flags&syntax.FoldCase != 0; other = unicode.SimpleFold(other) {
				ranges = append(ranges, other, other)
			}
			writeClass(b, ranges)
		}
	case syntax.OpCharClass:
		writeClass(b, widenClass(re.Rune))
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		writeClass(b, []rune{0, unicode.MaxRune})
	case syntax.OpBeginLine, syntax.OpBeginText:
		b.WriteString(`^`)
	case syntax.OpEndLine, syntax.OpEndText:
		b.WriteString(`\r?$`)
	case syntax.OpWordBoundary:
		b.WriteString(`(?-u:\b)`)
	case syntax.OpNoWordBoundary:
		b.WriteString(`(?-u:\B)`)
	default:
		b.WriteString("(?:")
		for i, sub := range re.Sub {
			if i > 0 && re.Op == syntax.OpAlternate {
				b.WriteByte('|')
			}
			writeRust(b, sub, boundaries)
		}
		b.WriteString(")" + repetition(re))
	}
}

func repetition(re *syntax.Regexp) string {
	switch {
	case re.Op == syntax.OpStar:
		return "*"
	case re.Op == syntax.OpPlus:
		return "+"
	case re.Op == syntax.OpQuest:
		return "?"
	case re.Op == syntax.OpRepeat && re.Max < 0:
		return fmt.Sprintf("{%d,}", re.Min)
	case re.Op == syntax.OpRepeat:
		return fmt.Sprintf("{%d,%d}", re.Min, re.Max)
	}
	return ""
}

// widenClass widens a large class such as \w to nearly all characters outside ASCII,
// which is far quicker to compile.
func widenClass(class []rune) []rune {
	const mostBounds = 200
	if len(class) <= mostBounds {
		return class
	}
	wider := []rune{utf8.RuneSelf, utf8.RuneError - 1, utf8.RuneError + 1, unicode.MaxRune}
	for pair := range slices.Chunk(class, 2) {
		if pair[0] < utf8.RuneSelf || pair[0] <= utf8.RuneError && utf8.RuneError <= pair[1] {
			wider = append(wider, pair...)
		}
	}
	return wider
}

func writeClass(b *strings.Builder, ranges []rune) {
	invalid := false // Go reads a byte that is not UTF-8 as U+FFFD
	b.WriteString("(?:[")
	for ; len(ranges) > 0; ranges = ranges[2:] {
		fmt.Fprintf(b, `\x{%x}-\x{%x}`, ranges[0], ranges[1])
		invalid = invalid || ranges[0] <= utf8.RuneError && utf8.RuneError <= ranges[1]
	}
	b.WriteByte(']')
	if invalid {
		b.WriteString(`|(?-u:[\x80-\xff])`)
	}
	b.WriteByte(')')
}
