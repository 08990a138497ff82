package train

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/patience/patience/internal/seen"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/train/learn"
)

// A history is what a run has counted and measured.
type history struct {
	// Identity lists the settings, rules and deals that the run began with.
	Identity []string `json:"identity"`
	Steps    int64    `json:"steps"`
	Episodes int64    `json:"episodes"`
	seen.Reach
	Names []string `json:"names"` // of the algorithm's metrics
	Rows  []row    `json:"rows"`
	Since span     `json:"since"` // the last row

	Inherited inheritance `json:"inherited,omitzero"`
}

// A row is one line of metrics.csv.
type row struct {
	Steps      int64   `json:"steps"`
	Episodes   int64   `json:"episodes"`
	Training   span    `json:"training"`
	Validation totals  `json:"validation,omitzero"`
	Early      bool    `json:"early,omitempty"` // its validation chooses no model
	Whole      int     `json:"whole,omitempty"` // as in [seen.Reach]
	Seconds    float64 `json:"-"`
}

// A span sums some rounds.
type span struct {
	totals
	Rounds  int       `json:"rounds"`
	Metrics []float64 `json:"metrics"`
}

// totals sums the outcomes of some episodes.
type totals struct {
	Episodes int `json:"episodes"`
	Wins     int `json:"wins"`
	Cards    int `json:"cards"`
}

// The means are NaN if there was no episode.
func (s totals) winRate() float64   { return float64(s.Wins) / float64(s.Episodes) }
func (s totals) meanCards() float64 { return float64(s.Cards) / float64(s.Episodes) }

// compare orders totals on the same deals by one measure, then by the other.
func (s totals) compare(other totals, by string) int {
	return byMeasure(by, cmp.Compare(s.Wins, other.Wins), cmp.Compare(s.Cards, other.Cards))
}

// byMeasure joins the orders by wins and by cards: the one that is asked for, then the other.
func byMeasure(by string, wins, cards int) int {
	if by == byCards {
		return cmp.Or(cards, wins)
	}
	return cmp.Or(wins, cards)
}

// add counts a round, unless one of its metrics is not a number or has no column of its own.
func (h *history) add(round learn.Stats) error {
	var names []string
	for _, m := range round.Metrics {
		if math.IsNaN(m.Value) || math.IsInf(m.Value, 0) {
			return fmt.Errorf("%s is %v", m.Name, m.Value)
		}
		if slices.Contains(commonColumns, m.Name) || slices.Contains(names, m.Name) {
			return fmt.Errorf("the name of the metric %q is taken", m.Name)
		}
		names = append(names, m.Name)
	}
	if h.lastRow().Training.Rounds == 0 && h.Since.Rounds == 0 {
		h.Names = names
	} else if !slices.Equal(h.Names, names) {
		return fmt.Errorf("the algorithm's metrics changed from %q to %q", h.Names, names)
	}
	if h.Since.Rounds == 0 {
		h.Since.Metrics = make([]float64, len(names))
	}
	h.Steps += round.Steps
	h.Episodes += int64(round.Episodes)
	h.Since.Rounds++
	h.Since.Episodes += round.Episodes
	h.Since.Wins += round.Wins
	h.Since.Cards += round.Cards
	for i, m := range round.Metrics {
		h.Since.Metrics[i] += m.Value
	}
	return nil
}

// endRow makes a row of the rounds since the last one. That of step 0 has none.
func (h *history) endRow(seconds float64, validation totals, early bool) {
	h.Rows = append(h.Rows, row{h.Steps, h.Episodes, h.Since, validation, early, h.Whole, seconds})
	h.Since = span{}
}

// lastRow returns a zero row if there is none yet.
func (h *history) lastRow() row {
	if len(h.Rows) == 0 {
		return row{}
	}
	return h.Rows[len(h.Rows)-1]
}

// bestRow returns the last of the rows with the best validation, or a zero row.
func (h *history) bestRow(by string) row {
	var best row
	for _, r := range h.Rows {
		if r.Validation.Episodes > 0 && !r.Early && r.Validation.compare(best.Validation, by) >= 0 {
			best = r
		}
	}
	return best
}

// modelRow returns the row at which the run's model was made.
func (h *history) modelRow(by string) row {
	if best := h.bestRow(by); best.Validation.Episodes > 0 {
		return best
	}
	return h.lastRow()
}

// recentWinRate returns the training win rate of the last few hundred episodes or more.
func (h *history) recentWinRate() float64 {
	const enough = 200
	recent := h.Since.totals
	for i := len(h.Rows) - 1; i >= 0 && recent.Episodes < enough; i-- {
		recent.Episodes += h.Rows[i].Training.Episodes
		recent.Wins += h.Rows[i].Training.Wins
	}
	return recent.winRate()
}

// check verifies what the methods assume, for a history that was read from a file.
func (h *history) check() error {
	unfit := func(s span) bool { return s.Rounds < 0 || len(s.Metrics) != len(h.Names)*min(s.Rounds, 1) }
	if unfit(h.Since) || slices.ContainsFunc(h.Rows, func(r row) bool { return unfit(r.Training) }) {
		return errors.New("its metrics do not match their names")
	}
	for i, r := range h.Rows {
		if r.Training.Rounds == 0 && (i > 0 || r.Steps != 0) {
			return fmt.Errorf("its row of step %d has no training", r.Steps)
		}
	}
	return nil
}

// commonColumns come before the algorithm's metrics.
var commonColumns = []string{
	trainrun.Steps, trainrun.Seconds, trainrun.Episodes,
	trainrun.TrainWinRate, trainrun.TrainCards, trainrun.ValidationWinRate, trainrun.ValidationCards,
}

// table returns the rows from the given one on.
func (h *history) table(from int) *trainrun.Metrics {
	t := &trainrun.Metrics{Names: slices.Concat(commonColumns, h.Names)}
	for _, r := range h.Rows[from:] {
		values := []float64{
			float64(r.Steps), r.Seconds, float64(r.Episodes),
			r.Training.winRate(), r.Training.meanCards(), r.Validation.winRate(), r.Validation.meanCards(),
		}
		for _, sum := range r.Training.Metrics {
			values = append(values, sum/float64(r.Training.Rounds))
		}
		t.Rows = append(t.Rows, append(values, slices.Repeat([]float64{math.NaN()}, len(t.Names)-len(values))...))
	}
	return t
}
