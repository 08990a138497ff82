package train

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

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
