package report

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/patience/patience/eval/internal/notes"
	"github.com/patience/patience/internal/table"
	"github.com/patience/patience/internal/trainrun"
)

// algorithms says what each built-in algorithm is.
var algorithms = map[string]string{
	"td":     "trains a value network by TD(λ), from its own games. A step is a move.",
	"search": "trains a value network from its own searches and the solver's verdicts, and trained the one that the agents value and planner ship with. A step is a position learned from.",
	"ppo":    "trains a policy network by proximal policy optimization. A step is an action.",
}

// Algorithms returns what the section's built-in algorithms are.
func (t *training) Algorithms() (all []definition) {
	for _, m := range t.Methods {
		if text := algorithms[m.algo]; text != "" && !slices.ContainsFunc(all, func(d definition) bool { return d.Name == m.algo }) {
			all = append(all, definition{m.algo, text, m.colour})
		}
	}
	return all
}

// Sheet returns the table of the means over each method's runs.
func (t *training) Sheet() *sheet {
	s := &sheet{File: t.Slug, strong: "last validation", Table: table.Table{
		Title: fmt.Sprintf("Learning %s, measured on %s deals", t.Game, t.Deals), Notes: t.notes(),
		Columns: []table.Column{
			{Key: "game"}, {Key: "deals"}, {Title: "method", Key: "method"}, figureColumn("last validation", "validation_win_rate"),
			figureColumn("range over seeds", ""), figureColumn("number of seeds", "seeds"), {Key: "unfinished"},
			figureColumn("steps", "steps"), figureColumn("seconds", "seconds"),
		},
	}}
	for _, m := range t.Methods {
		var steps, seconds float64
		var rate, time table.Cell
		seeds, unfinished, last := table.Int(len(m.Runs)), 0, m.lastRates()
		for _, run := range m.Runs {
			_, times := run.metrics.Series(trainrun.Steps, trainrun.Seconds)
			steps, seconds = steps+float64(run.Steps)/float64(len(m.Runs)), seconds+slices.Max(append(times, 0))/float64(len(m.Runs))
			(*notes.List)(&s.Notes).AddTestDeals(m.Name, run.TestDeals)
			if !run.Finished {
				unfinished++
			}
		}
		if unfinished > 0 {
			seeds.Text += fmt.Sprintf(" (%d unfinished)", unfinished)
		}
		if last != nil {
			rate = table.Percent(stat.Mean(last, nil))
		}
		if t.timed() {
			time = table.Cell{Text: table.Short(seconds), Value: seconds}
		}
		s.colours, s.Rows = append(s.colours, m.colour), append(s.Rows, append(table.Values(t.Game, t.Deals), table.Text(m.Name), rate, rangeCell(last),
			seeds, table.Cell{Value: unfinished}, table.Cell{Text: table.Short(steps), Value: steps}, time))
	}
	return s.trimmed()
}

func (t *training) notes() (list notes.List) {
	list.Add("Validation deals choose the model, so these rates are not test results. They are of play with no search.")
	if t.passShare > 0 {
		list.Add("The validation deals are screened, so a rate on them is not the game's win rate. That is the rate times the %s of shuffles that pass.",
			table.Percent(t.passShare).Text)
	}
	switch first := t.Methods[0].Runs[0]; {
	case !t.timed():
		list.Add("Seconds are left out, since these runs are not known to have had one kind of processor and as many workers.")
	case first.Processor != "":
		list.Add("Seconds leave out validation. Workers: %d. Processor: %s.", first.Workers, first.Processor)
	}
	return list
}
