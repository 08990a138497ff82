package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/env"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/limit"
	"github.com/patience/patience/internal/table"
)

// The flags here mean the same in every command that has them. A value out of
// range is refused while the command line is parsed, as bad usage.

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// A parsedFlag is a flag whose value a function reads and checks.
type parsedFlag[T any] struct {
	value T
	kind  string
	parse func(string) (T, error)
}

func (f *parsedFlag[T]) Type() string   { return f.kind }
func (f *parsedFlag[T]) String() string { return fmt.Sprint(f.value) }

func (f *parsedFlag[T]) Set(text string) (err error) {
	f.value, err = f.parse(text)
	return err
}

// newFlag adds a flag that parse reads; kind names its value in the help.
func newFlag[T any](cmd *cobra.Command, name, kind string, value T, parse func(string) (T, error), usage string) *T {
	f := &parsedFlag[T]{value, kind, parse}
	cmd.Flags().Var(f, name, usage)
	return &f.value
}

// intFlag adds a flag for a whole number from least to most.
func intFlag(cmd *cobra.Command, name string, value, least, most int, usage string) *int {
	return newFlag(cmd, name, "N", value, func(text string) (int, error) {
		n, err := strconv.Atoi(strings.ReplaceAll(text, "_", ""))
		if err != nil || n < least || n > most {
			return 0, fmt.Errorf("must be a whole number from %d to %d", least, most)
		}
		return n, nil
	}, usage)
}

func seedFlag(cmd *cobra.Command) *uint64 {
	return newFlag(cmd, "seed", "S", 0, func(text string) (uint64, error) {
		n, err := strconv.ParseUint(text, 10, 64)
		if err != nil {
			return 0, fmt.Errorf("must be a whole number from 0 to %d", ^uint64(0))
		}
		return n, nil
	}, "seed of the generated deals")
}

func splitFlag(cmd *cobra.Command, value deals.Split) *deals.Split {
	return newFlag(cmd, "split", "SPLIT", value, deals.ParseSplit, "generated deals to use: train, validation or test")
}

func workersFlag(cmd *cobra.Command) *int {
	return intFlag(cmd, "workers", limit.DefaultWorkers(), 1, limit.Workers, "number of cores to use")
}

func maxStepsFlag(cmd *cobra.Command) *int {
	return intFlag(cmd, "max-steps", env.DefaultMaxSteps, 1, limit.StoredSteps, "step limit of an episode")
}

func thoughtfulFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("thoughtful", false, "show agents the stock's order, which is not fair play; tables mark their rows")
}

func dealsFlag(cmd *cobra.Command) *string {
	return wordFlag(cmd, "deals", "shuffled",
		"deal `SOURCE`: shuffled, screened, winnable[:easy|:medium|:hard], mined, pysol:FIRST-LAST or a game file")
}

// wordFlag adds a flag that names something shipped, or else a file. Its default is the shipped
// thing, whatever files are about.
func wordFlag(cmd *cobra.Command, name, standard, usage string) *string {
	value := cmd.Flags().String(name, userfile.Shipped+standard, usage)
	cmd.Flags().Lookup(name).DefValue = standard
	return value
}

func allowTestDealsFlag(cmd *cobra.Command) *bool {
	return cmd.Flags().Bool("allow-test-deals", false, "let test deals go into the result; every table that it plays in will say so")
}

// episodesFlag adds --episodes, which is 0 unless given; see [deals.Count].
func episodesFlag(cmd *cobra.Command, endless int) *int {
	return intFlag(cmd, "episodes", 0, 1, limit.Episodes,
		fmt.Sprintf("number of deals (default %d, or all of a file, list or range)", endless))
}

func shardFlag(cmd *cobra.Command) *runs.Shard {
	shard := new(runs.Shard)
	cmd.Flags().Func("shard", "do only part `I/N` of the deals, such as 2/8", func(text string) error {
		return shard.UnmarshalText([]byte(text))
	})
	return shard
}

func formatFlag(cmd *cobra.Command) *table.Format {
	return newFlag(cmd, "format", "FORMAT", table.Terminal, table.ParseFormat, "table, markdown, csv, json or latex")
}

// loadGames returns the games that a repeated flag names, or else the built-in ones.
func loadGames(names []string) (games []*engine.Game, err error) {
	if len(names) == 0 {
		for _, name := range engine.Games() {
			names = append(names, userfile.Shipped+name)
		}
	}
	games = make([]*engine.Game, len(names))
	for i, name := range names {
		if games[i], err = engine.Load(name); err != nil {
			return nil, err
		}
	}
	return games, nil
}

// openDeals returns the game and the source of deals that the flags name.
func openDeals(name, spec string, split deals.Split, seed uint64) (*engine.Game, deals.Source, error) {
	game, err := engine.Load(name)
	if err != nil {
		return nil, nil, err
	}
	source, err := deals.Open(game, spec, split, seed)
	return game, source, err
}
