package cli

import (
	"errors"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/patience/patience/cmd/patience/internal/bench"
	"github.com/patience/patience/internal/progress"
	"github.com/patience/patience/internal/table"
)

func newBench() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bench [NAME]...",
		Short: "Measure the speed of each part",
		Long: "Measure the speed of each part, or of the named ones:\n\n  " + strings.Join(bench.Names(), " ") +
			"\n\nWith --signature, print instead the counts that no speed-up may change.",
		Example: "  patience bench step step-dense\n  patience bench vector td eval --game thieves-of-egypt --repeats 5",
	}
	var (
		names     = cmd.Flags().StringArray("game", nil, "`GAME` by name or rules file; may be repeated (default: the built-in ones)")
		length    = newFlag(cmd, "seconds", "S", time.Second, parseSampleLength, "length of a sample")
		repeats   = intFlag(cmd, "repeats", 1, 1, 1000, "samples for each figure, of which the median is shown")
		signature = cmd.Flags().Bool("signature", false, "print move counts and outcomes on fixed deals, and time nothing")
		workers   = workersFlag(cmd)
		format    = formatFlag(cmd)
	)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		benchmarks, err := bench.Find(args)
		if err != nil {
			return usageError{err}
		}
		if *signature && len(args) > 0 {
			return usagef("--signature times nothing, so it takes no benchmark's name")
		}
		games, err := loadGames(*names)
		if err != nil {
			return err
		}
		var t *table.Table
		if *signature {
			t, err = bench.Signature(games)
		} else {
			display := progress.New(os.Stderr, "")
			t, err = bench.Run(cmd.Context(), benchmarks, bench.Options{
				Games: games, Time: *length, Repeats: *repeats, Workers: *workers, Progress: display.Count("benchmarks"),
			})
			display.Clear()
		}
		if err != nil {
			return err
		}
		return t.Write(cmd.OutOrStdout(), *format)
	}
	return cmd
}

func parseSampleLength(text string) (time.Duration, error) {
	seconds, err := strconv.ParseFloat(text, 64)
	if err != nil || !(seconds >= 0.001 && seconds <= 3600) {
		return 0, errors.New("must be a number from 0.001 to 3600")
	}
	return time.Duration(seconds * float64(time.Second)), nil
}
