package train

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/train/learn"
)

// A folder in a file's place fails the rename, as a reader does on Windows.
func TestAFileThatCannotBeReplacedDoesNotCostTheCheckpoint(t *testing.T) {
	unbroken := t.TempDir()
	must(t, newToyTrainer(t, unbroken, &toy{}).run(t.Context()))
	for _, name := range []string{trainrun.MetricsFile, trainrun.ModelFile, trainrun.CurveFile} {
		dir := t.TempDir()
		must(t, os.Mkdir(filepath.Join(dir, name), 0o777))
		wantError(t, newToyTrainer(t, dir, &toy{}).run(t.Context()), name+": ")
		must(t, os.Remove(filepath.Join(dir, name)))
		must(t, newToyTrainer(t, dir, &toy{trouble: func(*toy, *learn.Stats) error { return errors.New("it trained again") }}).run(t.Context()))
		if diff := cmp.Diff(outcome(t, unbroken), outcome(t, dir)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestMetricsThatASpreadsheetSavedAgainAreRestored(t *testing.T) {
	dir := t.TempDir()
	must(t, newToyTrainer(t, dir, &toy{}).run(t.Context()))
	want := string(read(t, dir, trainrun.MetricsFile))
	must(t, os.WriteFile(filepath.Join(dir, trainrun.MetricsFile), []byte(strings.ReplaceAll(want, ",", ";")), 0o666))
	must(t, newToyTrainer(t, dir, &toy{}).run(t.Context()))
	if got := string(read(t, dir, trainrun.MetricsFile)); got != want {
		t.Errorf("the metrics are\n%s", got)
	}
}

func TestAnInterruptedRunDoesNotWaitForALongRound(t *testing.T) {
	unbroken, dir := t.TempDir(), t.TempDir()
	must(t, newToyTrainer(t, unbroken, &toy{}).run(t.Context()))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := newToyTrainer(t, dir, &toy{trouble: func(l *toy, _ *learn.Stats) error {
		if l.rounds == 70 {
			cancel()
			<-t.Context().Done()
		}
		return nil
	}}).run(ctx)
	wantError(t, err, "interrupted in a long round of thieves-of-egypt, so its checkpoint is from step 350")
	must(t, newToyTrainer(t, dir, &toy{}).run(t.Context()))
	if diff := cmp.Diff(outcome(t, unbroken), outcome(t, dir)); diff != "" {
		t.Error(diff)
	}
}

func TestTheFirstReleasesHashOfDealsStillHolds(t *testing.T) {
	jobs, err := prepare(Options{Overrides: map[string]any{"deals": "pysol:1-3"}})
	must(t, err)
	must(t, jobs[0].checkFingerprint([]string{"3 deals of hash 60be6b838d63a5a0"}, nil))
	wantError(t, jobs[0].checkFingerprint([]string{"3 deals of hash 0000000000000000"}, nil), "has changed since")
}

func TestAResumeChecksEveryDeal(t *testing.T) {
	t.Chdir(t.TempDir())
	game, err := engine.Load("thirty-nine-steps-mini")
	must(t, err)
	write := func(name string, changed int) {
		var text bytes.Buffer
		source, err := deals.Open(game, "shuffled", deals.Train, 0)
		must(t, err)
		for i := range 1002 {
			deal, err := source.Deal(i)
			if i == changed {
				deal, err = source.Deal(5000)
			}
			must(t, errors.Join(err, gamefile.NewWriter(&text).Write(&gamefile.Record{Game: game, Start: deal})))
		}
		must(t, os.WriteFile(name, text.Bytes(), 0o666))
	}
	fingerprint := func() (*job, []string) {
		jobs, err := prepare(Options{Overrides: map[string]any{"game": game.Name(), "deals": "t=1,shuffled=1", "validation.deals": "v"}})
		must(t, err)
		parts, err := jobs[0].fingerprint()
		must(t, err)
		return jobs[0], parts
	}
	write("t", -1)
	write("v", -1)
	_, then := fingerprint()
	for name, use := range map[string]string{"t": "1002 training", "v": "500 validation"} {
		write(name, 499)
		j, now := fingerprint()
		wantError(t, j.checkFingerprint(then, now), use+" deals of hash")
		write(name, -1)
	}
}
