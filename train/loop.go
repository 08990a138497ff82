package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/patience/patience/internal/seen"
	"github.com/patience/patience/internal/table"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/train/internal/checkpoint"
	"github.com/patience/patience/train/internal/job"
	"github.com/patience/patience/train/learn"
)

const (
	// rowsPerRun spaces the rows of metrics over the budget.
	rowsPerRun = 100
	// checkpointPeriod is the most time between checkpoints. Each validation has one too.
	checkpointPeriod = 30 * time.Second
	// maxIdleRounds bounds the rounds in a row that spend nothing of a step budget.
	maxIdleRounds = 1000
	// roundGrace is how long an interrupted run waits for the round in progress.
	roundGrace = 400 * time.Millisecond
)

// A trainer trains on one game. What it does next follows from its checkpoint and
// the share of the budget that is spent, so a resumed run repeats an unbroken one.
type trainer struct {
	*job.Job
	checkpoint.Checkpoint
	learner  learn.Learner
	validate func(ctx context.Context, modelFile []byte) (checkpoint.Totals, error)
	meter    *meter
	seconds  float64 // spent up to the end of the last round, before any resumption too

	// What the folder has besides the checkpoint.
	manifest trainrun.Manifest
	events   eventLog
	draw     func(w io.Writer, title string, t *trainrun.Metrics) error
	drawn    time.Time
}

func newTrainer(j *job.Job, m *meter) (*trainer, error) {
	learner, err := j.NewLearner()
	return &trainer{Job: j, learner: learner, validate: j.Validate, draw: drawCurve, meter: m}, err
}

// run trains from the folder's checkpoint, or from the start, to the end of the budget.
func (t *trainer) run(ctx context.Context) (err error) {
	defer func() {
		t.meter.Clear()
		err = cmp.Or(err, t.events.close())
	}()
	if err := t.restore(); err != nil {
		return err
	}
	if !t.finished() {
		text := fmt.Sprintf("training by %s on %s deals for %s, in %s", t.Algo, t.Source.Name(), t.Budget(), t.Dir)
		if from := t.Inherited.Init; from != nil {
			text += fmt.Sprintf(", from the weights of %s (%s)", from.Name, from.Game)
		}
		if t.Steps > 0 {
			text += fmt.Sprintf(", resumed at step %d", t.Steps)
		}
		t.meter.Note(text)
		t.meter.start(t.spent(), t.Steps)
		if err := t.train(ctx); err != nil {
			return err
		}
	}
	kept := cmp.Or(t.BestRow(t.Validation.By).Steps, t.Steps)
	t.meter.Note(fmt.Sprintf("%s steps in %.0f s; the model of step %d is %s",
		table.Short(float64(t.Steps)), t.seconds, kept, t.Path(trainrun.ModelFile)))
	return nil
}

// train spends the rest of the budget. If ctx ends first, it saves a checkpoint.
func (t *trainer) train(ctx context.Context) error {
	began, before := time.Now(), t.seconds
	saved, idle := began, 0
	for !t.finished() {
		switch {
		case ctx.Err() != nil:
			if err := t.save(true); err != nil {
				return err
			}
			return fmt.Errorf("%w after %d steps of %s", errInterrupted, t.Steps, t.Game.Name())

		case t.due(t.Validation.Count) || t.earlyDue():
			paused := time.Now()
			if err := t.validationRow(ctx, !t.due(t.Validation.Count)); err != nil {
				if ctx.Err() != nil {
					continue
				}
				return t.failure(err)
			}
			if err := t.save(t.finished()); err != nil {
				return err
			}
			saved = time.Now()
			t.manifest.ValidationSeconds = append(t.manifest.ValidationSeconds, saved.Sub(paused).Round(time.Millisecond).Seconds())

		case t.due(rowsPerRun):
			t.EndRow(t.seconds, checkpoint.Totals{}, false)

		case time.Since(saved) > checkpointPeriod:
			if err := t.save(false); err != nil {
				return err
			}
			saved = time.Now()

		default:
			round, err := t.round(ctx)
			if errors.Is(err, errInterrupted) {
				return fmt.Errorf("%w in a long round of %s, so its checkpoint is from step %d", err, t.Game.Name(), t.manifest.Steps)
			}
			if err == nil {
				t.Reach = t.Dealt.Reach()
				err = t.Add(round)
			}
			if idle++; round.Steps > 0 {
				idle = 0
			} else if err == nil && idle > maxIdleRounds {
				err = errors.New("no move can be played in these deals")
			}
			if err != nil {
				return t.failure(err)
			}
			t.seconds = before + float64(time.Since(began).Milliseconds())/1000
			t.meter.show(t.spent(), t.Steps, t.RecentWinRate())
		}
		if err := t.logEvents(); err != nil {
			return err
		}
	}
	return nil
}

