package train

import (
	"fmt"
	"time"

	"github.com/patience/patience/internal/build"
	"github.com/patience/patience/internal/simd"
	"github.com/patience/patience/internal/trainrun"
)

func newManifest(j *job) trainrun.Manifest {
	m := trainrun.Manifest{
		Version: trainrun.Version,
		Game:    j.game.Name(), RulesHash: j.game.Hash(), Algo: j.Algo, Deals: j.deals.Name(), Seed: j.Seed, Workers: j.Workers,
		Budget: j.budget(), Build: build.Version(), Kernel: simd.Path(), Started: time.Now().UTC().Truncate(time.Second),
		ValidationPassShare: j.passShare(),
	}
	if j.Validation.Episodes > 0 {
		m.ValidationDeals = j.validationDeals.Name()
	}
	return m
}

// recordProgress notes in m how far the run has got.
func recordProgress(m *trainrun.Manifest, j *job, h *history, seconds float64) {
	last := h.lastRow()
	m.Steps, m.Seconds, m.Finished, m.Best = h.Steps, seconds, j.progress(last.Steps, last.Seconds) >= 1, nil
	m.RowSeconds, m.TestDeals = nil, j.usesTests
	for _, r := range h.Rows {
		m.RowSeconds = append(m.RowSeconds, r.Seconds)
	}
	if r := h.bestRow(j.Validation.By); r.Validation.Episodes > 0 {
		m.Best = &trainrun.Best{
			Steps: r.Steps, Episodes: r.Validation.Episodes, WinRate: r.Validation.winRate(), MeanCards: r.Validation.meanCards(),
		}
	}
}

// recordChanges notes in m what is new about a run that goes on from the given step, and
// returns those notes.
func recordChanges(m *trainrun.Manifest, j *job, steps int64) []string {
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
	return m.Changes[before:]
}
