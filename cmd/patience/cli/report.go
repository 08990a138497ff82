package cli

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/patience/patience/eval/report"
)

func newReport() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report DIR... --out FILE.html",
		Short: "Write evaluation and training runs as one HTML page, with games to watch",
		Long: "Report reads the folders that eval --out and train --out wrote, or folders of such folders.\n" +
			"The page needs no other file and no network. Its plots are also saved as SVG and PNG in FILE-plots.",
		Args: cobra.MinimumNArgs(1),
	}
	out := cmd.Flags().String("out", "", "the `FILE` to write")
	cobra.CheckErr(cmd.MarkFlagRequired("out"))
	title := cmd.Flags().String("title", "", "the `TEXT` that heads the page")
	samples := intFlag(cmd, "samples", 1, 1, report.MaxSamples, "games to show of each agent's wins, losses, throws and disagreements")
	nodes := intFlag(cmd, "nodes", report.DefaultNodes, 1, math.MaxInt, "positions to examine in each search for a losing move, at most")
	apart := cmd.Flags().StringArray("apart", nil, "a `DIR` of more training runs, whose curves get sections of their own; may be repeated")
	workers := workersFlag(cmd)

	cmd.RunE = func(cmd *cobra.Command, dirs []string) error {
		if *out == "" {
			return usagef("--out needs a file's name")
		}
		options := report.Options{Title: *title, Samples: *samples, Nodes: *nodes, Apart: *apart, Workers: *workers}
		if err := report.Write(cmd.Context(), *out, dirs, options); err != nil {
			return err
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "wrote %s, and its plots in %s\n", *out, report.PlotsDir(*out))
		return nil
	}
	return cmd
}
