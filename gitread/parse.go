package gitread

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// option is one option with its value, if it has one.
type option struct {
	name, value string
	hasValue    bool
	after       int // how many operands come before it
}

// String joins the option and its value into one argument, so that git cannot parse them
// differently from this package.
func (o option) String() string {
	if o.hasValue && strings.HasPrefix(o.name, "--") {
		return o.name + "=" + o.value
	}
	return o.name + o.value
}

// command is a command line that has passed its verb's option table.
type command struct {
	verb
	name         string
	given        []option
	words        []string // operands before "--"
	paths        []string // operands after it
	hasSeparator bool     // "--" was given
}

func (c *command) has(names ...string) bool {
	return slices.ContainsFunc(c.given, func(o option) bool { return slices.Contains(names, o.name) })
}

func parse(args []string) (*command, error) {
	for len(args) > 0 && slices.Contains([]string{"--no-pager", "-P", "--no-optional-locks"}, args[0]) {
		args = args[1:] // every read has these already
	}
	if len(args) == 0 {
		return nil, refuse("name a git read, such as status, diff or log")
	}
	if slices.ContainsFunc(args, func(arg string) bool { return strings.ContainsRune(arg, 0) }) {
		return nil, refuse("an argument holds a NUL byte; remove it")
	}
	if strings.HasPrefix(args[0], "-") {
		return nil, refuse("%s is not allowed: options before the verb could reconfigure git; start with the verb, such as status", args[0])
	}
	if args[0] == "git" || strings.Contains(args[0], " ") {
		return nil, refuse(`give each argument separately and leave out "git", as in ["log", "--oneline"]`)
	}
	name, args := args[0], args[1:]
	if name == "remote" && len(args) > 1 && (args[0] == "-v" || args[0] == "--verbose") {
		args = args[1:]
	}
	if (name == "stash" || name == "remote") && len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		name = name + " " + args[0]
		args = args[1:]
	}
	v, ok := lookupVerb(name)
	if !ok {
		return nil, refuseVerb(name)
	}
	c := &command{verb: v, name: name}
	table := strings.Fields(v.options)
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		var err error
		switch {
		case arg == "--":
			c.hasSeparator = true
			c.paths = slices.Clone(args)
			args = nil
		case strings.HasPrefix(arg, "--"):
			args, err = c.long(table, arg, args)
		case len(arg) > 1 && arg[0] == '-':
			args, err = c.short(table, arg, args)
		default:
			c.words = append(c.words, arg)
		}
		if err != nil {
			return nil, err
		}
	}
	return c, c.checkForm()
}

func (c *command) long(table []string, arg string, rest []string) ([]string, error) {
	o := option{after: len(c.words)}
	o.name, o.value, o.hasValue = strings.Cut(arg, "=")
	switch {
	case slices.Contains(table, o.name+"="):
		if o.hasValue {
			break
		}
		if c.operands == names && listsRefs(o.name) && (len(rest) == 0 || strings.HasPrefix(rest[0], "-")) {
			rest = append([]string{"HEAD"}, rest...)
		}
		if len(rest) == 0 {
			return nil, refuse("git %s %s needs a value", c.name, o.name)
		}
		o.value = rest[0]
		o.hasValue = true
		rest = rest[1:]
	case slices.Contains(table, o.name+"?"):
	case strings.HasSuffix(o.name, "?") || !slices.Contains(table, o.name):
		return nil, c.refuseOption(table, o.name)
	case o.hasValue:
		return nil, refuse("git %s %s takes no value in a read", c.name, o.name)
	}
	c.given = append(c.given, o)
	return rest, nil
}

// short takes a cluster such as -sb, -n5 or -U0.
func (c *command) short(table []string, arg string, rest []string) ([]string, error) {
	if slices.Contains(table, "-#") && strings.Trim(arg[1:], "0123456789") == "" {
		c.given = append(c.given, option{"--max-count", arg[1:], true, len(c.words)})
		return rest, nil
	}
	for letters := arg[1:]; letters != ""; {
		_, size := utf8.DecodeRuneInString(letters)
		o := option{name: "-" + letters[:size], after: len(c.words)}
		letters = letters[size:]
		switch {
		case slices.Contains(table, o.name+"="):
			if letters == "" && len(rest) > 0 {
				letters = rest[0]
				rest = rest[1:]
			}
			if letters == "" {
				return nil, refuse("git %s %s needs a value", c.name, o.name)
			}
			o.value, letters = letters, ""
		case slices.Contains(table, o.name+"?"):
			o.value, letters = letters, ""
		case o.name == "-#" || !slices.Contains(table, o.name):
			return nil, c.refuseOption(table, o.name)
		}
		c.given = append(c.given, o)
	}
	return rest, nil
}

func (c *command) refuseOption(table []string, name string) error {
	if name == "--output" {
		return refuse("git %s --output writes a file, which a read may not; leave it out and take the printed output", c.name)
	}
	if name == "--no-index" {
		return refuseOutsideRead("git diff --no-index reads files outside the repository; leave that option out")
	}
	for _, known := range table {
		if len(name) > 3 && strings.HasPrefix(known, name) {
			return refuse("git %s %s is not an allowed option; abbreviations are refused, so write it in full, as in %s", c.name, name, strings.TrimRight(known, "=?"))
		}
	}
	if c.name == "branch" {
		return refuseChange("git_branch", "git branch %s is not an allowed option of a listing; to change branches, run git as a command", name)
	}
	return refuseCommand("git %s %s is not an allowed option of a read; leave it out, or run git as a command", c.name, name)
}

// listsRefs reports whether an option makes branch or tag list, whatever the operands.
func listsRefs(name string) bool {
	return slices.Contains([]string{"-l", "--list", "-n", "--contains", "--no-contains", "--merged", "--no-merged", "--points-at"}, name)
}

// checkForm refuses the forms and values that turn a listed verb or option into more than a read.
func (c *command) checkForm() error {
	operands := len(c.words) + len(c.paths)
	switch c.name {
	case "branch", "tag":
		if operands > 0 && !slices.ContainsFunc(c.given, func(o option) bool { return listsRefs(o.name) }) {
			return refuseVerb(c.name)
		}
	case "remote", "stash list":
		if operands > 0 {
			return refuseCommand("git %s takes no operands in a read; for anything else, run git as a command", c.name)
		}
	case "remote show":
		if operands > 0 && !c.has("-n") {
			return refuseCommand("git remote show contacts the remote; add -n to show what is known here, or run git as a command")
		}
	}
	for _, o := range c.given {
		switch {
		case o.name == "--submodule" && o.value == "diff":
			return refuse("--submodule=diff runs the submodule's own diff programs; use --submodule=log")
		case o.name == "--diff-merges" && remerges(o.value):
			return refuse("--diff-merges=%s runs merge drivers and writes objects; use --cc or -m", o.value)
		case slices.Contains([]string{"--format", "--pretty", "--sort", "--group"}, o.name) && checksSignature(o):
			return refuseCommand("%s runs a signature checker, which a read may not; run git as a command", o)
		}
	}
	return nil
}

func checksSignature(o option) bool {
	format := strings.NewReplacer("%%", "", "%+", "%", "%-", "%", "% ", "%", "(*", "(").Replace(o.value)
	return strings.Contains(format, "%G") || strings.Contains(format, "%(signature") ||
		o.name == "--sort" && strings.Contains(format, "signature")
}
