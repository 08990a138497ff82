package cli

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/table"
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
			return describeGames(cmd.OutOrStdout(), games)
		},
	}
}

// describeGames writes a table with a row for each game.
func describeGames(w io.Writer, games []*engine.Game) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "game\tcards\tpiles\tbuild\tmoves\tfill\tstock\tredeals\trules hash")
	for _, g := range games {
		r, moves := g.Rules(), "cards"
		if r.RunMoves {
			moves = "runs"
		}
		fmt.Fprintf(table, "%s\t%d\t%s\t%s\t%s\t%s\t%d\t%d\t%s\n",
			r.Name, g.NumCards(), pileSizes(r.Piles), r.Build, moves, r.Fill, g.StockSize(), r.Redeals, g.Hash())
	}
	return table.Flush()
}

// pileSizes writes equal piles as "13 × 8" and others as "1 3 5".
func pileSizes(piles []int) string {
	if slices.Min(piles) == slices.Max(piles) {
		return fmt.Sprintf("%d × %d", len(piles), piles[0])
	}
	return table.Words(piles)
}
