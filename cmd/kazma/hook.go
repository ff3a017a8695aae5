package main

import (
	"os"

	"github.com/spf13/cobra"

	"kazma/core/config"
	"kazma/core/connect"
	"kazma/core/hook"
)

// mostHookBytes limits the input of a hook. After an edit, that can hold the file several times.
const mostHookBytes = 1 << 30

func (a *app) hookCommand() *cobra.Command {
	var dataDir string
	cmd := &cobra.Command{
		Use:     "hook AGENT",
		Short:   "Answer one hook of a connected agent",
		Long:    `The agent runs this itself, once "kazma connect" has set it up. It reads the event from stdin.`,
		Example: "  kazma hook claude < event.json",
		Hidden:  true,
		Args:    argCount(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			a.json = false // stdout holds only the answer
			delayFirstCollection()
			agent, err := connect.Find(args[0])
			if err != nil {
				return usageError{err}
			}
			if dataDir == "" {
				settings, err := config.Load(a.host)
				if err != nil {
					return err
				}
				dataDir = settings.DataDir
			}
			parent := os.Getppid()
			abandoned := func() bool { return os.Getppid() != parent || readerIsGone(a.stdout) }
			input, err := a.input(cmd.Context(), "-", mostHookBytes)
			if err != nil {
				return err
			}
			return hook.Run(cmd.Context(), hook.Options{Agent: agent, Host: a.host, DataDir: dataDir, Abandoned: abandoned}, input, a.stdout)
		},
	}
	cmd.Flags().StringVar(&dataDir, "data", "", "use the data folder `DIR`")
	return cmd
}
