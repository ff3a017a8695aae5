package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"kazma/core/ide"
)

func (a *app) rewindCommand() *cobra.Command {
	var scope ide.RewindScope
	cmd := &cobra.Command{
		Use:   "rewind TURN",
		Short: "Go back to just before a turn: its files and its conversation",
		Long: `Undoes a turn and the later ones of its conversation, wholly or not at all. Your own
edits and those of other conversations survive. "kazma ask --continue" then goes on
from before that turn, and the dropped messages can still be resumed.
The rewind has a card of its own, which "kazma undo" takes back.`,
		Example: `  kazma rewind 3
  kazma rewind 3 --only files`,
		Args: argCount(1, 1),
		RunE: a.inWorkspace(func(ctx context.Context, w *ide.Workspace, args []string) error {
			id, err := ide.ParseID(args[0])
			if err != nil {
				return fmt.Errorf("%w; `kazma turns` lists the turns", err)
			}
			rewound := w.Turns.Rewind(ctx, id, scope)
			if rewound.Status != ide.OK {
				return a.result(rewound.Result)
			}
			text := rewound.Output
			if rewound.Conversation != 0 {
				text += fmt.Sprintf("\n`kazma ask --continue` goes on from there, and `kazma ask --resume %s` with the dropped messages.", rewound.Original)
			}
			if !rewound.Final {
				text += fmt.Sprintf("\n`kazma undo %s` takes this back.", rewound.Card)
			}
			return a.show(rewound, text)
		}),
	}
	cmd.Flags().Func("only", "rewind only the `PART` files, or only the conversation", func(part string) error {
		scope = ide.RewindScope(part)
		if scope != ide.OnlyFiles && scope != ide.OnlyConversation {
			return errors.New("give files or conversation, or leave the flag out to rewind both")
		}
		return nil
	})
	_ = cmd.RegisterFlagCompletionFunc("only", cobra.FixedCompletions([]string{"files", "conversation"}, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return cmd
}
