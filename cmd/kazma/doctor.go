package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"kazma/core/config"
	"kazma/core/ide"
)

func (a *app) doctorCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "doctor",
		Short:   "Check the set-up, with a remedy for each finding",
		Example: "  kazma doctor",
		Args:    argCount(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, _ := config.Load(a.host) // a bad config is one of the findings
			terminal, err := a.terminal(settings)
			if err != nil {
				return err
			}
			findings := ide.Doctor(scope(cmd.Context(), terminal), a.host)
			text := ""
			for _, f := range findings {
				text += fmt.Sprintf("%-8s %-10s %s\n", f.Status, f.Check, f.Detail)
				if f.Remedy != "" {
					text += fmt.Sprintf("%20s%s\n", "", f.Remedy)
				}
			}
			if err := a.show(findings, text); err != nil || !slices.ContainsFunc(findings, func(f ide.Finding) bool { return f.Status == ide.Error }) {
				return err
			}
			return exitStatus(exitFailed)
		},
	}
}
