package cli

import (
	"github.com/spf13/cobra"

	"github.com/patience/patience/eval/runs"
)

func newMerge() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "merge DIR... --out DIR",
		Short:   "Join the shards of an evaluation into one run, and print its table",
		Example: "  patience merge runs/part-1 runs/part-2 --out runs/whole",
		Args:    cobra.MinimumNArgs(1),
	}
	out := cmd.Flags().String("out", "", "new folder `DIR` for the whole run")
	format := formatFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, shards []string) error {
		if *out == "" {
			return usagef("merge needs --out")
		}
		if err := runs.Merge(cmd.Context(), shards, *out); err != nil {
			return err
		}
		return printRun(cmd, *out, *format)
	}
	return cmd
}
