package checkpoint

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/patience/patience/internal/seen"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/model"
	"github.com/patience/patience/train/learn"
)

// A History is what a run has counted and measured.
type History struct {
	// Identity lists the settings, rules and deals that the run began with.
	Identity []string `json:"identity"`
	Steps    int64    `json:"steps"`
	Episodes int64    `json:"episodes"`
	seen.Reach
	Names []string `json:"names"` // of the algorithm's metrics
	Rows  []Row    `json:"rows"`
	Since Span     `json:"since"` // the last row

	Inherited Inheritance `json:"inherited,omitzero"`
}

// A Row is one line of metrics.csv.
type Row struct {
	Steps      int64   `json:"steps"`
	Episodes   int64   `json:"episodes"`
	Training   Span    `json:"training"`
	Validation Totals  `json:"validation,omitzero"`
	Early      bool    `json:"early,omitempty"` // its validation chooses no model
	Whole      int     `json:"whole,omitempty"` // as in [seen.Reach]
	Seconds    float64 `json:"-"`
}

// A Span sums some rounds.
type Span struct {
	Totals
	Rounds  int       `json:"rounds"`
	Metrics []float64 `json:"metrics"`
}

// Totals sums the outcomes of some episodes.
type Totals struct {
	Episodes int `json:"episodes"`
	Wins     int `json:"wins"`
	Cards    int `json:"cards"`
}

// WinRate is NaN if there was no episode.
func (s Totals) WinRate() float64 { return float64(s.Wins) / float64(s.Episodes) }

// MeanCards is NaN if there was no episode.
func (s Totals) MeanCards() float64 { return float64(s.Cards) / float64(s.Episodes) }

// Compare orders totals on the same deals by one measure, then by the other.
func (s Totals) Compare(other Totals, by string) int {
	return ByMeasure(by, cmp.Compare(s.Wins, other.Wins), cmp.Compare(s.Cards, other.Cards))
}

// ByMeasure joins the orders by wins and by cards: the one that is asked for, then the other.
func ByMeasure(by string, wins, cards int) int {
	if by == ByCards {
		return cmp.Or(cards, wins)
	}
	return cmp.Or(wins, cards)
}

// Add counts a round, unless one of its metrics is not a number or has no column of its own.
func (h *History) Add(round learn.Stats) error {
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
	if h.LastRow().Training.Rounds == 0 && h.Since.Rounds == 0 {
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

// EndRow makes a row of the rounds since the last one. That of step 0 has none.
func (h *History) EndRow(seconds float64, validation Totals, early bool) {
	h.Rows = append(h.Rows, Row{h.Steps, h.Episodes, h.Since, validation, early, h.Whole, seconds})
	h.Since = Span{}
}

// LastRow returns a zero row if there is none yet.
func (h *History) LastRow() Row {
	if len(h.Rows) == 0 {
		return Row{}
	}
	return h.Rows[len(h.Rows)-1]
}

// BestRow returns the last of the rows with the best validation, or a zero row.
func (h *History) BestRow(by string) Row {
	var best Row
	for _, r := range h.Rows {
		if r.Validation.Episodes > 0 && !r.Early && r.Validation.Compare(best.Validation, by) >= 0 {
			best = r
		}
	}
	return best
}

// ModelRow returns the row at which the run's model was made.
func (h *History) ModelRow(by string) Row {
	if best := h.BestRow(by); best.Validation.Episodes > 0 {
		return best
	}
	return h.LastRow()
}

// RecentWinRate returns the training win rate of the last few hundred episodes or more.
func (h *History) RecentWinRate() float64 {
	const enough = 200
	recent := h.Since.Totals
	for i := len(h.Rows) - 1; i >= 0 && recent.Episodes < enough; i-- {
		recent.Episodes += h.Rows[i].Training.Episodes
		recent.Wins += h.Rows[i].Training.Wins
	}
	return recent.WinRate()
}

// check verifies what the methods assume, for a history that was read from a file.
func (h *History) check() error {
	unfit := func(s Span) bool { return s.Rounds < 0 || len(s.Metrics) != len(h.Names)*min(s.Rounds, 1) }
	if unfit(h.Since) || slices.ContainsFunc(h.Rows, func(r Row) bool { return unfit(r.Training) }) {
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

// Table returns the rows from the given one on.
func (h *History) Table(from int) *trainrun.Metrics {
	t := &trainrun.Metrics{Names: slices.Concat(commonColumns, h.Names)}
	for _, r := range h.Rows[from:] {
		values := []float64{
			float64(r.Steps), r.Seconds, float64(r.Episodes),
			r.Training.WinRate(), r.Training.MeanCards(), r.Validation.WinRate(), r.Validation.MeanCards(),
		}
		for _, sum := range r.Training.Metrics {
			values = append(values, sum/float64(r.Training.Rounds))
		}
		t.Rows = append(t.Rows, append(values, slices.Repeat([]float64{math.NaN()}, len(t.Names)-len(values))...))
	}
	return t
}

// An Inheritance is what a run's models have from the one that it started from. The checkpoint
// holds it, so that a run goes on when that model has moved, or a later release ships another.
type Inheritance struct {
	Init    *model.Info `json:"init,omitempty"`
	Seen    string      `json:"seen,omitempty"`
	Teacher string      `json:"teacher,omitempty"`
}

// The measures that can choose the best model. Each breaks the other's ties.
const (
	ByWins  = "wins"
	ByCards = "cards"
)
