package solver

import (
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deadlock"
	"github.com/patience/patience/internal/macro"
)

// An exactSearch exhausts the real game, but for positions that are proved lost
// by deadlock or in the tally game.
type exactSearch struct {
	relaxed *tallySearch
	seen    table
	line    []engine.Move // the win, once found
	// visits holds, for each call of solve under way, the positions that it has
	// reached by reversible moves.
	visits []visit
	moves  []engine.Move
}

type visit struct {
	parent int32
	move   engine.Move
}

// solve searches from v, which has not been seen. It goes breadth first through
// the positions that are reversibly connected to v, and depth first out of them.
func (s *exactSearch) solve(v *engine.View) Verdict {
	if v.Won() {
		return Winnable
	}
	if !s.seen.put(macro.FingerprintOf(v), true) {
		return Unknown
	}
	if deadlock.Dead(v) {
		return Unwinnable
	}
	t := s.relaxed.tree.At(v)
	if verdict := s.relaxed.solve(&t, false); verdict != Winnable {
		return verdict
	}

	first, start := len(s.visits), len(s.moves)
	s.visits = append(s.visits, visit{})
	defer func() { s.visits, s.moves = s.visits[:first], s.moves[:start] }()
	for i := first; i < len(s.visits); i++ {
		at := *v
		s.moves = s.path(s.moves[:start], i)
		for _, m := range s.moves[start:] {
			at.Do(m)
		}
		s.moves = movesOf(s.moves[:start], &at)
		for j, end := start, len(s.moves); j < end; j++ {
			if !s.relaxed.budget.spend(1) {
				return Unknown
			}
			m, next := s.moves[j], at
			next.Do(m)
			f := macro.FingerprintOf(&next)
			if _, seen := s.seen.get(f); seen {
				continue
			}
			if at.Reversible(m) {
				if !s.seen.put(f, true) {
					return Unknown
				}
				s.visits = append(s.visits, visit{int32(i), m})
			} else if verdict := s.solve(&next); verdict != Unwinnable {
				if verdict == Winnable {
					s.line = slices.Concat(s.path(nil, i), []engine.Move{m}, s.line)
				}
				return verdict
			}
		}
	}
	return Unwinnable
}

// path appends the moves that lead to a visit.
func (s *exactSearch) path(dst []engine.Move, i int) []engine.Move {
	if v := s.visits[i]; v.move != engine.NoMove {
		return append(s.path(dst, int(v.parent)), v.move)
	}
	return dst
}

// movesOf appends the legal moves of v, or only one that sends a safe card home.
func movesOf(dst []engine.Move, v *engine.View) []engine.Move {
	start, safe := len(dst), v.Safe(v.Remaining())
	dst = v.Moves(dst)
	for _, m := range dst[start:] {
		if m.To() == engine.Foundation && safe.Has(v.Moved(m)) {
			return append(dst[:start], m)
		}
	}
	return dst
}
