package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/internal/atomicfile"
	"github.com/patience/patience/internal/grid"
)

func newEval() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval [CONFIG | DIR]",
		Short: "Play agents on the same deals and print their win rates",
		Long: `Play agents on the same deals and print their win rates.

CONFIG is a TOML file or the name of a shipped config, and flags override it.
Given the folder of a finished run, eval replays its games and prints its table.`,
		Example: `  patience eval --game thieves-of-egypt --agent greedy --agent runs/td
  patience eval baselines --out runs/baselines
  patience eval runs/baselines --format latex`,
		Args: cobra.MaximumNArgs(1),
	}
	flags := cmd.Flags()
	var (
		games      = flags.StringArray("game", nil, "`GAME` by name or rules file; may be repeated (default: all that the agents and deals fit)")
		agents     = flags.StringArray("agent", nil, "`AGENT` by name, model file or training folder, or solver for its bound; may be repeated (default: the quick built-in ones)")
		source     = dealsFlag(cmd)
		split      = splitFlag(cmd, deals.Test)
		seed       = seedFlag(cmd)
		episodes   = episodesFlag(cmd, eval.DefaultEpisodes)
		thoughtful = thoughtfulFlag(cmd)
		maxSteps   = maxStepsFlag(cmd)
		workers    = workersFlag(cmd)
		shard      = shardFlag(cmd)
		format     = formatFlag(cmd)
		record     = flags.String("record", "", "write every game to the game file `FILE`")
		out        = flags.String("out", "", "keep the run in the new folder `DIR`, for compare, report and merge")
		resume     = flags.Bool("resume", false, "continue the run in --out")
	)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		config := &grid.Config{}
		switch {
		case *resume && *out == "":
			return usagef("--resume needs --out")
		case len(args) == 1 && isFolder(args[0]) && (strings.ContainsAny(args[0], `/\`) || !grid.Shipped(args[0])):
			if n := flags.NFlag(); n > 1 || n == 1 && !flags.Changed("format") {
				return usagef("%s is a folder, and only --format goes with a run's folder", args[0])
			}
			return printRun(cmd, args[0], string(*format))
		case len(args) == 1:
			if config, err = grid.Load(args[0]); err != nil {
				return err
			}
		}

		over := grid.Settings{
			Seed: given(cmd, "seed", seed), Episodes: given(cmd, "episodes", episodes), Thoughtful: given(cmd, "thoughtful", thoughtful),
		}
		if flags.Changed("agent") {
			over.Agents = *agents
		}
		if flags.Changed("deals") {
			over.Deals = *source
		}
		if flags.Changed("split") {
			over.Split = *split
		}
		if config.MaxSteps != nil && !flags.Changed("max-steps") {
			maxSteps = config.MaxSteps
		}
		suites, err := config.Suites(*games, over)
		if err != nil {
			return err
		}
		opts := eval.Options{MaxSteps: *maxSteps, Workers: *workers, Shard: *shard, Out: *out, Resume: *resume}
		result, err := evaluate(cmd.Context(), suites, opts, *record)
		if err != nil {
			return err
		}
		return result.Write(cmd.OutOrStdout(), string(*format))
	}
	return cmd
}

// given returns value if the command line has the flag, and nil otherwise.
func given[T any](cmd *cobra.Command, flag string, value *T) *T {
	if cmd.Flags().Changed(flag) {
		return value
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func evaluate(ctx context.Context, suites []eval.Suite, opts eval.Options, record string) (result *eval.Result, err error) {
	counter := newCounter("episodes")
	defer counter.clear()
	opts.Progress = counter.set
	run := func(w io.Writer) (err error) {
		opts.Record = w
		result, err = eval.Run(ctx, suites, opts)
		return err
	}
	if record == "" {
		err = run(nil)
	} else {
		err = atomicfile.Write(record, run)
	}
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted")
	}
	if err != nil && result != nil && opts.Out != "" {
		err = fmt.Errorf("%w; %s keeps the finished episodes, and --resume continues it", err, opts.Out)
	}
	return result, err
}

func printRun(cmd *cobra.Command, dir, format string) error {
	result, err := eval.Read(cmd.Context(), dir)
	if err != nil {
		return err
	}
	return result.Write(cmd.OutOrStdout(), format)
}
