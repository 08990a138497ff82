package train

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/patience/patience/internal/seed"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/model"
	"github.com/patience/patience/train/internal/checkpoint"
	"github.com/patience/patience/train/internal/job"
	"github.com/patience/patience/train/learn"
)

// A toy is a learner whose state depends on every call that it has had.
type toy struct {
	rounds, state uint64
	// trouble, if set, may change the outcome of each round.
	trouble func(l *toy, stats *learn.Stats) error
	bias    float32
}

const toyRoundSteps = 7

func (l *toy) Round(progress float64) (learn.Stats, error) {
	l.rounds++
	l.state = seed.Derive(l.state, math.Float64bits(progress))
	stats := learn.Stats{
		Steps: toyRoundSteps, Episodes: 2, Wins: int(l.state % 3), Cards: int(l.state % 200),
		Metrics: []learn.Metric{{Name: "loss", Value: 1 / float64(l.rounds)}},
	}
	var err error
	if l.trouble != nil {
		err = l.trouble(l, &stats)
	}
	return stats, err
}

func (l *toy) Model() *model.Model {
	return &model.Model{Tensors: []model.Tensor{{Name: "w", Shape: []int{2}, Data: []float32{float32(l.state % 1000), l.bias}}}}
}

func (l *toy) MarshalBinary() ([]byte, error) {
	return binary.Append(nil, binary.LittleEndian, []uint64{l.rounds, l.state})
}

func (l *toy) UnmarshalBinary(data []byte) error {
	var words [2]uint64
	_, err := binary.Decode(data, binary.LittleEndian, &words)
	l.rounds, l.state = words[0], words[1]
	return err
}

// newToyTrainer has a budget of 200 rounds, and four validations of which the second is best.
func newToyTrainer(t *testing.T, dir string, l *toy) *trainer {
	t.Helper()
	jobs, err := job.Prepare(job.Request{Overrides: map[string]any{"steps": 200 * toyRoundSteps, "validation.count": 4, "workers": 1}})
	if err != nil {
		t.Fatal(err)
	}
	validate := func(_ context.Context, file []byte) (checkpoint.Totals, error) {
		m, err := model.Decode(file)
		must(t, err)
		if m.Steps < 50*toyRoundSteps { // an early one, which must not be kept
			return checkpoint.Totals{Episodes: 10, Wins: 9, Cards: 9999}, nil
		}
		return checkpoint.Totals{Episodes: 10, Wins: []int{0, 5, 8, 7, 6}[m.Steps/(50*toyRoundSteps)], Cards: int(m.Steps)}, nil
	}
	return &trainer{
		Job: job.InFolder(dir, jobs)[0], learner: l, validate: validate, meter: newMeter(io.Discard, ""),
		draw: func(io.Writer, string, *trainrun.Metrics) error { return nil },
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("error = %v, want one with %q", err, text)
	}
}

func read(t testing.TB, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return data
}

// outcome returns what a run left in dir, timings aside.
func outcome(t *testing.T, dir string) map[string]any {
	t.Helper()
	var rows []string
	for line := range strings.Lines(string(read(t, dir, trainrun.MetricsFile))) {
		rows = append(rows, strings.Join(slices.Delete(strings.Split(line, ","), 1, 2), ","))
	}
	return map[string]any{
		"model":      read(t, dir, trainrun.ModelFile),
		"checkpoint": read(t, dir, trainrun.CheckpointFile),
		"metrics":    rows,
	}
}

func TestRunKeepsTheBestModelAndItsMetrics(t *testing.T) {
	for by, wantSteps := range map[string]int64{checkpoint.ByWins: 700, checkpoint.ByCards: 1400} {
		dir := t.TempDir()
		tr := newToyTrainer(t, dir, &toy{})
		tr.Validation.By = by
		must(t, tr.run(t.Context()))

		m, err := model.ReadFile(filepath.Join(dir, trainrun.ModelFile))
		must(t, err)
		want := model.Info{Game: "thieves-of-egypt", RulesHash: tr.Game.Hash(), Algo: "td", Deals: "shuffled", Split: "train", Steps: wantSteps, Hash: m.Hash}
		if m.Info != want {
			t.Errorf("by %s the model is %+v, want %+v", by, m.Info, want)
		}
		manifest, err := trainrun.ReadManifest(dir)
		if err != nil || !manifest.Finished || manifest.Steps != 1400 || manifest.Best.Steps != wantSteps {
			t.Errorf("by %s the manifest is %+v, %v", by, manifest, err)
		}

		table, err := trainrun.ReadMetrics(filepath.Join(dir, trainrun.MetricsFile))
		must(t, err)
		steps, rates := table.Series(trainrun.Steps, trainrun.ValidationWinRate)
		if diff := cmp.Diff([][]float64{{0, 28, 49, 91, 175, 350, 700, 1050, 1400}, {0.9, 0.9, 0.9, 0.9, 0.9, 0.5, 0.8, 0.7, 0.6}}, [][]float64{steps, rates}); diff != "" {
			t.Error(diff)
		}
		// The first row with a loss is the mean of two rounds. Three early validations fall between marks.
		if steps, loss := table.Series(trainrun.Steps, "loss"); len(loss) != rowsPerRun+3 || steps[0] != 14 || loss[0] != 0.75 {
			t.Errorf("%d rows, the first with loss %v at step %v", len(loss), loss[0], steps[0])
		}
	}
}

