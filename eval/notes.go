package eval

import (
	"fmt"
	"math/big"
	"path"
	"slices"
	"strings"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/table"
)

const pysolPrefix = "pysol:"

// notes returns the notes of a run of which so many episodes are done.
func (r *Result) notes(done int) []string {
	var notes []string
	add := func(format string, args ...any) {
		if note := fmt.Sprintf(format, args...); !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	m := r.Manifest
	if done < m.Len() {
		add("Unfinished: these are the first %d of %d episodes.", done, m.Len())
	}
	if m.Shard.Count > 1 {
		add("This is only shard %v of the deals.", m.Shard)
	}
	for _, row := range r.Rows {
		if row.Bound {
			add("† Saw the hidden cards: a bound on fair play, not a result of it.")
		}
	}
	for _, row := range r.Rows {
		s := &m.Suites[row.SuiteIndex]
		switch {
		case strings.HasPrefix(s.Deals, "winnable:"):
			add("The winnable deals are built backwards from a won game, so a rate on them is not the game's win rate.")
		case s.Deals == "mined":
			add("The mined deals are shuffles that the solver won, so a rate on them is not the game's win rate.")
		case s.Deals == "shuffled" && isBuiltIn(s, "thirty-nine-steps"):
			add("Shuffled thirty-nine-steps is near zero for any player: at least 91%% of its shuffles are lost at the " +
				"deal, because a King can leave its pile only for a foundation.")
		}
	}
	for _, row := range r.Rows {
		s := &m.Suites[row.SuiteIndex]
		model := s.Agents[row.AgentIndex].Model
		if model != nil && model.Teacher != "" {
			add("The training of %s began with the games of %s.", row.Agent, model.Teacher)
		}
		if model != nil && trainedOn(model, s) {
			add("Warning: %s was trained on these deals of %s (%s), so its rate is no held-out result.", row.Agent, row.Game, model.Deals)
		}
	}
	for _, row := range r.Rows {
		if b := row.bounds(); row.Solver {
			add("%s, %s: the solver decided %s (%d winnable, %d unwinnable, %d unknown). With the agents' wins, %s "+
				"of these deals can be won (95%% interval %s).", row.Game, row.Deals, table.Percent(b.decided).Text,
				row.Wins, row.Unwinnable, b.unknown, table.Interval(b.lower, b.upper).Text, table.Interval(b.lowerCI, b.upperCI).Text)
		}
	}
	if slices.ContainsFunc(r.Rows, func(row Row) bool { return row.Solver }) {
		add("Of winnable: the share won of the deals that the solver tried and that it or any agent won.")
	}
	return notes
}

func isBuiltIn(s *runs.Suite, name string) bool {
	game, err := engine.Load(name)
	return err == nil && game.Hash() == s.RulesHash
}

// trainedOn reports whether the model's training may have met the suite's deals.
func trainedOn(m *runs.Model, s *runs.Suite) bool {
	if s.Split != "" {
		return m.Deals == s.Deals && m.Split == s.Split && m.Seed == s.Seed
	}
	if a, b, ok := pysolRange(m.Deals); ok {
		c, d, ok := pysolRange(s.Deals)
		return ok && a.Cmp(d) <= 0 && c.Cmp(b) <= 0
	}
	// A file is known by its last name, since the two commands may run in different folders.
	return path.Base(m.Deals) == path.Base(s.Deals)
}

func pysolRange(source string) (first, last *big.Int, ok bool) {
	numbers, ok := strings.CutPrefix(source, pysolPrefix)
	from, to, isRange := strings.Cut(numbers, "-")
	if !isRange {
		to = from
	}
	first, okFirst := new(big.Int).SetString(from, 10)
	last, okLast := new(big.Int).SetString(to, 10)
	return first, last, ok && okFirst && okLast
}
