package cli

import (
	"bufio"
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/engine/gamefile"
)

func newDeal() *cobra.Command {
	const defaultEpisodes = 1
	cmd := &cobra.Command{
		Use:     "deal --game G",
		Short:   "Write deals to standard output as a game file",
		Example: "  patience deal --game thirty-nine-steps --deals winnable:hard --episodes 100 > hard.jsonl",
		Args:    cobra.NoArgs,
	}
	name := cmd.Flags().String("game", "", "a built-in `GAME`, or the path of a rules file")
	cobra.CheckErr(cmd.MarkFlagRequired("game"))
	spec, episodes := dealsFlag(cmd), episodesFlag(cmd, defaultEpisodes)
	split, seed := splitFlag(cmd, deals.Test), seedFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		game, source, err := openDeals(*name, *spec, *split, *seed)
		if err != nil {
			return err
		}
		n, err := deals.Count(source, *episodes, defaultEpisodes)
		if err != nil {
			return err
		}
		out := bufio.NewWriter(cmd.OutOrStdout())
		w := gamefile.NewWriter(out)
		for r, err := range deals.Records(game, source, n) {
			if err == nil {
				err = cmp.Or(w.Write(r), context.Cause(cmd.Context()))
			}
			if err != nil {
				return cmp.Or(out.Flush(), err)
			}
		}
		return out.Flush()
	}
	return cmd
}
