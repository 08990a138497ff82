package eval

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/env"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/build"
	"github.com/patience/patience/internal/dealid"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/limit"
	"github.com/patience/patience/internal/seen"
	"github.com/patience/patience/internal/simd"
	"github.com/patience/patience/internal/suggest"
)

// A schedule is a run's suites with their deals open, and the manifest that says so.
type schedule struct {
	manifest *runs.Manifest
	suites   []Suite
	sources  []deals.Source
	// trained holds, by suite and agent, the training deals of those whose models record them.
	trained map[[2]int]*seen.Set
}

func newSchedule(suites []Suite, opts Options) (*schedule, error) {
	p := &schedule{suites: suites, trained: map[[2]int]*seen.Set{}, manifest: &runs.Manifest{
		Version:    runs.Version,
		EnvVersion: env.Version,
		Build:      build.Version(),
		Kernels:    simd.Path(),
		MaxSteps:   cmp.Or(opts.MaxSteps, env.DefaultMaxSteps),
		Shard:      opts.Shard,
	}}
	for i, s := range suites {
		if s.Game == nil {
			return nil, errors.New("a suite has no game")
		}
		source, err := s.open()
		if err != nil {
			return nil, err
		}
		described, err := s.describe(source)
		if err != nil {
			return nil, err
		}
		p.sources, p.manifest.Suites = append(p.sources, source), append(p.manifest.Suites, described)
		for j, f := range s.Agents {
			if f.Model == nil || f.Model.Seen == "" {
				continue
			}
			if p.trained[[2]int{i, j}], err = seen.Open(s.Game, f.Model.Seen); err != nil {
				return nil, fmt.Errorf("agent %q: %w", f.Name, err)
			}
		}
	}
	return p, p.manifest.Check()
}

// A dealsKey is all by which a suite names its deals.
type dealsKey struct {
	game  *engine.Game
	spec  string
	split deals.Split
	seed  uint64
}

func (s *Suite) dealsKey() dealsKey { return dealsKey{s.Game, s.Deals, s.Split, s.Seed} }

// openAhead opens the deals that the suite names, which a user wrote or else are ours.
func (s *Suite) openAhead(written bool) (err error) {
	s.opened, err = userfile.OpenNamed(s.Deals, written, s.openSpec)
	s.openedAs = s.dealsKey()
	return err
}

func (s *Suite) openSpec(spec string) (deals.Source, error) {
	return deals.Open(s.Game, spec, cmp.Or(s.Split, deals.Test), s.Seed)
}

// open returns the suite's source.
func (s *Suite) open() (deals.Source, error) {
	switch {
	case s.Source == nil && s.openedAs == s.dealsKey():
		return s.opened, nil
	case s.Source == nil:
		return s.openSpec(s.Deals)
	case s.Deals != "" || s.Split != "" || s.Seed != 0:
		return nil, errors.New("a suite has either a Source, or Deals, Split and Seed")
	case s.Source.Name() == "":
		return nil, errors.New("the suite's source has no name")
	}
	// A source of the deals package is of one game throughout; its digest checks any other's deals.
	_, err := seen.Digest(s.Game, s.Source, 1)
	return s.Source, err
}

func (s *Suite) describe(source deals.Source) (runs.Suite, error) {
	origin := deals.OriginOf(source)
	d := runs.Suite{
		Rules: s.Game.Rules(), RulesHash: s.Game.Hash(), Deals: source.Name(),
		Kind: origin.Kind, Split: string(origin.Split), Seed: origin.Seed,
	}
	for _, f := range s.Agents {
		a := runs.Agent{Spec: f.Name, PlayVersion: cmp.Or(f.Version, 1), Seed: f.Seed, Thoughtful: f.Thoughtful, Options: f.Options, Mask: string(f.Mask), TestDeals: f.TestDeals}
		if f.Model != nil {
			a.Model = f.Model.Summary("")
		}
		d.Agents = append(d.Agents, a)
	}
	if o := s.Solver; o != nil {
		options := map[string]string{
			"nodes":  strconv.Itoa(cmp.Or(max(o.Nodes, 0), solver.DefaultNodes)),
			"memory": strconv.Itoa(cmp.Or(max(o.Memory, 0), solver.DefaultMemory)),
		}
		d.Agents = append(d.Agents, runs.Agent{Spec: SolverName, PlayVersion: solverVersion, Solver: true, Thoughtful: true, Options: options})
	}

	var specs []string
	most := 0
	for i := range d.Agents {
		a := &d.Agents[i]
		// JSON holds only valid text, and a stored name must read back the same.
		a.Name = strings.ToValidUTF8(cmp.Or(s.Labels[a.Spec], a.Spec), "\ufffd")
		var err error
		if a.Episodes, err = deals.Count(source, cmp.Or(s.EpisodesFor[a.Spec], s.Episodes), DefaultEpisodes); err != nil {
			return d, fmt.Errorf("%w of %s", err, s.Game.Name())
		}
		specs, most = append(specs, a.Spec), max(most, a.Episodes)
	}
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(s.EpisodesFor)), slices.Sorted(maps.Keys(s.Labels))) {
		if !slices.Contains(specs, name) {
			return d, suggest.Unknown("agent", name, specs)
		}
	}

	if s.Parent != "" && !slices.Contains(specs, s.Parent) {
		return d, suggest.Unknown("agent", s.Parent, specs)
	}

	if dealid.Fixes(origin.Kind) {
		return d, nil
	}
	if most > limit.Episodes {
		return d, fmt.Errorf("%d episodes were asked for, over the limit of %d", most, limit.Episodes)
	}
	var err error
	d.DealsHash, err = seen.Digest(s.Game, source, most)
	return d, err
}

// slotsAfter yields the run's slots but for the first n.
func (p *schedule) slotsAfter(n int) iter.Seq[runs.Slot] {
	return func(yield func(runs.Slot) bool) {
		skip := n
		for slot := range p.manifest.Slots() {
			if skip--; skip < 0 && !yield(slot) {
				return
			}
		}
	}
}

// deal returns the episode of a slot, before its first move.
func (p *schedule) deal(ctx context.Context, slot runs.Slot) (*runs.Episode, error) {
	source := p.sources[slot.Suite]
	start, err := source.Deal(slot.Deal)
	if err != nil {
		return nil, err
	}
	e := &runs.Episode{Slot: slot, ID: source.ID(slot.Deal), Start: start, Origin: deals.Selection(source, slot.Deal)}
	if set := p.trained[[2]int{slot.Suite, slot.Agent}]; set != nil {
		e.TrainedOn = set.Has(ctx, e.ID, &e.Start)
	}
	return e, nil
}

// fault says in whose episode, and on which deal, err arose.
func (p *schedule) fault(e *runs.Episode, err error) error {
	s := &p.manifest.Suites[e.Suite]
	return fmt.Errorf("agent %q on deal %s of %s: %w", s.Agents[e.Agent].Name, e.ID, s.Rules.Name, err)
}

// record returns an episode as a game file has it.
func (p *schedule) record(e *runs.Episode) *gamefile.Record {
	return &gamefile.Record{
		Game: p.suites[e.Suite].Game, ID: e.ID, Origin: string(e.Origin), Agent: p.manifest.Suites[e.Suite].Agents[e.Agent].Name,
		Start: e.Start, Moves: e.Moves, Cards: &e.Cards, Won: new(e.End == runs.Won),
	}
}
