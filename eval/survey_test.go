package eval_test

import (
	"io"
	"strings"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/eval/runs"
)

func TestMiningStopsAtTheEndOfAFiniteSource(t *testing.T) {
	game := must(engine.Load("thirty-nine-steps-classic"))
	survey := eval.Survey{Deals: "pysol:1-2", Episodes: 50}
	if tried, err := survey.Mine(t.Context(), game, io.Discard, 3); tried != 2 || err == nil || !strings.Contains(err.Error(), "of the 2 deals tried") {
		t.Errorf("it tried %d, error %v", tried, err)
	}
	if err := survey.Solve(t.Context(), []*engine.Game{game}, io.Discard, "csv", nil); err == nil || !strings.Contains(err.Error(), "holds 2 deals") {
		t.Errorf("solving too many: error %v", err)
	}
	if err := survey.Solve(t.Context(), nil, io.Discard, "csv", nil); err != nil {
		t.Errorf("solving no game: error %v", err)
	}
}

func TestASurveyRefusesABadSplitOrShard(t *testing.T) {
	games := []*engine.Game{must(engine.Load("thirty-nine-steps-mini"))}
	for want, survey := range map[string]eval.Survey{
		"unknown split":  {Split: "tset"},
		"a shard is I/N": {Shard: runs.Shard{Index: 3, Count: 2}},
	} {
		if err := survey.Solve(t.Context(), games, io.Discard, "csv", nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want %q", err, want)
		}
	}
}
