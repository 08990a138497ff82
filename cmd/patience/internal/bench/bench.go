package bench

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/build"
	"github.com/patience/patience/internal/simd"
	"github.com/patience/patience/internal/suggest"
	"github.com/patience/patience/internal/table"
)

// A Benchmark is one kind of work.
type Benchmark struct {
	name, unit string
	parallel   bool
	// prepare does all that is not to be timed.
	prepare func(ctx context.Context, game *engine.Game, workers int) (work, error)
}

// work works for about the given time.
type work func(time.Duration) (sample, error)

// A sample is how fast some work went.
type sample struct {
	perSecond float64
	// allocations is for each unit of work, or -1 if they were not counted.
	allocations float64
}

var all = []Benchmark{
	{"moves", "positions", false, prepareMoves},
	{"step", "steps", false, prepareStep(stepKind{mask: env.MaskLegal})},
	{"step-useful", "steps", false, prepareStep(stepKind{mask: env.MaskUseful})},
	{"step-cards", "steps", false, prepareStep(stepKind{mask: env.MaskLegal, cards: true})},
	{"step-dense", "steps", false, prepareStep(stepKind{mask: env.MaskLegal, dense: true})},
	{"step-sparse", "steps", false, prepareStep(stepKind{mask: env.MaskLegal, sparse: true})},
	{"step-macro", "steps", false, prepareStep(stepKind{actions: env.ActionsMacro, cards: true})},
	{"vector", "steps", true, prepareVector},
	{"value", "positions", false, prepareValue},
	{"choices", "positions", false, prepareChoices},
	{"tree-cards", "children", true, prepareTree(env.ObservationCards)},
	{"tree-features", "children", true, prepareTree(env.ObservationFeatures)},
	{"policy", "positions", false, preparePolicy},
	{"search", "steps", true, prepareTraining("search")},
	{"td", "steps", true, prepareTraining("td")},
	{"ppo", "steps", true, prepareTraining("ppo")},
	{"eval", "episodes", true, prepareEvaluation},
	{"solver", "nodes", false, prepareSolver},
}

// Names returns the names of the benchmarks.
func Names() []string {
	var names []string
	for _, b := range all {
		names = append(names, b.name)
	}
	return names
}

// Find returns the named benchmarks, or all if none is named.
func Find(names []string) ([]Benchmark, error) {
	if len(names) == 0 {
		return all, nil
	}
	var found []Benchmark
	for _, name := range names {
		i := slices.Index(Names(), strings.ToLower(name))
		if i < 0 {
			return nil, suggest.Unknown("benchmark", name, Names())
		}
		found = append(found, all[i])
	}
	return found, nil
}

// Options say how to measure.
type Options struct {
	Games []*engine.Game
	// Each figure is the median of Repeats samples, each of which takes about Time.
	Time    time.Duration
	Repeats int
	// Workers is the number of cores that parallel work is measured on, beside one.
	Workers  int
	Progress func(done, total int)
}

// Run measures the benchmarks. Nothing else in the process may run meanwhile.
func Run(ctx context.Context, benchmarks []Benchmark, o Options) (*table.Table, error) {
	t := &table.Table{
		Title: fmt.Sprintf("Work done in a second (median of %d × %v)", o.Repeats, o.Time),
		Notes: []string{fmt.Sprintf("Build %s, %s kernels.", build.Version(), simd.Path())},
		Columns: []table.Column{
			{Title: "benchmark", Key: "benchmark"},
			{Title: "game", Key: "game"},
			{Title: "unit", Key: "unit"},
			{Title: "one core", Key: "per_second", Right: true},
			{Title: "allocations", Key: "allocations", Right: true},
			{Title: fmt.Sprintf("%d workers", o.Workers), Key: "per_second_parallel", Right: true},
			{Title: "ratio", Key: "ratio", Right: true},
		},
	}
	for _, b := range benchmarks {
		for _, game := range o.Games {
			o.Progress(len(t.Rows), len(benchmarks)*len(o.Games))
			medians, err := b.measure(ctx, game, o)
			if err != nil {
				return nil, fmt.Errorf("benchmark %s on %s: %w", b.name, game.Name(), err)
			}
			var allocations, parallel, ratio table.Cell
			one := medians[0]
			if one.allocations >= 0 {
				allocations = table.Float(one.allocations, 3)
			}
			if len(medians) > 1 {
				parallel, ratio = table.Float(medians[1].perSecond, 0), table.Float(medians[1].perSecond/one.perSecond, 2)
			}
			t.Rows = append(t.Rows, []table.Cell{
				table.Text(b.name), table.Text(game.Name()), table.Text(b.unit),
				table.Float(one.perSecond, 0), allocations, parallel, ratio,
			})
		}
	}
	return t, nil
}

// measure returns the median sample on one core and, for parallel work, on all.
// The two take turns, so that a drift in the machine's speed affects both.
func (b Benchmark) measure(ctx context.Context, game *engine.Game, o Options) ([]sample, error) {
	cores := []int{1}
	if b.parallel && o.Workers > 1 {
		cores = append(cores, o.Workers)
	}
	// On one core the garbage collector must not have another to itself.
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	samples := make([][]sample, len(cores))
	for range o.Repeats {
		for i, n := range cores {
			runtime.GOMAXPROCS(n)
			run, err := b.prepare(ctx, game, n)
			if err != nil {
				return nil, err
			}
			s, err := run(o.Time)
			if err = cmp.Or(context.Cause(ctx), err); err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], s)
		}
	}
	var medians []sample
	for _, list := range samples {
		slices.SortFunc(list, func(a, b sample) int { return cmp.Compare(a.perSecond, b.perSecond) })
		medians = append(medians, list[(len(list)-1)/2])
	}
	return medians, nil
}

// repeat returns the work of calling batch, which says how many units it did, again
// and again. The first call only warms the caches.
func repeat(ctx context.Context, batch func() (int, error)) work {
	return func(d time.Duration) (sample, error) {
		if _, err := batch(); err != nil {
			return sample{}, err
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		began, units := time.Now(), 0
		for first := true; first || time.Since(began) < d && ctx.Err() == nil; first = false {
			n, err := batch()
			if err != nil {
				return sample{}, err
			}
			units += n
		}
		seconds := time.Since(began).Seconds()
		runtime.ReadMemStats(&after)
		return sample{float64(units) / seconds, float64(after.Mallocs-before.Mallocs) / float64(max(units, 1))}, nil
	}
}
