package report

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/eval"
	"github.com/patience/patience/eval/internal/notes"
	"github.com/patience/patience/eval/internal/stored"
	"github.com/patience/patience/eval/runs"
)

// An evaluation is a run as the page's last part describes it.
type evaluation struct {
	Name string
	*runs.Manifest
}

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
	Colour colour
	spec   *runs.Agent
	// ended counts the games by the cards that were home at the end.
	ended [engine.MaxCards + 1]int
	// wins and losses are its first few, and opening its first games of any end.
	wins, losses, opening []*runs.Episode
}

// maxOpening bounds the deals in which disagreements are looked for, so that
// memory does not grow with a run's length.
const maxOpening = 500

// Label returns the name, marked if the agent saw the stock's order.
func (p *player) Label() string {
	if p.Thoughtful {
		return p.Agent + notes.Mark
	}
	return p.Agent
}

// OfWinnable returns the share that it won of the deals known to be winnable.
func (p *player) OfWinnable() float64 { return float64(p.WinnableWon) / float64(p.Winnable) }

// Solved reports whether a solver has shown any of the deals to be winnable.
func (s *section) Solved() bool {
	return slices.ContainsFunc(s.Players, func(p *player) bool { return p.Winnable > 0 })
}

// PassShare returns the share of shuffles that pass, or 0 if the deals are not screened.
func (s *section) PassShare() float64 { return s.Players[0].PassShare }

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
	p.Runs = append(p.Runs, evaluation{name, &run.Manifest})

	players := map[[2]int]*player{}
	for _, row := range result.Rows {
		s := p.section(run, row.SuiteIndex)
		for _, note := range result.SuiteNotes(row.SuiteIndex) {
			if !slices.Contains(s.Notes, note) {
				s.Notes = append(s.Notes, note)
			}
		}
		added := &player{Row: row, spec: &run.Suites[row.SuiteIndex].Agents[row.AgentIndex]}
		taken := func(other *player) bool { return other.Agent == added.Agent }
		if slices.ContainsFunc(s.Players, taken) {
			added.Agent = fmt.Sprintf("%s (%s)", row.Agent, name)
		}
		for n := 2; slices.ContainsFunc(s.Players, taken); n++ {
			added.Agent = fmt.Sprintf("%s (%s, %d)", row.Agent, name, n)
		}
		added.Colour = p.colours.of(added.Agent)
		s.Players, players[[2]int{row.SuiteIndex, row.AgentIndex}] = append(s.Players, added), added
	}
	return stored.Each(ctx, run, "episodes of "+dir+" sorted", func(e *runs.Episode) error {
		if player := players[[2]int{e.Suite, e.Agent}]; player != nil {
			player.add(e, samples)
		}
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
		p.Sections = append(p.Sections, &section{setting: set, Slug: p.slug(of.Rules.Name, of.Deals), Game: run.Game(suite)})
	}
	return p.Sections[i]
}

func (p *player) add(e *runs.Episode, samples int) {
	p.ended[e.Cards]++
	switch {
	case e.End == runs.Won && len(p.wins) < samples:
		p.wins = append(p.wins, e)
	case e.End != runs.Won && len(p.losses) < samples && !p.Solver:
		p.losses = append(p.losses, e)
	}
	if len(p.opening) < maxOpening && !p.Solver {
		p.opening = append(p.opening, e)
	}
}