func TestResumedRunEqualsUnbroken(t *testing.T) {
	unbroken := t.TempDir()
	must(t, newToyTrainer(t, unbroken, &toy{}).run(t.Context()))
	want := outcome(t, unbroken)

	errKilled := errors.New("killed")
	for name, stop := range map[string]func(context.CancelFunc) error{
		"interrupted": func(cancel context.CancelFunc) error { cancel(); return nil },
		"killed":      func(context.CancelFunc) error { return errKilled },
	} {
		dir := t.TempDir()
		// Before the first row, between rows, on a row, on a validation, and at the very end.
		for _, round := range []uint64{1, 33, 60, 100, 200} {
			ctx, cancel := context.WithCancel(t.Context())
			err := newToyTrainer(t, dir, &toy{trouble: func(l *toy, _ *learn.Stats) error {
				if l.rounds == round {
					return stop(cancel)
				}
				return nil
			}}).run(ctx)
			cancel()
			if !errors.Is(err, errInterrupted) && !errors.Is(err, errKilled) {
				t.Fatalf("%s in round %d: error = %v", name, round, err)
			}
		}
		// Resuming a finished run changes nothing.
		for range 2 {
			must(t, newToyTrainer(t, dir, &toy{}).run(t.Context()))
			if diff := cmp.Diff(want, outcome(t, dir)); diff != "" {
				t.Errorf("%s: %s", name, diff)
			}
		}
	}
}

func TestARunSaysHowLongItsValidationsTook(t *testing.T) {
	const pause = 20 * time.Millisecond
	dir := t.TempDir()
	for _, last := range []uint64{60, 0} { // it is stopped once
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		tr := newToyTrainer(t, dir, &toy{trouble: func(l *toy, _ *learn.Stats) error {
			if l.rounds == last {
				cancel()
			}
			return nil
		}})
		validate := tr.validate
		tr.validate = func(ctx context.Context, file []byte) (checkpoint.Totals, error) {
			time.Sleep(pause)
			return validate(ctx, file)
		}
		if err := tr.run(ctx); (last > 0) != errors.Is(err, errInterrupted) {
			t.Fatal(err)
		}
	}
	m, err := trainrun.ReadManifest(dir)
	must(t, err)
	// The last of the nine is after the last row.
	if times := m.ValidationSeconds; len(times) != 8 || slices.Min(times) < pause.Seconds() || m.Processor == "" {
		t.Errorf("the validations took %v on %q", times, m.Processor)
	}
}

func TestInterruptedValidationIsDoneAgain(t *testing.T) {
	unbroken, dir := t.TempDir(), t.TempDir()
	must(t, newToyTrainer(t, unbroken, &toy{}).run(t.Context()))

	for _, steps := range []int64{0, 49, 350} {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		tr := newToyTrainer(t, dir, &toy{})
		validate := tr.validate
		tr.validate = func(ctx context.Context, file []byte) (checkpoint.Totals, error) {
			m, err := model.Decode(file)
			must(t, err)
			if m.Steps < steps {
				return validate(ctx, file)
			}
			cancel()
			return checkpoint.Totals{}, ctx.Err()
		}
		wantError(t, tr.run(ctx), fmt.Sprintf("interrupted after %d steps", steps))
	}
	must(t, newToyTrainer(t, dir, &toy{}).run(t.Context()))
	if diff := cmp.Diff(outcome(t, unbroken), outcome(t, dir)); diff != "" {
		t.Error(diff)
	}
}

// A kill inside a save leaves the model and the metrics ahead of the checkpoint.
func TestFilesAheadOfTheCheckpointAreRolledBack(t *testing.T) {
	dir := t.TempDir()
	var early []byte
	must(t, newToyTrainer(t, dir, &toy{trouble: func(l *toy, _ *learn.Stats) error {
		if l.rounds == 60 {
			early = read(t, dir, trainrun.CheckpointFile)
		}
		return nil
	}}).run(t.Context()))
	want := outcome(t, dir)

	must(t, os.WriteFile(filepath.Join(dir, trainrun.CheckpointFile), early, 0o644))
	must(t, newToyTrainer(t, dir, &toy{}).run(t.Context()))
	if diff := cmp.Diff(want, outcome(t, dir)); diff != "" {
		t.Error(diff)
	}
}

