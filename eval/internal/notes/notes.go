// Package notes words what a reader must know so as not to misread a win rate.
// Every table that shows one carries the same notes.
package notes

import (
	"fmt"
	"math/big"
	"path"
	"slices"
	"strings"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval/internal/screening"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/dealmix"
)

// Mark follows the name of an agent that saw the stock's order.
const Mark = " †"

// List is a list of notes, each of which stands once.
type List []string

// Add adds a note unless the list has it.
func (n *List) Add(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(*n, note) {
		*n = append(*n, note)
	}
}

// AddMark adds what [Mark] means. An agent may play worse for seeing the stock, so
// only the solver's row is called a bound.
func (n *List) AddMark(solver bool) {
	n.Add("† Saw the stock's order, so this is not a result of fair play.")
	if solver {
		n.Add("Only the solver's row gives a bound: no player can win a deal that it proves lost.")
	}
}

// AddScreened adds what is to be said of screened deals, unless share is nil.
func (n *List) AddScreened(share *screening.Share) {
	if share != nil {
		n.Add("%s", share.Note())
	}
}

// AddDeals adds what is to be said of a suite's deals.
func (n *List) AddDeals(s *runs.Suite) {
	n.AddScreened(screening.OfSuite(s))
	switch s.SourceKind() {
	case deals.KindCustom:
		n.Add("The deals of %s come from a program's own source, so a rate on them need not be the game's win rate.", s.Deals)
	case deals.KindWinnable:
		n.Add("The winnable deals are built backwards from a won game, so a rate on them is not the game's win rate.")
	case deals.KindMined:
		n.Add("The mined deals are shuffles that the solver won, so a rate on them is not the game's win rate.")
	case deals.KindShuffled, deals.KindPySol:
		if game, err := engine.NewGame(s.Rules); err != nil || game.BuiltIn() != "thirty-nine-steps" {
			return
		}
		n.Add("Shuffled thirty-nine-steps is near zero for any player: about 91%% of its shuffles are lost at the " +
			"deal, because a King can leave its pile only for a foundation. --deals screened leaves those out.")
	}
}

// AddModel adds what is to be said of the model, if any, that played a suite.
func (n *List) AddModel(agent string, m *runs.Model, s *runs.Suite) {
	if m == nil {
		return
	}
	if m.Teacher != "" {
		n.Add("On %s, the training of %s began with the games of %s.", s.Rules.Name, agent, m.Teacher)
	}
	if trainedOn(m, s) {
		n.Add("Warning: %s was trained on these deals of %s (%s), so its rate is no held-out result.", agent, s.Rules.Name, m.Deals)
	}
}

// trainedOn reports whether the model's training may have met the suite's deals.
func trainedOn(m *runs.Model, s *runs.Suite) bool {
	mix, _ := dealmix.Parse(m.Deals) // one source is no mix, and has no parts
	return overlaps(m.Deals, m, s) || slices.ContainsFunc(mix, func(p dealmix.Part) bool { return overlaps(p.Source, m, s) })
}

// overlaps reports whether one source, on the model's split and seed, may hold the suite's deals.
func overlaps(source string, m *runs.Model, s *runs.Suite) bool {
	if s.Split != "" {
		return source == s.Deals && m.Split == s.Split && m.Seed == s.Seed
	}
	if a, b, ok := pysolRange(source); ok {
		c, d, ok := pysolRange(s.Deals)
		return ok && a.Cmp(d) <= 0 && c.Cmp(b) <= 0
	}
	// A file is known by its last name, since the two commands may run in different folders.
	return path.Base(source) == path.Base(s.Deals)
}

func pysolRange(source string) (first, last *big.Int, ok bool) {
	numbers, ok := strings.CutPrefix(source, "pysol:")
	from, to, isRange := strings.Cut(numbers, "-")
	if !isRange {
		to = from
	}
	first, okFirst := new(big.Int).SetString(from, 10)
	last, okLast := new(big.Int).SetString(to, 10)
	return first, last, ok && okFirst && okLast
}
