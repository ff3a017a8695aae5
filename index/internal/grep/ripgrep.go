package grep

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp/syntax"
	"runtime"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Ripgrep asks rg which lines may match a regex. Its engine is far quicker than
// Go's where there is no literal to seek. The lines are then matched here as
// any others are, so the hits do not depend on whether rg is installed.
type Ripgrep struct {
	Program, Dir string
	Env          []string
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
	var pattern strings.Builder
	tree, always := p.re.ASCIISyntax()
	writeRust(&pattern, tree)
	if !always {
		// Words of other scripts are left to Kazma: rg is slow at a Unicode \b, and may know another version of Unicode.
		pattern.WriteString(`|(?-u:[\x80-\xff])`)
	}
	args := []string{"--no-config", "--text", "--threads=1", "--no-mmap", "--null", "--with-filename", "--no-heading", "--line-number",
		"--color=never", "--max-columns=1", "--regexp=" + pattern.String(), "--"}
	for _, file := range files {
		args = append(args, "./"+file) // or a file named "-" would be stdin
	}
	cmd := exec.CommandContext(ctx, rg.Program, args...)
	cmd.Dir, cmd.Env = rg.Dir, rg.Env
	out, err := cmd.Output()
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

// writeRust writes a regex for Rust's engine that matches at least the lines
// that re does. It spells every class out, since the two differ over \w, \b,
// case and bytes that are not UTF-8.
func writeRust(b *strings.Builder, re *syntax.Regexp) {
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
		writeClass(b, re.Rune)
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
			writeRust(b, sub)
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