func TestNaNStopsTrainingAndKeepsTheLastGoodCheckpoint(t *testing.T) {
	for want, spoil := range map[string]func(*toy, *learn.Stats) error{
		"the output is NaN":    func(*toy, *learn.Stats) error { return errors.New("the output is NaN") },
		`"steps" is taken`:     func(_ *toy, s *learn.Stats) error { s.Metrics[0].Name = "steps"; return nil },
		"loss is NaN":          func(_ *toy, s *learn.Stats) error { s.Metrics[0].Value = math.NaN(); return nil },
		`tensor "w" holds NaN`: func(l *toy, _ *learn.Stats) error { l.bias = float32(math.NaN()); return nil },
	} {
		dir := t.TempDir()
		err := newToyTrainer(t, dir, &toy{trouble: func(l *toy, stats *learn.Stats) error {
			if l.rounds == 70 {
				return spoil(l, stats)
			}
			return nil
		}}).run(t.Context())
		wantError(t, err, want)
		wantError(t, err, "keeps the last good checkpoint, from step 350")
		if c, err := checkpoint.Read(filepath.Join(dir, trainrun.CheckpointFile)); err != nil || c.Steps != 350 {
			t.Errorf("%s: the checkpoint is %+v, %v", want, c, err)
		}
		if m, err := model.ReadFile(filepath.Join(dir, trainrun.ModelFile)); err != nil || m.Steps != 350 {
			t.Errorf("%s: the model is %+v, %v", want, m, err)
		}
	}
}

func TestRoundsWithoutStepsEnd(t *testing.T) {
	tr := newToyTrainer(t, t.TempDir(), &toy{trouble: func(_ *toy, s *learn.Stats) error { s.Steps = 0; return nil }})
	wantError(t, tr.run(t.Context()), "no move can be played")
}

func TestWithoutValidationTheLastModelIsKept(t *testing.T) {
	tr := newToyTrainer(t, t.TempDir(), &toy{})
	tr.Validation.Episodes, tr.validate = 0, nil
	must(t, tr.run(t.Context()))
	if m, err := model.ReadFile(tr.Path(trainrun.ModelFile)); err != nil || m.Steps != 1400 {
		t.Errorf("the model is %+v, %v", m, err)
	}
}

func TestMinutesBudgetEndsInAValidation(t *testing.T) {
	tr := newToyTrainer(t, t.TempDir(), &toy{})
	tr.StepBudget, tr.Minutes = 0, 0.0002
	tr.validate = func(context.Context, []byte) (checkpoint.Totals, error) {
		return checkpoint.Totals{Episodes: 1}, nil
	}
	must(t, tr.run(t.Context()))
	if last := tr.LastRow(); last.Seconds < 0.012 || last.Validation.Episodes == 0 || last.Steps != tr.Steps {
		t.Errorf("the last row is %+v, of %d steps", last, tr.Steps)
	}
}

func TestLargerBudgetGoesOnAndIsRecorded(t *testing.T) {
	dir := t.TempDir()
	tr := newToyTrainer(t, dir, &toy{})
	tr.StepBudget = 700
	must(t, tr.run(t.Context()))
	must(t, newToyTrainer(t, dir, &toy{}).run(t.Context()))
	m, err := trainrun.ReadManifest(dir)
	if err != nil || m.Steps != 1400 || !cmp.Equal(m.Changes, []string{"at step 700 the budget changed from 700 steps to 1400 steps"}) {
		t.Errorf("the manifest is %+v, %v", m, err)
	}
}

func TestDamagedOrForeignCheckpointIsRefused(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, trainrun.CheckpointFile)
	must(t, newToyTrainer(t, dir, &toy{}).run(t.Context()))
	want := outcome(t, dir)

	other := newToyTrainer(t, dir, &toy{})
	other.Seed++
	wantError(t, other.run(t.Context()), "saved with seed = 0, which has changed")

	whole := read(t, path)
	must(t, os.WriteFile(path, whole[:len(whole)-1], 0o644))
	wantError(t, newToyTrainer(t, dir, &toy{}).run(t.Context()), path+": the checksum does not match")
	must(t, os.Remove(path))
	wantError(t, newToyTrainer(t, dir, &toy{}).run(t.Context()), path+": ")

	must(t, os.WriteFile(path, whole, 0o644))
	if diff := cmp.Diff(want, outcome(t, dir)); diff != "" {
		t.Errorf("a refused run changed the folder: %s", diff)
	}
}
