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

	sections, counters, players := map[int]*section{}, map[int]*notes.Counter{}, map[[2]int]*player{}
	for _, row := range result.Rows {
		s := sections[row.SuiteIndex]
		if s == nil {
			s = p.section(run, row.SuiteIndex)
			sections[row.SuiteIndex], counters[row.SuiteIndex] = s, notes.NewCounter(&run.Suites[row.SuiteIndex])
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
		counters[e.Suite].Add(e)
		players[[2]int{e.Suite, e.Agent}].add(e, samples, counters[e.Suite].Repeats())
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
			setting: set, Slug: p.slug(of.Rules.Name, of.Deals), Game: run.Game(suite), share: screening.OfSuite(of),
		})
	}
	return p.Sections[i]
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
