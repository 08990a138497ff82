package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval/internal/notes"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/chart"
	"github.com/patience/patience/internal/table"
)

// An overview opens the page: every section's win rates in one table, and what each agent is.
type overview struct {
	Sheet  *sheet
	Agents []definition
}

type definition struct {
	Name, Text string
	Colour     chart.Colour
}

func newOverview(sections []*section) *overview {
	data := &table.Table{Columns: table.Keys(
		"game", "deals", "split", "seed", "agent", "thoughtful", "seeds", "episodes", "win_rate", "ci_low", "ci_high", "best")}
	o := &overview{Sheet: &sheet{File: "overview", data: data}}
	t := &o.Sheet.Table
	t.Title, t.Columns = "Win rates", []table.Column{{Title: "game and deals"}}
	var labels []string
	for _, s := range sections {
		for _, e := range s.entrants {
			if d := (definition{e.label(), describe(e), e.colour}); !slices.ContainsFunc(o.Agents, func(other definition) bool { return other.Name == d.Name }) {
				o.Agents = append(o.Agents, d)
			}
			if !e.lead().Solver && !slices.Contains(labels, e.label()) {
				labels, t.Columns = append(labels, e.label()), append(t.Columns, table.Column{Title: e.label(), Right: true})
			}
			data.Rows = append(data.Rows, append(s.cells(), table.Values(
				e.name, e.lead().Thoughtful, len(e.seeds), e.episodes, e.rate.Value, e.rate.Low, e.rate.High, e.best)...))
		}
	}
	bounded := slices.ContainsFunc(sections, func(s *section) bool { return s.solver() != nil })
	if bounded {
		t.Columns = append(t.Columns, table.Column{Title: "can be won", Right: true})
	}
	t.Columns = append(t.Columns, table.Column{Title: "deals", Right: true})
	for _, s := range sections {
		t.Rows, o.Sheet.links = append(t.Rows, s.overviewRow(labels, bounded)), append(o.Sheet.links, s.Slug)
	}
	t.Notes = overviewNotes(sections, bounded)
	return o
}

func (s *section) overviewRow(labels []string, bounded bool) []table.Cell {
	most := slices.MaxFunc(s.entrants, func(a, b *entrant) int { return cmp.Compare(a.episodes, b.episodes) }).episodes
	ofFewer := func(text string, episodes int) string {
		if episodes < most {
			return fmt.Sprint(text, ofMark, episodes)
		}
		return text
	}
	row := make([]table.Cell, 1+len(labels))
	row[0].Text = s.name()
	for _, e := range s.entrants {
		if i := slices.Index(labels, e.label()); i >= 0 {
			if row[1+i].Text = ofFewer(table.Percent(e.rate.Value).Text, e.episodes); e.best {
				row[1+i].Text = bestMark + row[1+i].Text
			}
		}
	}
	if bounded {
		row = append(row, table.Cell{})
	}
	if p := s.solver(); p != nil {
		least, most := float64(p.Winnable)/float64(p.Episodes), float64(p.Episodes-p.Unwinnable)/float64(p.Episodes)
		row[len(row)-1].Text = ofFewer(table.Between(least, most), p.Episodes)
	}
	return append(row, table.Int(most))
}

func overviewNotes(sections []*section, bounded bool) notes.List {
	list := notes.List{"★ marks the best fair agent of a row, where a paired test separates it from each of the others (at 5%, with " +
		"Holm's correction over the row's pairs). A row without one has no clear best."}
	for _, s := range sections {
		if s.seeded() {
			list.Add("A method's rate is the mean over its training seeds, and its test allows for them.")
		}
		if kind := deals.KindOf(s.Deals); kind == deals.KindScreened || kind == deals.KindWinnable || kind == deals.KindMined {
			list.Add("Screened, winnable and mined deals are not plain shuffles, so a rate on them is not the game's win rate. Their sections say more.")
		}
		if slices.ContainsFunc(s.Notes, notes.IsWarning) {
			list.Add("Warning: read the notes on %s before you use its figures.", s.name())
		}
		for _, p := range s.Players {
			if p.Thoughtful {
				list.AddMark(false)
			}
		}
	}
	if bounded {
		list.Add("Can be won: the solver's bounds with every card known, which count the deals that it left undecided as lost and as won.")
	}
	list.Add("A rate \"of\" a number is on only the first so many deals. Figures on different deals differ by luck as well, so a " +
		"rate on fewer deals, or on more, can pass a bound. On the same deals, no agent can.")
	return list
}

// builtIn says what each built-in agent is. docs/agents.md has more.
var builtIn = map[string]string{
	"random":    "plays a move at random.",
	"greedy":    "plays the first useful move in a fixed order of kinds of move. No search, no learning.",
	"rollout":   "plays each useful move out by greedy, on samples of the unseen cards. Search, no learning.",
	"heuristic": "plays the macro move after which a rule-based score is highest. No search.",
	"ppo":       "plays the likeliest move of the shipped policy network, trained by PPO. No search.",
	"value":     "plays the macro move that the shipped value network rates highest. No search.",
	"planner":   "searches ahead with the shipped value network and, once every card is known, with the solver.",
	"solver":    "sees every card, and looks for a win or a proof of loss. It gives a bound, and is no player.",
}

// describe returns the rest of a sentence that begins with the entrant's name.
func describe(e *entrant) string {
	a := e.lead().spec
	text := cmp.Or(builtIn[notes.BuiltIn(a)], describeOther(a))
	if notes.BuiltIn(a) == "planner" && a.Options["solver"] == "false" {
		text = "searches ahead with the shipped value network alone."
	}
	if e.seeded {
		text += fmt.Sprintf(" Seeds: %d.", len(e.seeds))
	} else if a.Name != a.Spec && notes.BuiltIn(a) != "" {
		text += " It is " + a.Spec + "."
	}
	return text
}

func describeOther(a *runs.Agent) string {
	m := a.Model
	switch {
	case a.Options["weights_hash"] != "":
		return builtIn["heuristic"] + " Its weights are its own."
	case m == nil:
		return "is not built in, and says nothing of how it plays."
	}
	how := "plays a model"
	switch {
	case a.Options["budget"] != "":
		how = "searches ahead with a value network"
	case m.Algo == "ppo":
		how = "plays, with no search, the likeliest move of a policy network"
	case m.Algo == "td" || m.Algo == "search":
		how = "plays, with no search, the macro move rated highest by a value network"
	}
	return fmt.Sprintf("%s that %s trained on %s deals.", how, m.Algo, m.Deals)
}
