package cli

import (
	"github.com/spf13/cobra"

	"github.com/patience/patience/eval/compare"
	"github.com/patience/patience/internal/limit"
)

func newCompare() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare (DIR | FILE.csv)...",
		Short: "Say whether one agent, or one training method, is better than another",
		Long: `Say whether one agent, or one training method, is better than another.

Each DIR is a run that eval --out kept. A CSV holds the outcomes of a player from
elsewhere, with the columns agent, game, deal, won, and optionally cards and steps.
Every two agents that played the same deals are compared on them.`,
		Example: `  patience compare runs/mine runs/baselines
  patience compare runs/all --method 'td=runs/td-*' --method 'ppo=runs/ppo-*'`,
		Args: cobra.MinimumNArgs(1),
	}
	format := formatFlag(cmd)
	listed := intFlag(cmd, "list", 3, 0, limit.Episodes, "deals to list of those that only one of two agents won; JSON has all")
	var methods []compare.Method
	cmd.Flags().Func("method", "a method as `NAME=PATTERN`, whose seeds are the agents that match; give two or more", func(text string) error {
		m, err := compare.ParseMethod(text)
		methods = append(methods, m)
		return err
	})
	cmd.MarkFlagsMutuallyExclusive("method", "list")
	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		var c *compare.Comparison
		switch len(methods) {
		case 0:
			c, err = compare.Policies(cmd.Context(), paths, *listed)
		case 1:
			return usagef("give --method two or more times")
		default:
			c, err = compare.Methods(cmd.Context(), paths, methods)
		}
		if err != nil {
			return err
		}
		return c.Write(cmd.OutOrStdout(), string(*format))
	}
	return cmd
}
