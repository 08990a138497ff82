package train

import (
	"cmp"
	"fmt"
	"runtime"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/patience/patience/internal/build"
	"github.com/patience/patience/internal/simd"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/train/internal/checkpoint"
	"github.com/patience/patience/train/internal/job"
)

func newManifest(j *job.Job) trainrun.Manifest {
	m := trainrun.Manifest{
		Version: trainrun.Version,
		Game:    j.Game.Name(), RulesHash: j.Game.Hash(), Algo: j.Algo, Deals: j.Source.Name(), Seed: j.Seed, Workers: j.Workers,
		Budget: j.Budget(), Build: build.Version(), Kernel: simd.Path(), Started: time.Now().UTC().Truncate(time.Second),
		ValidationPassShare: j.PassShare(),
		Processor:           fmt.Sprintf("%s (family %d, model %d)", cmp.Or(cpuid.CPU.BrandName, runtime.GOARCH), cpuid.CPU.Family, cpuid.CPU.Model),
	}
	if j.Validation.Episodes > 0 {
		m.ValidationDeals = j.ValidationDeals.Name()
	}
	return m
}

// recordProgress notes in m how far the run has got.
func recordProgress(m *trainrun.Manifest, j *job.Job, h *checkpoint.History, seconds float64) {
	last := h.LastRow()
	m.Steps, m.Seconds, m.Finished, m.Best = h.Steps, seconds, j.Progress(last.Steps, last.Seconds) >= 1, nil
	m.RowSeconds, m.TestDeals = nil, j.UsesTests
	for _, r := range h.Rows {
		m.RowSeconds = append(m.RowSeconds, r.Seconds)
	}
	if r := h.BestRow(j.Validation.By); r.Validation.Episodes > 0 {
		m.Best = &trainrun.Best{
			Steps: r.Steps, Episodes: r.Validation.Episodes, WinRate: r.Validation.WinRate(), MeanCards: r.Validation.MeanCards(),
		}
	}
}

// recordChanges notes in m what is new about a run that goes on from the given step, and
// returns those notes.
func recordChanges(m *trainrun.Manifest, j *job.Job, steps int64) []string {
	now, before := newManifest(j), len(m.Changes)
	if m.Finished && m.Budget == now.Budget {
		return nil
	}
	note := func(what string, value *string, now string) {
		if *value != now {
			m.Changes = append(m.Changes, fmt.Sprintf("at step %d the %s changed from %s to %s", steps, what, *value, now))
			*value = now
		}
	}
	note("budget", &m.Budget, now.Budget)
	note("build", &m.Build, now.Build)
	note("kernel", &m.Kernel, now.Kernel)
	if m.Processor != now.Processor {
		m.Processor = ""
	}
	return m.Changes[before:]
}
