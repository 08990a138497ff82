package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/limit"
	"github.com/patience/patience/internal/progress"
	"github.com/patience/patience/train"
)

func newTrain() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "train [CONFIG]",
		Short: "Train an agent, and print a table of it against the baselines",
		Long: "Train an agent, and print a table of it against the baselines.\n\n" +
			"CONFIG is a TOML file or the name of a shipped config, such as quickstart.\n" +
			"A flag overrides the config, for every game in it.",
		Example: "  patience train quickstart\n" +
			"  patience train --game thirty-nine-steps --deals screened=3,winnable:hard=1 --minutes 2 --out runs/steps\n" +
			"  patience train --out runs/steps --resume\n" +
			"  patience train --init ppo --set ppo.learning_rate=0.0002 --steps 1000000",
		Args: cobra.MaximumNArgs(1),
	}
	flags := cmd.Flags()
	seed := seedFlag(cmd)
	// Each of these flags, when given, sets a key of the config.
	settings := map[string]struct {
		key   string
		value any
	}{
		"game":             {"game", flags.String("game", "thieves-of-egypt", "`GAME` by name or rules file; picks one of a config's games")},
		"deals":            {"deals", dealsFlag(cmd)},
		"split":            {"split", splitFlag(cmd, deals.Train)},
		"pool":             {"pool", intFlag(cmd, "pool", 0, 0, limit.Episodes, "train on the first N deals only")},
		"algo":             {"algo", flags.String("algo", "td", "the algorithm: `ALGO` is one of "+strings.Join(train.Algorithms(), ", "))},
		"init":             {"init", flags.String("init", "", "start from the weights of `MODEL`: a file, a run's folder, or value or ppo for the shipped one")},
		"steps":            {"steps", intFlag(cmd, "steps", 0, 1, math.MaxInt, "budget of moves for each game")},
		"minutes":          {"minutes", newFlag(cmd, "minutes", "M", 0, parseMinutes, "budget of time for each game")},
		"seed":             {"seed", seed},
		"workers":          {"workers", workersFlag(cmd)},
		"max-steps":        {"max_steps", maxStepsFlag(cmd)},
		"episodes":         {"test.episodes", intFlag(cmd, "episodes", 1000, 0, limit.Episodes, "test deals in the closing table; 0 leaves it out")},
		"allow-test-deals": {"allow_test_deals", allowTestDealsFlag(cmd)},
		"backend":          {"ppo.backend", flags.String("backend", "go", "PPO's `BACKEND`: go or torch")},
		"device":           {"ppo.device", flags.String("device", "auto", "`DEVICE` of the torch back end: auto, cpu or cuda")},
		"reward":           {"ppo.reward", flags.String("reward", "cards", "PPO's `REWARD`: cards, win or shaped")},
		"actions":          {"ppo.actions", flags.String("actions", "ordinary", "PPO's `ACTIONS`: ordinary or macro")},
		"mask":             {"ppo.mask", flags.String("mask", "useful", "PPO's `MASK`: useful or legal")},
	}
	flags.Lookup("deals").Usage += "; or a mix, as screened=3,winnable:hard=1"
	flags.Lookup("seed").Usage = "seed of the first weights, of exploration and of the training deals"
	options := train.Options{Overrides: map[string]any{}}
	// flagOf holds the flag that has set each key.
	flagOf := map[string]string{}
	flags.Func("set", "set any key of the config, as `KEY=VALUE`; may be repeated", func(text string) error {
		key, value, err := parseSetting(text)
		options.Overrides[key], flagOf[key] = value, "--set "+key
		return err
	})
	flags.StringVar(&options.Dir, "out", "", "the run's folder `DIR` (default a new one under runs)")
	flags.BoolVar(&options.Resume, "resume", false, "continue the run in the folder that --out names")
	format, inputs := formatFlag(cmd), inputsFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("steps", "minutes")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if options.Resume && options.Dir == "" {
			return usagef("--resume needs --out, the run's folder")
		}
		if *seed > math.MaxInt64 {
			return usagef("--seed: must be at most %d, the largest number that a config holds", int64(math.MaxInt64))
		}
		options.Config = cmp.Or(args...)
		for name, s := range settings {
			if flags.Changed(name) && flagOf[s.key] != "" {
				return usagef("--%s and %s set the same key", name, flagOf[s.key])
			} else if flags.Changed(name) {
				options.Overrides[s.key], flagOf[s.key] = s.value, "--"+name
			}
		}
		if flagOf["steps"] != "" && flagOf["minutes"] != "" {
			return usagef("%s and %s: give one budget, not both", flagOf["steps"], flagOf["minutes"])
		}
		options.Progress = cmd.ErrOrStderr()
		if *inputs {
			if err := train.Check(options); err != nil {
				return blame(err, flagOf)
			}
			return printInputs(cmd)
		}
		result, err := train.Run(cmd.Context(), options)
		if err != nil {
			return blame(err, flagOf)
		}
		display := progress.New(os.Stderr, "")
		table, err := result.Test(cmd.Context(), display.Count("test episodes"))
		display.Clear()
		if err != nil && cmd.Context().Err() != nil {
			return fmt.Errorf("%w after training; for the table: patience train --out %s --resume", errInterrupted, result.Dir)
		}
		if err != nil || table == nil {
			return err
		}
		return table.Write(cmd.OutOrStdout(), string(*format))
	}
	return cmd
}

// blame words a fault in an override as one in the flag that set its key.
func blame(err error, flagOf map[string]string) error {
	if bad, ok := errors.AsType[*train.OverrideError](err); ok {
		return usagef("%s: %s", flagOf[bad.Key], strings.TrimPrefix(bad.Err.Error(), bad.Key+": "))
	}
	return err
}

func parseMinutes(text string) (float64, error) {
	minutes, err := strconv.ParseFloat(text, 64)
	if err != nil || !(minutes > 0) {
		return 0, errors.New("must be a number above 0")
	}
	return minutes, nil
}
