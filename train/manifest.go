package train

import (
	"cmp"
	"fmt"
	"runtime"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/build"
	"github.com/patience/patience/internal/simd"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/train/internal/job"
)

func newManifest(j *job.Job) trainrun.Manifest {
	m := trainrun.Manifest{
		Version: trainrun.Version,
		Game:    j.Game.Name(), RulesHash: j.Game.Hash(), Algo: j.Algo, Deals: j.Source.Name(), Seed: j.Seed, Workers: j.Workers,
		Budget: j.Budget(), Build: build.Version(), Kernel: simd.Path(), Started: time.Now().UTC().Truncate(time.Second),
		Processor: fmt.Sprintf("%s (family %d, model %d)", cmp.Or(cpuid.CPU.BrandName, runtime.GOARCH), cpuid.CPU.Family, cpuid.CPU.Model),
	}
	if j.Validation.Episodes > 0 {
		m.ValidationDeals = j.ValidationDeals.Name()
	}
	if j.Screened {
		passed, shuffles := deals.ScreenSample(j.Game)
		m.ValidationPassShare = float64(passed) / float64(shuffles)
	}
	return m
}

// recordProgress notes in the manifest how far the run has got.
func (t *trainer) recordProgress() {
	m := &t.manifest
	m.Steps, m.Seconds, m.Finished, m.Best = t.Steps, t.seconds, t.finished(), nil
	m.RowSeconds, m.TestDeals = nil, t.UsesTests
	for _, r := range t.Rows {
		m.RowSeconds = append(m.RowSeconds, r.Seconds)
	}
	if r := t.BestRow(t.Validation.By); r.Validation.Episodes > 0 {
		m.Best = &trainrun.Best{
			Steps: r.Steps, Episodes: r.Validation.Episodes, WinRate: r.Validation.WinRate(), MeanCards: r.Validation.MeanCards(),
		}
	}
}

// restoreTimes takes from the manifest the times, which a checkpoint lacks.
func (t *trainer) restoreTimes() error {
	m := &t.manifest
	seconds, err := m.Times(t.Dir, len(t.Rows))
	if err != nil {
		return err
	}
	t.seconds = m.Seconds
	validations := 0
	for i := range t.Rows {
		t.Rows[i].Seconds = seconds[i]
		validations += min(t.Rows[i].Validation.Episodes, 1)
	}
	// The time of a validation that came just before a stop is in no row.
	m.ValidationSeconds = append(m.ValidationSeconds, make([]float64, validations)...)[:validations]
	return nil
}

// recordChanges notes in the manifest, and tells the user, what is new about a run that goes on.
func (t *trainer) recordChanges() {
	m, now := &t.manifest, newManifest(t.Job)
	if m.Finished && m.Budget == now.Budget {
		return
	}
	note := func(what string, value *string, now string) {
		if *value != now {
			change := fmt.Sprintf("at step %d the %s changed from %s to %s", t.Steps, what, *value, now)
			m.Changes, *value = append(m.Changes, change), now
			t.meter.Note(change + ", so the result may differ from an unbroken run's")
		}
	}
	note("budget", &m.Budget, now.Budget)
	note("build", &m.Build, now.Build)
	note("kernel", &m.Kernel, now.Kernel)
	if m.Processor != now.Processor {
		m.Processor = ""
	}
}
