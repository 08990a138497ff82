package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/patience/patience/eval/internal/notes"
	"github.com/patience/patience/eval/internal/screening"
	"github.com/patience/patience/eval/internal/stats"
	"github.com/patience/patience/internal/table"
)

// A group is one task or all of them, with each method's scores there.
type group struct {
	tasks  []trial
	scores []stats.Scores
}

// groupColumns are the columns that [group.cells] fills.
func groupColumns() []table.Column {
	return append(taskColumns(), table.Column{Title: "task", Heading: true})
}

func (g group) cells() []table.Cell { return append(g.task().cells(), table.Text(g.String())) }

func (g group) task() Task {
	if len(g.tasks) > 1 {
		return Task{"all", "all"}
	}
	return g.tasks[0].task()
}

func (g group) String() string {
	if len(g.tasks) > 1 {
		return fmt.Sprintf("all %d tasks", len(g.tasks))
	}
	return g.tasks[0].brief()
}

// share returns the share of shuffles that pass, if the group is one task on screened deals.
func (g group) share() *screening.Share {
	if len(g.tasks) > 1 {
		return nil
	}
	return g.tasks[0].shared.share()
}

// score returns how a method did, with what any of its seeds saw, and its most seeds on a task.
func (g group) score(m int, method Method) (f MethodScore, most int) {
	f = MethodScore{
		Task: g.task(), Side: Side{Name: method.name}, Seeds: len(g.tasks[0].seeds[m]),
		Mean: Estimate(g.scores[m].Mean.Rate()), IQM: Estimate(g.scores[m].IQM.Rate()),
	}
	builtIn := true
	for _, t := range g.tasks {
		f.Seeds, most = min(f.Seeds, len(t.seeds[m])), max(most, len(t.seeds[m]))
		f.Episodes += t.shared.played
		for _, p := range t.seeds[m] {
			f.Thoughtful, f.Bound, f.TestDeals = f.Thoughtful || p.Thoughtful, f.Bound || p.Bound, f.TestDeals || p.TestDeals
			builtIn = builtIn && p.suite != nil && notes.BuiltIn(&p.suite.Agents[p.agent]) != ""
		}
	}
	// A baseline is given as one, or is one built-in agent on every task.
	f.Fixed = method.baseline || builtIn && most == 1
	return f, most
}

func (c *Comparison) addScores(groups []group, methods []Method) {
	columns := append(groupColumns(), table.Column{Title: "method", Key: "method"}, table.Column{Key: "bound"},
		table.Column{Title: "seeds", Key: "seeds", Right: true}, table.Column{Title: "deals", Key: "episodes", Right: true})
	for _, title := range []string{"mean", "IQM"} {
		key := strings.ToLower(title)
		columns = append(columns, table.Column{Title: title, Key: key, Right: true},
			table.Column{Title: "95% interval", Right: true}, table.Column{Key: key + "_low"}, table.Column{Key: key + "_high"})
	}
	columns = slices.Concat(columns, []table.Column{{Key: "thoughtful", Flag: true}}, ifScreened(c, screening.Columns()), []table.Column{{Key: "fixed", Flag: true}, {Key: "test_deals", Flag: true}})
	t := c.newTable(methodsList, "Win rates of methods, over training seeds", columns...)
	c.notes().Add("IQM is the mean of the middle half of the seeds' win rates. The 95%% intervals allow for the " +
		"choice of both seeds and deals.")
	for _, g := range groups {
		for m, method := range methods {
			f, most := g.score(m, method)
			c.Methods = append(c.Methods, f)
			seeds := table.Int(f.Seeds)
			if f.Fixed {
				seeds.Text = "fixed"
				c.notes().Add("A fixed baseline has no training seeds, so its interval allows for the choice of deals alone.")
			} else if f.Seeds < fewSeeds {
				c.notes().Add("Warning: %s has fewer than %d training seeds, which say little of how far another might differ.", f.Name, fewSeeds)
			}
			if f.Seeds < most {
				c.notes().Add("%s has more seeds on some tasks than on others, and those weigh more in its overall IQM.", f.Name)
			}
			row := append(g.cells(), f.cell(), table.Cell{Value: f.Bound}, seeds, table.Int(f.Episodes))
			for _, e := range []Estimate{f.Mean, f.IQM} {
				row = append(row, table.Percent(e.Value), table.Interval(e.Low, e.High), table.Cell{Value: e.Low}, table.Cell{Value: e.High})
			}
			t.Rows = append(t.Rows, slices.Concat(row, []table.Cell{{Value: f.Thoughtful}},
				ifScreened(c, g.share().Cells(stats.Rate(f.Mean))), []table.Cell{{Value: f.Fixed}, {Value: f.TestDeals}}))
		}
	}
}

