package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/patience/patience/internal/table"
	"github.com/patience/patience/train"
)

func newSweep() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep CONFIG --out DIR",
		Short: "Train a grid of settings by seeds, compare them, and write tables and a report",
		Long: `Train a grid of settings by seeds, compare them, and write tables and a report.

CONFIG is a training config with a list of seeds, and the values to try:

  seeds = [0, 1, 2]
  [sweep]
  "td.lambda" = [0.5, 0.9]

The same command continues a sweep that was stopped, or whose config has gained seeds or values.`,
		Example: "  patience sweep lambda.toml --out runs/lambda\n  patience sweep --out runs/lambda --resume --format latex",
		Args:    cobra.MaximumNArgs(1),
	}
	var (
		out             = cmd.Flags().String("out", "", "the sweep's folder `DIR`")
		resume          = cmd.Flags().Bool("resume", false, "let CONFIG be left out, and go on by the one in --out")
		plan            = cmd.Flags().Bool("plan", false, "train nothing: make the folder, and list the unfinished runs for a scheduler")
		workers, format = workersFlag(cmd), formatFlag(cmd)
	)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options := train.SweepOptions{Config: cmp.Or(args...), Dir: *out, Workers: *workers, Progress: cmd.ErrOrStderr()}
		if *out == "" || options.Config == "" && !*resume {
			return usagef("sweep needs --out, and a config or --resume")
		}
		if *plan {
			runs, err := train.PlanSweep(options)
			if err != nil {
				return err
			}
			return planTable(runs).Write(cmd.OutOrStdout(), *format)
		}
		result, err := train.Sweep(cmd.Context(), options)
		if result == nil {
			return err
		}
		return cmp.Or(result.Write(cmd.OutOrStdout(), string(*format)), err)
	}
	return cmd
}

func planTable(runs []train.SweepRun) *table.Table {
	t := &table.Table{
		Columns: []table.Column{
			{Title: "config", Key: "config"}, {Title: "seed", Key: "seed", Right: true},
			{Title: "out", Key: "out"}, {Title: "workers", Key: "workers", Right: true},
		},
		Notes: []string{"Train each by: patience train CONFIG --seed SEED --out OUT --resume. Then run the sweep without --plan."},
	}
	for _, r := range runs {
		t.Rows = append(t.Rows, []table.Cell{table.Text(r.Config), {Text: fmt.Sprint(r.Seed), Value: r.Seed}, table.Text(r.Dir), table.Int(r.Workers)})
	}
	return t
}
