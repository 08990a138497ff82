package report

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/eval/internal/notes"
	"github.com/patience/patience/eval/internal/screening"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/chart"
)

// A section is the agents that played the same deals under the same rules,
// whichever runs they are from.
type section struct {
	setting
	Slug    string
	Game    *engine.Game
	Players []*player
	Notes   []string
	Figures []*figure
	Replays []replay

	entrants []*entrant
	share    *screening.Share // nil unless the deals are screened
	// first holds, by its hash, the index at which each deal first came, if deals may repeat.
	first map[string]int
}

// A setting is all that must be equal for two agents' results to be comparable.
type setting struct {
	Deals, Split         string
	Seed                 uint64
	MaxSteps             int
	rulesHash, dealsHash string
	envVersion           int
}

// A player is one agent's row in a section.
type player struct {
	eval.Row
	colour chart.Colour
	spec   *runs.Agent
	// ended counts the games by the cards that were home at the end.
	ended  [engine.MaxCards + 1]int
	gaveUp int
	// outcomes has its first game on each deal.
	outcomes []outcome
	// wins and losses are its first few, and opening its first games of any end.
	wins, losses, opening []*runs.Episode
}

type outcome struct {
	deal int32
	won  bool
}

// Disagreements are looked for in so many of a player's first games, and thrown ones in so many of
// its first losses, so that the moves of a long run are not all held or solved.
const (
	maxOpening = 500
	maxLosses  = MaxSamples
)

func (p *player) label() string { return notes.Name(p.Agent, p.Thoughtful).Text }

// name returns the game and the deals, with their split and seed unless those are the usual ones.
func (s *section) name() string {
	name := s.Game.Name() + ", " + s.Deals
	if s.Split != "" && (s.Split != string(deals.Test) || s.Seed != 0) {
		name += fmt.Sprintf(" (%s split, seed %d)", s.Split, s.Seed)
	}
	return name
}

// solver returns the solver's row, or nil.
func (s *section) solver() *player {
	if i := slices.IndexFunc(s.Players, func(p *player) bool { return p.Solver }); i >= 0 {
		return s.Players[i]
	}
	return nil
}

// seeded reports whether any entrant is a method with its seeds.
func (s *section) seeded() bool {
	return slices.ContainsFunc(s.entrants, func(e *entrant) bool { return e.seeded })
}

// passShare returns the share of shuffles that pass, or 0 if the deals are not screened.
func (s *section) passShare() float64 { return s.Players[0].PassShare }

func (p *page) addEvaluation(ctx context.Context, dir string, samples int) error {
	result, err := eval.Read(ctx, dir)
	if err != nil {
		return err
	}
	run, err := runs.Open(dir)
	if err != nil {
		return err
	}
	name := filepath.Base(dir)
	p.Runs = append(p.Runs, evaluation{name, p.slug("run", name), &run.Manifest})

	sections, players := map[int]*section{}, map[[2]int]*player{}
	for _, row := range result.Rows {
		s := sections[row.SuiteIndex]
		if s == nil {
			s = p.section(run, row.SuiteIndex)
			sections[row.SuiteIndex] = s
			s.Notes = append(s.Notes, slices.DeleteFunc(result.SuiteNotes(row.SuiteIndex), func(note string) bool { return slices.Contains(s.Notes, note) })...)
		}
		added := &player{Row: row, spec: &run.Suites[row.SuiteIndex].Agents[row.AgentIndex]}
		taken := func(other *player) bool { return other.Agent == added.Agent }
		if slices.ContainsFunc(s.Players, taken) {
			added.Agent = fmt.Sprintf("%s (%s)", row.Agent, name)
		}
		for n := 2; slices.ContainsFunc(s.Players, taken); n++ {
			added.Agent = fmt.Sprintf("%s (%s, %d)", row.Agent, name, n)
		}
		s.Players, players[[2]int{row.SuiteIndex, row.AgentIndex}] = append(s.Players, added), added
	}
	return run.Each(ctx, "episodes of "+dir+" sorted", func(e *runs.Episode) error {
		players[[2]int{e.Suite, e.Agent}].add(e, samples, sections[e.Suite].repeats(e))
		return nil
	})
}

// section returns the section that a suite belongs to, which it may begin.
func (p *page) section(run *runs.Run, suite int) *section {
	of := &run.Suites[suite]
	set := setting{of.Deals, of.Split, of.Seed, run.MaxSteps, of.RulesHash, of.DealsHash, run.EnvVersion}
	i := slices.IndexFunc(p.Sections, func(s *section) bool { return s.setting == set })
	if i < 0 {
		i = len(p.Sections)
		p.Sections = append(p.Sections, &section{
			setting: set, Slug: p.slug(of.Rules.Name, of.Deals), Game: run.Game(suite), share: screening.OfSuite(of), first: map[string]int{},
		})
	}
	return p.Sections[i]
}

// repeats reports whether an episode's deal has come before in its source.
func (s *section) repeats(e *runs.Episode) bool {
	if s.dealsHash == "" {
		return false
	}
	hash := e.Start.DealHash()
	if _, ok := s.first[hash]; !ok {
		s.first[hash] = e.Deal
	}
	return s.first[hash] != e.Deal
}

func (p *player) add(e *runs.Episode, samples int, repeat bool) {
	if p.ended[e.Cards]++; e.End == runs.GaveUp {
		p.gaveUp++
	}
	if !repeat {
		p.outcomes = append(p.outcomes, outcome{int32(e.Deal), e.End == runs.Won})
	}
	switch {
	case e.End == runs.Won && len(p.wins) < samples:
		p.wins = append(p.wins, e)
	case e.End != runs.Won && len(p.losses) < maxLosses && !p.Solver:
		p.losses = append(p.losses, e)
	}
	if len(p.opening) < maxOpening && !p.Solver {
		p.opening = append(p.opening, e)
	}
}
