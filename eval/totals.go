package eval

import (
	"fmt"
	"time"

	"github.com/patience/patience/eval/internal/notes"
	"github.com/patience/patience/eval/internal/screening"
	"github.com/patience/patience/eval/internal/stats"
	"github.com/patience/patience/eval/runs"
)

// totals sums a run's episodes as they come, in whole numbers, so that shards
// and resumed runs give the same figures to the last bit.
type totals struct {
	manifest *runs.Manifest
	sums     [][]sums         // by suite and agent
	census   []*notes.Counter // by suite
	parents  map[int]int      // by suite, the index of its [Suite.Parent]
	// ends holds, by agent, how the episodes on the present deal have ended.
	suite, deal int
	ends        map[int]runs.End
}

type sums struct {
	episodes, wins, unwinnable int
	// winnable counts the deals known to be so, and winnableWon the wins among them.
	winnable, winnableWon int
	cards, steps          int64
	elapsed               time.Duration
	gain                  stats.Paired // against the parent
}

func newTotals(m *runs.Manifest) *totals {
	t := &totals{manifest: m, ends: map[int]runs.End{}, parents: map[int]int{}}
	for i := range m.Suites {
		t.sums, t.census = append(t.sums, make([]sums, len(m.Suites[i].Agents))), append(t.census, notes.NewCounter(&m.Suites[i]))
	}
	return t
}

func (t *totals) add(e *runs.Episode) error {
	if e.Suite != t.suite || e.Deal != t.deal {
		t.endDeal()
		t.suite, t.deal = e.Suite, e.Deal
	}
	t.ends[e.Agent] = e.End
	if won, _, unwinnable := t.verdicts(); won && unwinnable {
		return fmt.Errorf("deal %s of %s was both won and proved unwinnable, which is a fault in the solver",
			e.ID, t.manifest.Suites[e.Suite].Rules.Name)
	}
	t.census[e.Suite].Add(e)
	s := &t.sums[e.Suite][e.Agent]
	s.episodes++
	s.cards += int64(e.Cards)
	s.steps += int64(len(e.Moves))
	s.elapsed += e.Elapsed
	switch e.End {
	case runs.Won:
		s.wins++
	case runs.Unwinnable:
		s.unwinnable++
	}
	t.pair(e, &s.gain)
	return nil
}

// pair counts an episode against the parent's on the same deal, if that came before it.
func (t *totals) pair(e *runs.Episode, gain *stats.Paired) {
	parent, has := t.parents[e.Suite]
	theirs, played := t.ends[parent]
	if has && played && e.Agent > parent && !t.census[e.Suite].Repeats() {
		gain.Add(e.End == runs.Won, theirs == runs.Won)
	}
}

// verdicts says of the present deal whether anyone won it, whether the solver
// tried it, and whether it proved it lost.
func (t *totals) verdicts() (won, tried, unwinnable bool) {
	for agent, end := range t.ends {
		won = won || end == runs.Won
		tried = tried || t.manifest.Suites[t.suite].Agents[agent].Solver
		unwinnable = unwinnable || end == runs.Unwinnable
	}
	return won, tried, unwinnable
}

func (t *totals) endDeal() {
	if won, tried, _ := t.verdicts(); won && tried {
		for agent, end := range t.ends {
			s := &t.sums[t.suite][agent]
			s.winnable++
			if end == runs.Won {
				s.winnableWon++
			}
		}
	}
	clear(t.ends)
}

func (t *totals) result() *Result {
	t.endDeal()
	r := &Result{Manifest: t.manifest}
	done := 0
	for i, suite := range t.manifest.Suites {
		for j, agent := range suite.Agents {
			s := t.sums[i][j]
			if s.episodes == 0 {
				continue
			}
			n := float64(s.episodes)
			row := Row{
				Game: suite.Rules.Name, Deals: suite.Deals, Agent: agent.Name, SuiteIndex: i, AgentIndex: j,
				Episodes: s.episodes, Wins: s.wins, WinRate: float64(s.wins) / n,
				MeanCards: float64(s.cards) / n, MeanSteps: float64(s.steps) / n,
				MsPerEpisode: float64(s.elapsed) / float64(time.Millisecond) / n,
				Thoughtful:   agent.Thoughtful, Solver: agent.Solver,
				Winnable: s.winnable, WinnableWon: s.winnableWon, Unwinnable: s.unwinnable, Census: t.census[i].Census(j),
				Gain: gainOf(s.gain),
			}
			rate := row.rate(s.wins)
			row.CILow, row.CIHigh = rate.Low, rate.High
			if share := screening.OfSuite(&suite); share != nil {
				game := share.Times(rate)
				row.PassShare, row.GameWinRate, row.GameCILow, row.GameCIHigh = share.Value, game.Value, game.Low, game.High
			}
			r.Rows, done = append(r.Rows, row), done+s.episodes
		}
	}
	r.Notes = r.notes(done)
	return r
}
