package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/progress"
	"github.com/patience/patience/internal/table"
)

type evalFlags struct {
	*cobra.Command
	games, agents               *[]string
	deals, record, out          *string
	split                       *deals.Split
	seed                        *uint64
	episodes, maxSteps, workers *int
	thoughtful, resume, inputs  *bool
	shard                       *runs.Shard
	format                      *table.Format
}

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
	f := evalFlags{
		Command: cmd,
		games: flags.StringArray("game", nil,
			"`GAME` by name or rules file; may be repeated (default: all that the agents and deals fit)"),
		agents: flags.StringArray("agent", nil,
			"`AGENT` by name, model file or training folder, or solver; may be repeated (default: the quick built-in ones)"),
		deals:      dealsFlag(cmd),
		split:      splitFlag(cmd, deals.Test),
		seed:       seedFlag(cmd),
		episodes:   episodesFlag(cmd, eval.DefaultEpisodes),
		thoughtful: thoughtfulFlag(cmd),
		maxSteps:   maxStepsFlag(cmd),
		workers:    workersFlag(cmd),
		shard:      shardFlag(cmd),
		format:     formatFlag(cmd),
		record:     flags.String("record", "", "write every game to the game file `FILE`"),
		out:        flags.String("out", "", "keep the run in the new folder `DIR`, for compare, report and merge"),
		resume:     flags.Bool("resume", false, "continue the run in --out"),
		inputs:     inputsFlag(cmd),
	}
	cmd.RunE = f.run
	return cmd
}

func (f evalFlags) run(cmd *cobra.Command, args []string) error {
	if *f.resume && *f.out == "" {
		return usagef("--resume needs --out")
	}
	if len(args) == 1 && isFolder(args[0]) && !userfile.EvalConfigs.Has(args[0]) {
		if !f.only("format") {
			return usagef("%s is a folder, and only --format goes with a run's folder", args[0])
		}
		return printRun(cmd, args[0], *f.format)
	}

	if len(args) == 1 && userfile.EvalConfigs.Has(args[0]) {
		// The folder that the run is to be kept in cannot be meant as its config.
		err := userfile.CheckWord(args[0], "config", func(path string) bool {
			_, err := runs.Open(path)
			return err == nil && !sameFile(path, *f.out)
		})
		if err != nil {
			return err
		}
	}

	opts := eval.Options{MaxSteps: *f.maxSteps, Workers: *f.workers, Shard: *f.shard, Out: *f.out, Resume: *f.resume}
	var suites []eval.Suite
	var err error
	if *f.resume && len(args) == 0 && f.only("resume", "out", "workers", "format", "record") {
		suites, err = stored(&opts)
	} else {
		suites, err = f.suites(args, &opts)
	}
	if err != nil {
		return err
	}
	if *f.inputs {
		return printInputs(cmd)
	}
	result, err := evaluate(cmd.Context(), suites, opts, *f.record)
	if err != nil {
		return err
	}
	return result.Write(cmd.OutOrStdout(), string(*f.format))
}

// only reports whether the command line has no flag but those named.
func (f evalFlags) only(names ...string) bool {
	n := 0
	for _, name := range names {
		if f.Flags().Changed(name) {
			n++
		}
	}
	return n == f.Flags().NFlag()
}

// stored returns the suites of the run in opts.Out, and gives opts its settings.
func stored(opts *eval.Options) ([]eval.Suite, error) {
	run, err := runs.Open(opts.Out)
	if err != nil {
		return nil, err
	}
	opts.MaxSteps, opts.Shard = run.MaxSteps, run.Shard
	return eval.SuitesOf(run)
}

// suites returns those of the config, if there is one, under the flags.
func (f evalFlags) suites(args []string, opts *eval.Options) ([]eval.Suite, error) {
	changed := f.Flags().Changed
	over := eval.Overrides{
		Games:      *f.games,
		Agents:     *f.agents,
		Seed:       given(f.Command, "seed", f.seed),
		Episodes:   given(f.Command, "episodes", f.episodes),
		Thoughtful: given(f.Command, "thoughtful", f.thoughtful),
	}
	if changed("deals") {
		over.Deals = []string{*f.deals}
	}
	if changed("split") {
		over.Split = *f.split
	}
	suites, maxSteps, err := eval.LoadConfig(cmp.Or(args...), over)
	if maxSteps > 0 && !changed("max-steps") {
		opts.MaxSteps = maxSteps
	}
	return suites, err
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
	display := progress.New(os.Stderr, "")
	defer display.Clear()
	opts.Progress = display.Count("episodes")
	err = interrupted(ctx, recordingBeside(opts.Out, record, func(w io.Writer) (err error) {
		opts.Record = w
		result, err = eval.Run(ctx, suites, opts)
		return err
	}))
	if err != nil && result != nil && opts.Out != "" {
		err = fmt.Errorf("%w; %s keeps the finished episodes, and --resume continues it", err, opts.Out)
	}
	return result, err
}

func printRun(cmd *cobra.Command, dir string, format table.Format) error {
	result, err := eval.Read(cmd.Context(), dir)
	if err != nil {
		return err
	}
	return result.Write(cmd.OutOrStdout(), string(format))
}
