package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// usageError is a usage error that is found only after the command has started.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// unlimited, as the upper bound for argCount, allows any number of arguments.
const unlimited = 1 << 30

// argCount checks the number of arguments, and names a missing one as the command's Use does.
func argCount(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return fmt.Errorf("%s is missing", strings.Fields(cmd.Use)[len(args)+1])
		case len(args) > most && most > 0:
			return fmt.Errorf("%q is one argument too many; put quotes around one that holds spaces", args[most])
		case len(args) > most:
			return fmt.Errorf("%q is not expected: this command takes no argument", args[0])
		}
		return nil
	}
}

// explainFlag says what a number flag needs, in place of the parser's own error.
func explainFlag(_ *cobra.Command, err error) error {
	if bad, ok := errors.AsType[*pflag.InvalidValueError](err); ok && strings.Contains(bad.GetFlag().Value.Type(), "int") {
		return fmt.Errorf("--%s needs a whole number that is not negative, and got %q", bad.GetFlag().Name, bad.GetValue())
	}
	return err
}

// explainFlagGroup rewords the parser's error for flags that exclude each other. Any other error stays as it is.
func explainFlagGroup(err error) error {
	found := regexp.MustCompile(`^if any flags in the group .* \[(.*)\] were all set$`).FindStringSubmatch(err.Error())
	if found == nil {
		return err
	}
	return fmt.Errorf("--%s cannot be used together; give only one of them", strings.ReplaceAll(found[1], " ", " and --"))
}

// noSubcommand is for a command that has subcommands and takes no arguments itself.
func noSubcommand(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return fmt.Errorf("unknown command %q; did you mean `%s %s`?", args[0], cmd.CommandPath(), near[0])
	}
	if !cmd.HasParent() {
		return fmt.Errorf("unknown command %q; to open a file or folder, run `kazma tui %[1]s`", args[0])
	}
	return fmt.Errorf("unknown command %q", args[0])
}
