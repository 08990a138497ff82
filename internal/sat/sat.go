// Package sat decides whether some events can be put in an order that satisfies some clauses.
//
// It is a solver that learns from conflicts, with two additions. There is a variable for each pair of
// events, which says that one comes before the other, and the solver itself keeps those transitive: as
// clauses that would be millions. And it counts true literals itself. Its work is counted too, and its
// answers and its work are the same on every machine. The pure Go library gini has none of the three: it can be limited only by time.
package sat

import "slices"

// A Lit is a variable or its negation.
type Lit int32

// The constants, which may stand wherever a literal does.
const (
	True  Lit = 0
	False Lit = 1
)

// Not returns the negation.
func (l Lit) Not() Lit { return l ^ 1 }

func (l Lit) variable() int32 { return int32(l >> 1) }

// An Answer is the outcome of [Solver.Solve].
type Answer int

// The answers.
const (
	Undecided Answer = iota
	Satisfied
	Refuted
)

// A Solver holds clauses, and what it has learned from them. It is for one goroutine.
type Solver struct {
	// Work counts the variables and clauses made, the literals followed and the clauses read.
	Work      int
	conflicts int

	order
	clauses
	queue

	counts []count
	uses   [][]use // by literal

	holds    []int8 // by literal: 1 if it is true, -1 if it is false
	vars     []variable
	trail    []Lit // the true literals, oldest first
	followed int   // those of the trail whose consequences are on it too
	levels   []int // where on the trail each decision is
	assumed  Lit   // the first decision
	refuted  bool  // whatever is assumed

	analysis
	restarts
}

type variable struct {
	level  int32
	place  int32 // on the trail
	seen   int32 // if a count set it, how much of the trail that had seen
	reason reason
}

// New returns a solver with no clauses and one event, and room for so many variables before it must grow.
func New(room int) *Solver {
	s := &Solver{holds: make([]int8, 0, 2*room), vars: make([]variable, 0, room), uses: make([][]use, 0, 2*room)}
	s.arena, s.watches, s.pairs = []Lit{0}, make([][]watch, 0, 2*room), make([][2]Event, 0, 2*room)
	s.set(s.NewLit(), decided)
	s.NewEvent()
	return s
}

// NewLit returns a new variable, to which every solution gives a value.
func (s *Solver) NewLit() Lit {
	l := s.newVariable()
	s.want(l.variable())
	return l
}

func (s *Solver) newVariable() Lit {
	s.holds, s.vars, s.watches = append(s.holds, 0, 0), append(s.vars, variable{}), append(s.watches, nil, nil)
	s.marks, s.uses = append(s.marks, 0), append(s.uses, nil, nil)
	s.pairs = append(s.pairs, [2]Event{}, [2]Event{})
	s.Work += 2
	s.enlist()
	return Lit(len(s.holds) - 2)
}

// Bytes returns about how much memory the solver holds.
func (s *Solver) Bytes() int { return 200*cap(s.vars) + 8*cap(s.arena) }

// Holds reports whether l is true: in the solution, if the last call found one, or else in all.
func (s *Solver) Holds(l Lit) bool { return s.holds[l] > 0 }

// Add requires one of the literals to be true.
func (s *Solver) Add(lits ...Lit) {
	s.backtrack(0)
	s.Work++
	clause := s.learned[:0]
	for _, l := range lits {
		if s.holds[l] > 0 || slices.Contains(clause, l.Not()) {
			return
		}
		if s.holds[l] == 0 && !slices.Contains(clause, l) {
			clause = append(clause, l)
		}
	}
	switch s.learned = clause; len(clause) {
	case 0:
		s.refuted = true
	case 1:
		s.set(clause[0], decided)
		s.refuted = s.refuted || !s.propagate()
	default:
		s.store(clause, 0)
		for _, l := range clause {
			s.want(l.variable())
		}
	}
}

// Solve looks for a solution in which the assumed literal is true, until it has done so much more work.
// A later call goes on from there.
func (s *Solver) Solve(work int, assumed Lit) Answer {
	if assumed != s.assumed {
		s.backtrack(0)
	}
	s.assumed = assumed
	for end := s.Work + work; !s.refuted; {
		if !s.propagate() {
			if s.refuted = len(s.levels) == 0; !s.refuted {
				s.learn()
			}
			continue
		}
		if s.Work >= end {
			return Undecided
		}
		s.tidy()
		next := assumed
		if len(s.levels) > 0 {
			if next = s.choose(); next == False {
				return Satisfied
			}
		} else if s.holds[assumed] < 0 {
			break
		}
		if s.levels = append(s.levels, len(s.trail)); s.holds[next] == 0 {
			s.set(next, decided)
		}
	}
	return Refuted
}

func (s *Solver) set(l Lit, why reason) {
	s.holds[l], s.holds[l.Not()] = 1, -1
	s.vars[l.variable()] = variable{level: int32(len(s.levels)), place: int32(len(s.trail)), reason: why}
	s.trail = append(s.trail, l)
}

// backtrack leaves so many decisions.
func (s *Solver) backtrack(level int) {
	if level >= len(s.levels) {
		return
	}
	start := s.levels[level]
	for _, l := range s.trail[start:max(start, s.followed)] {
		for _, u := range s.uses[l.Not()] {
			s.counts[u.count].slack += u.weight
		}
	}
	for _, l := range s.trail[start:] {
		s.holds[l], s.holds[l.Not()] = 0, 0
		s.unorder(l)
		s.release(l)
	}
	s.trail, s.levels, s.followed = s.trail[:start], s.levels[:level], start
}
