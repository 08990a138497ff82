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
	t.Title, t.Columns = "Win rates, over their 95% intervals", []table.Column{{Title: "game and deals"}}
	var labels []string
	solved := false
	// merit sums an agent's rates as shares of their rows' best.
	merit := map[string]float64{}
	for _, s := range sections {
		best := slices.MaxFunc(s.entrants, func(a, b *entrant) int { return cmp.Compare(a.rate.Value, b.rate.Value) }).rate.Value
		for _, e := range s.entrants {
			if d := (definition{e.label(), describe(e), e.colour}); !slices.ContainsFunc(o.Agents, func(other definition) bool { return other.Name == d.Name }) {
				o.Agents = append(o.Agents, d)
			}
			if e.lead().Solver {
				solved = true
			} else if !slices.Contains(labels, e.label()) {
				labels = append(labels, e.label())
			}
			merit[e.label()] += e.rate.Value / cmp.Or(best, 1)
			data.Rows = append(data.Rows, append(s.cells(), table.Values(
				e.name, e.lead().Thoughtful, len(e.seeds), e.episodes, e.rate.Value, e.rate.Low, e.rate.High, e.best)...))
		}
	}
	// The strongest come first, since a phone shows only a few columns.
	slices.SortStableFunc(labels, func(a, b string) int { return cmp.Compare(merit[b], merit[a]) })
	if solved {
		labels = append(labels, bounds)
	}
	for _, title := range append(slices.Clip(labels), "deals") {
		t.Columns = append(t.Columns, table.Column{Title: title, Right: true})
	}
	for _, s := range sections {
		o.addRow(s, labels)
	}
	return o
}

// bounds is the title of the solver's column.
const bounds = "can be won"

// addRow adds a section's rates under the labels, and the notes that they need.
func (o *overview) addRow(s *section, labels []string) {
	t, caveats := o.Sheet, (*notes.List)(&o.Sheet.Notes)
	most := slices.MaxFunc(s.entrants, func(a, b *entrant) int { return cmp.Compare(a.episodes, b.episodes) }).episodes
	row, small := make([]table.Cell, len(t.Columns)), make([]table.Cell, len(t.Columns))
	row[0].Text, row[len(row)-1] = s.name(), table.Int(most)
	for _, e := range s.entrants {
		i, p := 1+slices.Index(labels, e.label()), e.lead()
		text, interval := table.Percent(e.rate.Value).Text, table.Interval(e.rate.Low, e.rate.High).Text
		switch {
		case p.Solver:
			caveats.Add("Can be won: the solver's bounds with every card known, which count the deals that it left undecided as lost and as won.")
			least, most := notes.Rate(p.Winnable, p.Episodes, p.Census), notes.Rate(p.Episodes-p.Unwinnable, p.Episodes, p.Census)
			i, text, interval = len(labels), table.Between(least.Value, most.Value), table.Interval(least.Low, most.High).Text
		case p.Thoughtful:
			caveats.AddMark(false)
		case e.best:
			caveats.Add("★ marks the best fair agent of a row, where a paired test separates it from each of the others (at 5%%, with " +
				"Holm's correction over the row's pairs). A row without one has no clear best.")
			text = bestMark + text
		}
		if e.episodes < most {
			caveats.Add("A rate \"of\" a number is on only the first so many deals. Figures on different deals differ by luck as well, so a " +
				"rate on fewer deals, or on more, can pass a bound. On the same deals, no agent can.")
			interval += fmt.Sprint(" of ", e.episodes)
		}
		if e.seeded {
			caveats.Add("A method's rate is the mean over its training seeds, and its interval and test allow for them.")
		}
		row[i].Text, small[i].Text = text, interval
	}
	if kind := deals.KindOf(s.Deals); kind == deals.KindScreened || kind == deals.KindWinnable || kind == deals.KindMined {
		caveats.Add("A rate on %s deals is not the game's win rate, since they are not plain shuffles.", kind)
	}
	for _, note := range s.Notes {
		if notes.IsWarning(note) {
			caveats.Add("%s", note)
		}
	}
	t.Rows, t.small, t.links = append(t.Rows, row), append(t.small, small), append(t.links, s.Slug)
}

// builtIn says what each built-in agent is. docs/agents.md has more.
var builtIn = map[string]string{
	"random":    "plays a move at random.",
	"greedy":    "plays the first useful move in a fixed order of kinds of move. No search, no learning.",
	"rollout":   "plays each useful move out by greedy, on samples of the unseen cards. Search, no learning.",
	"heuristic": "plays the macro move after which a rule-based score is highest. No search.",
	"ppo":       "plays the likeliest move of the shipped policy network, trained by PPO. No search.",
	"value":     "plays the macro move that the shipped value network rates highest. The algorithm \"search\" trained it; in play it does no search.",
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
