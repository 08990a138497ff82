package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/patience/patience/eval/internal/notes"
	"github.com/patience/patience/eval/internal/screening"
	"github.com/patience/patience/eval/internal/stats"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/chart"
	"github.com/patience/patience/internal/table"
	"github.com/patience/patience/internal/trainrun"
)

func figureColumn(title, key string) table.Column {
	return table.Column{Title: title, Key: key, Right: true}
}

// cells returns the game, deals, split and seed, which a saved table must carry with it.
func (s *section) cells() []table.Cell { return table.Values(s.Game.Name(), s.Deals, s.Split, s.Seed) }

// newSheet begins a table of the section, whose rows [section.addRow] adds.
func (s *section) newSheet(file, rows string, more ...table.Column) *sheet {
	columns := []table.Column{
		{Key: "game"}, {Key: "deals"}, {Key: "split"}, {Key: "seed"}, {Title: rows, Key: rows}, {Key: "thoughtful", Flag: true},
		figureColumn("win rate", "win_rate"), figureColumn("95% interval", ""), {Key: "ci_low"}, {Key: "ci_high"},
	}
	if s.share != nil {
		columns = append(columns, screening.Columns()...)
	}
	return &sheet{File: s.Slug + file, strong: "win rate", Table: table.Table{
		Title: fmt.Sprintf("%s: win rates within %d steps", s.name(), s.MaxSteps), Notes: s.Notes, Columns: append(columns, more...),
	}}
}

func (s *section) addRow(t *sheet, name string, thoughtful bool, c chart.Colour, rate stats.Rate, more ...table.Cell) {
	row := slices.Concat(s.cells(), []table.Cell{
		notes.Name(name, thoughtful), {Value: thoughtful}, table.Percent(rate.Value), table.Interval(rate.Low, rate.High),
	}, table.Values(rate.Low, rate.High))
	if s.share != nil {
		row = append(row, s.share.Cells(rate)...)
	}
	t.Rows, t.colours = append(t.Rows, append(row, more...)), append(t.colours, c)
}

// Agents returns the table with a row for each player.
func (s *section) Agents() *sheet {
	solved := slices.ContainsFunc(s.Players, func(p *player) bool { return p.Winnable > 0 })
	columns := []table.Column{
		figureColumn("episodes", "episodes"), figureColumn("gave up", "gave_up"), figureColumn("cards home", "mean_cards"),
		figureColumn("steps", "mean_steps"), figureColumn("ms a game", "ms_per_episode"),
	}
	if solved {
		columns = append(columns, figureColumn("of winnable", "winnable_share"))
	}
	t := s.newSheet("", "agent", columns...)
	for _, p := range s.Players {
		cells := make([]table.Cell, len(columns))
		cells[0], cells[4] = table.Int(p.Episodes), table.Milliseconds(p.MsPerEpisode)
		// The solver plays no card unless it wins, so its means would say nothing.
		if !p.Solver {
			cells[1], cells[2], cells[3] = table.Percent(float64(p.gaveUp)/float64(p.Episodes)), table.Float(p.MeanCards, 1), table.Float(p.MeanSteps, 0)
		}
		if p.Winnable > 0 {
			cells[5] = table.Percent(float64(p.WinnableWon) / float64(p.Winnable))
		}
		s.addRow(t, p.Agent, p.Thoughtful, p.colour, stats.Rate{Value: p.WinRate, Low: p.CILow, High: p.CIHigh}, cells...)
	}
	return t.trimmed()
}

// Methods returns the table with a row for each entrant, or nil if none is made of seeds.
func (s *section) Methods() *sheet {
	if !slices.ContainsFunc(s.entrants, func(e *entrant) bool { return e.seeded }) {
		return nil
	}
	t := s.newSheet("-methods", "method", figureColumn("number of seeds", "seeds"), figureColumn("range over seeds", ""), figureColumn("deals", "episodes"))
	t.Notes = append([]string{"A method's rate is the mean over its training seeds, and its interval allows for the choice of both seeds and deals."}, t.Notes...)
	for _, e := range s.entrants {
		var seeds table.Cell
		var rates []float64
		for _, p := range e.seeds {
			rates = append(rates, p.WinRate)
		}
		if e.seeded {
			seeds = table.Int(len(rates))
		}
		s.addRow(t, e.name, e.lead().Thoughtful, e.colour, e.rate, seeds, rangeCell(rates), table.Int(e.episodes))
	}
	return t.trimmed()
}

// rangeCell shows the least and the greatest of two or more rates.
func rangeCell(rates []float64) table.Cell {
	if len(rates) < 2 {
		return table.Cell{}
	}
	return table.Interval(slices.Min(rates), slices.Max(rates))
}

// An evaluation is a run as the page's last part describes it.
type evaluation struct {
	Name, slug string
	*runs.Manifest
}

// Agents returns the table of what each agent of the run was.
func (e evaluation) Agents() *sheet {
	t := &sheet{File: e.slug, Table: table.Table{Title: "The agents of run " + e.Name}}
	for _, title := range []string{"agent", "game", "rules hash", "deals", "version", "options", "model"} {
		t.Columns = append(t.Columns, table.Column{Title: title, Key: strings.ReplaceAll(title, " ", "_")})
	}
	for _, s := range e.Suites {
		for _, a := range s.Agents {
			var options []string
			for _, key := range slices.Sorted(maps.Keys(a.Options)) {
				options = append(options, key+"="+a.Options[key])
			}
			var model table.Cell
			if a.Model != nil {
				model = table.Cell{Text: fmt.Sprintf("%.16s", a.Model.Hash), Value: a.Model.Hash}
			}
			t.Rows = append(t.Rows, []table.Cell{
				table.Text(a.Name), table.Text(s.Rules.Name), table.Text(s.RulesHash), table.Text(s.Deals),
				table.Int(a.PlayVersion), table.Text(strings.Join(options, " ")), model,
			})
		}
	}
	return t.trimmed()
}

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
