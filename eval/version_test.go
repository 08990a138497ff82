package eval_test

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/eval/runs"
)

func versioned(version int) []eval.Suite {
	s := suite("thirty-nine-steps-mini", 4)
	s.Agents = []agents.Factory{own("mine", giveUp)}
	s.Agents[0].Version = version
	return []eval.Suite{s}
}

func TestARunIsNotFinishedByAnotherVersionOfAnAgent(t *testing.T) {
	first, second := t.TempDir(), t.TempDir()
	opts := eval.Options{Out: first, Resume: true, Shard: runs.Shard{Index: 1, Count: 2}}
	must(eval.Run(t.Context(), versioned(2), opts))
	must(eval.Run(t.Context(), versioned(2), opts))
	_, err := eval.Run(t.Context(), versioned(3), opts)
	wantError(t, err, "in that run the version of mine on thirty-nine-steps-mini is 2, not 3")

	must(eval.Run(t.Context(), versioned(3), eval.Options{Out: second, Shard: runs.Shard{Index: 2, Count: 2}}))
	wantError(t, runs.Merge(t.Context(), []string{first, second}, t.TempDir()), "the version of mine .* is 3, not 2")

	_, err = eval.Run(t.Context(), versioned(-1), eval.Options{})
	wantError(t, err, "negative version")
}

func TestAManifestWithoutVersionsHasVersionOne(t *testing.T) {
	opts := eval.Options{Out: t.TempDir(), Resume: true}
	must(eval.Run(t.Context(), versioned(0), opts))
	path := filepath.Join(opts.Out, "manifest.json")
	text := must(os.ReadFile(path))
	older := regexp.MustCompile(`"play_version": 1,`).ReplaceAll(text, nil)
	if must(0, os.WriteFile(path, older, 0o644)); len(older) == len(text) {
		t.Fatalf("the manifest records no version:\n%s", text)
	}
	must(eval.Run(t.Context(), versioned(1), opts))
	_, err := eval.Run(t.Context(), versioned(2), opts)
	wantError(t, err, "the version of mine .* is 1, not 2")
}

func TestOnlyANetworkInFloatsIsHeldToItsKernels(t *testing.T) {
	for spec, held := range map[string]bool{"solver:nodes=100": false, "value": false, "ppo": true} {
		suites, _, err := eval.LoadConfig("", eval.Overrides{Games: []string{"thirty-nine-steps-mini"}, Agents: []string{spec}, Episodes: new(2)})
		must(0, err)
		opts := eval.Options{Out: t.TempDir(), Resume: true}
		must(eval.Run(t.Context(), suites, opts))
		path := filepath.Join(opts.Out, "manifest.json")
		other := regexp.MustCompile(`"kernels": "\w+"`).ReplaceAll(must(os.ReadFile(path)), []byte(`"kernels": "other"`))
		must(0, os.WriteFile(path, other, 0o644))
		if _, err := eval.Run(t.Context(), suites, opts); errors.Is(err, runs.ErrOtherSettings) != held || err != nil && !held {
			t.Errorf("resuming %s on other kernels gave %v", spec, err)
		}
	}
}