var errInterrupted = errors.New("interrupted")

// round trains one round. A learner cannot be stopped or saved within one, so if ctx ends and
// the round does not soon after, it is left to finish unheeded.
func (t *trainer) round(ctx context.Context) (learn.Stats, error) {
	var stats learn.Stats
	done, progress := make(chan error, 1), t.spent()
	go func() {
		var err error
		stats, err = t.learner.Round(progress)
		done <- err
	}()
	stop := ctx.Done()
	for late := (<-chan time.Time)(nil); ; {
		select {
		case err := <-done:
			return stats, err
		case <-stop:
			stop, late = nil, time.After(roundGrace)
		case <-late:
			return learn.Stats{}, errInterrupted
		}
	}
}

func (t *trainer) spent() float64 { return t.Progress(t.Steps, t.seconds) }

func (t *trainer) spentAtLastRow() float64 {
	last := t.LastRow()
	return t.Progress(last.Steps, last.Seconds)
}

func (t *trainer) finished() bool { return t.spentAtLastRow() >= 1 }

// due reports whether one of n even marks on the budget was passed since the last row.
func (t *trainer) due(n int) bool {
	return t.Since.Rounds > 0 && math.Floor(t.spent()*float64(n)) > math.Floor(t.spentAtLastRow()*float64(n))
}

// earlyDue reports whether the mark of an early validation was reached since the last row.
func (t *trainer) earlyDue() bool {
	if t.Validation.Episodes == 0 || t.Validation.Early == 0 {
		return false
	}
	for halvings := 1; halvings < t.Validation.Early; halvings++ {
		if mark := math.Ldexp(1/float64(t.Validation.Count), -halvings); t.spentAtLastRow() < mark && mark <= t.spent() && t.Since.Rounds > 0 {
			return true
		}
	}
	return len(t.Rows) == 0 && t.Since.Rounds == 0
}

// validationRow validates the network. Unless that is early, it is kept if none before was better.
func (t *trainer) validationRow(ctx context.Context, early bool) error {
	file, err := t.snapshot()
	if err != nil {
		return err
	}
	var result checkpoint.Totals
	if t.Validation.Episodes > 0 {
		if result, err = t.validate(ctx, file); err != nil {
			return err
		}
		which := "validation"
		if t.Screened {
			which = "screened validation"
		}
		t.meter.Note(fmt.Sprintf("%s steps: won %.1f%% of %d %s deals, %.1f cards home",
			table.Short(float64(t.Steps)), 100*result.WinRate(), result.Episodes, which, result.MeanCards()))
	}
	if !early && result.Compare(t.BestRow(t.Validation.By).Validation, t.Validation.By) >= 0 {
		t.Best = file
	}
	t.EndRow(t.seconds, result, early)
	return nil
}

// snapshot returns the file of the network as it is now. It fails if a weight is NaN.
func (t *trainer) snapshot() ([]byte, error) {
	m := t.learner.Model()
	if m == nil {
		return nil, errors.New("the learner returned no model")
	}
	m.Game, m.RulesHash, m.Algo = t.Game.Name(), t.Game.Hash(), t.Algo
	m.Deals, m.Split, m.Seed, m.Steps = t.Source.Name(), string(t.Split), t.Seed, t.Steps
	m.Pool, m.TestDeals = t.Pool, t.UsesTests
	own, err := t.Record()
	if err != nil {
		return nil, err
	}
	m.Init, m.Seen, m.Teacher = t.Inherited.Init, seen.Join(t.Inherited.Seen, own), cmp.Or(m.Teacher, t.Inherited.Teacher)
	return m.Encode()
}

// failure words an error of the algorithm. Nothing is saved after one.
func (t *trainer) failure(err error) error {
	return fmt.Errorf("training on %s stopped after %d steps: %w; %s keeps the last good checkpoint, from step %d",
		t.Game.Name(), t.Steps, err, t.Dir, t.manifest.Steps)
}