// addMethodPairs adds the differences, and a sentence for each in the last group. It follows [Comparison.addScores].
func (c *Comparison) addMethodPairs(groups []group, methods []Method) {
	type methodPair struct {
		MethodPair
		group int
		sides [2]MethodScore
	}
	var pairs []methodPair
	var ps []float64
	for i, g := range groups {
		sides := c.Methods[i*len(methods):]
		for a, x := range g.scores {
			for b := a + 1; b < len(methods); b++ {
				mean, p := x.Mean.Minus(g.scores[b].Mean)
				iqm, _ := x.IQM.Minus(g.scores[b].IQM)
				d := Difference{Task: g.task(), A: sides[a].Side, B: sides[b].Side, WinRate: Estimate(mean), P: p}
				pairs, ps = append(pairs, methodPair{MethodPair{d, Estimate(iqm)}, i, [2]MethodScore{sides[a], sides[b]}}), append(ps, p)
			}
		}
	}
	t := c.newTable(pairsList, "Differences between methods, in points of win rate", slices.Concat(groupColumns(),
		[]table.Column{{Title: "method", Key: "a"}, {Title: "against", Key: "b"}, {Key: "a_bound"}, {Key: "b_bound"}},
		differenceColumns("mean", "difference"), differenceColumns("IQM", "iqm_difference"),
		[]table.Column{{Key: "p"}, {Title: "p, Holm", Key: "p_holm", Right: true}, {Title: "verdict", Key: "verdict"}},
		markColumns(), ifScreened(c, gameDifferenceColumns()))...)
	if len(ps) == 0 {
		return
	}
	c.notes().Add("The verdict is by Welch's test of the means at 5%%, with the variance that the deals add, and with "+
		"Holm's correction over %s.", plural(len(ps), "pair"))
	for i, adjusted := range stats.Holm(ps) {
		f, g := pairs[i], groups[pairs[i].group]
		f.decide(adjusted)
		c.MethodPairs = append(c.MethodPairs, f.MethodPair)
		t.Rows = append(t.Rows, slices.Concat(g.cells(), []table.Cell{f.A.cell(), f.B.cell(), {Value: f.A.Bound}, {Value: f.B.Bound}},
			f.WinRate.cells(100), f.IQM.cells(100), []table.Cell{{Value: f.P}, pValue(adjusted), table.Text(string(f.Verdict))},
			f.marks(), ifScreened(c, gameDifferenceCells(g.share(), f.WinRate))))
		if f.group < len(groups)-1 {
			continue
		}
		var counts []int
		for _, score := range f.sides {
			if !score.Fixed {
				counts = append(counts, score.Seeds)
			}
		}
		evidence := f.WinRate.points() + overSeeds(counts) + ", " + pText(adjusted) + "."
		if len(counts) > 0 && slices.Min(counts) < fewSeeds {
			evidence += fmt.Sprintf(" With fewer than %d seeds, do not rely on this.", fewSeeds)
		}
		c.Sentences = append(c.Sentences, f.sentence(g.String(), evidence))
	}
}

// overSeeds words the numbers of training seeds of those sides of a pair that have any.
func overSeeds(counts []int) string {
	switch len(counts) {
	case 0:
		return ""
	case 1:
		return " over " + plural(counts[0], "training seed")
	}
	return fmt.Sprintf(" over %d and %d training seeds", counts[0], counts[1])
}
