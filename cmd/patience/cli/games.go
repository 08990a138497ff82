package cli

import (
	"github.com/spf13/cobra"

	"github.com/patience/patience/cmd/patience/internal/describe"
)

func newGames() *cobra.Command {
	return &cobra.Command{
		Use:   "games [RULES.toml]...",
		Short: "List the built-in games, or check and describe rules files",
		RunE: func(cmd *cobra.Command, names []string) error {
			games, err := loadGames(names)
			if err != nil {
				return err
			}
			return describe.Games(cmd.OutOrStdout(), games)
		},
	}
}
