package solver

import (
	"github.com/patience/patience/agents/beam"
	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/macro"
)

// shares divides the nodes among the searches.
type shares struct {
	value   int // for the positions that the beam values, which take ten times as long as others
	beam    int // for those, and its questions to a window
	queens  int // for the ladder that ends at the Queens
	windows int // for the other ladders
	tally   int
	exact   int
}

var (
	toDecide = shares{value: 3, beam: 8, queens: 7, windows: 4, tally: 1, exact: 6}
	// The windows still earn a share: they prune the beam, and end a hopeless search early.
	toWin = shares{value: 4, beam: 12, queens: 3, windows: 1, tally: 1, exact: 6}
)

// turns holds the searches of one position, which take turns.
type turns struct {
	budget *budget
	shares shares
	memory int

	wins    beam.Search
	charged int // the beam's valuations that the budget has counted
	tallies tallySearch
	queens  *ladder   // nil if the rules have no windows
	others  []*ladder // in the order of their next turns, less those that are won
}

// decide gives each search a turn, and lengthens the turns until the budget ends.
// Of the memory, the beam has half, the exhaustive searches' two tables an eighth each,
// and the tree the rest.
func decide(judge *value.Judge, v *engine.View, b *budget, options Options) Result {
	root := judge.Reset(v)
	judge.Shortlist = 1 // the tally search has the other ways to freeze cards
	if judge.Won(&root) {
		return Result{Verdict: Winnable, Method: "beam"}
	}
	relaxed := judge.Relaxed()
	t := &turns{
		budget: b, shares: toDecide, memory: options.Memory,
		wins:    beam.Search{Judge: judge, WinsOnly: true, Spread: options.FavourWins},
		tallies: tallySearch{tree: relaxed, budget: b, known: &table{limit: options.Memory / 8}, keepWin: relaxed.Complete()},
	}
	if options.FavourWins {
		t.shares = toWin
	}
	if all := ladders(&t.tallies); len(all) > 0 {
		t.queens, t.others = all[0], all[1:]
	}
	t.wins.Begin(&root)
	for unit := 500; b.left() > 0; unit += min(unit/2, 1<<23) {
		for _, turn := range [...]func(unit int) Result{t.seekWin, t.climb, t.exhaust} {
			if r := turn(unit); r.Verdict != Unknown {
				return r
			}
		}
	}
	return Result{Verdict: Unknown}
}

// seekWin is the beam's turn. The first lasts at least until the network's own line ends.
func (t *turns) seekWin(unit int) Result {
	b, wins, judge := t.budget, &t.wins, t.wins.Judge
	if b.allow(t.shares.beam * unit); !wins.Swept() {
		b.allow(b.left())
	}
	for end := judge.Calls + t.shares.value*unit; b.spend(judge.Calls - t.charged); wins.Expand() {
		if t.charged = judge.Calls; wins.Won() {
			return Result{Verdict: Winnable, Method: "beam", Line: judge.Line(nil, wins.Ends()[0].Choices()...)}
		}
		if wins.Done() || wins.Bytes() > t.memory/2 || wins.Swept() && judge.Calls >= end {
			break
		}
	}
	return Result{Verdict: Unknown}
}

// climb is the windows' turn.
func (t *turns) climb(unit int) Result {
	if t.queens == nil {
		return Result{Verdict: Unknown}
	}
	b, lost := t.budget, Result{Verdict: Unwinnable, Method: "window"}
	if b.allow(t.shares.queens * unit); t.queens.climb() == Unwinnable {
		return lost
	}
	if t.queens.won > 0 && t.wins.Lost == nil {
		// To ask a wider window about every position costs more than it saves.
		window := t.queens.rungs[0]
		t.tallies.easier = window
		t.wins.Lost = func(p *macro.Position) bool { return window.solveFor(p) == Unwinnable }
	}
	for range t.others {
		l := t.others[0]
		t.others = t.others[1:]
		b.allow(t.shares.windows * unit / (1 + len(t.others)))
		switch l.climb() {
		case Unwinnable:
			return lost
		case Unknown:
			t.others = append(t.others, l)
		case Winnable:
		}
	}
	return Result{Verdict: Unknown}
}

// exhaust is the turn of the tally search and, where its win proves nothing, of the exact one.
func (t *turns) exhaust(unit int) Result {
	t.budget.allow(t.shares.tally * unit)
	switch verdict := t.tallies.solveRoot(); {
	case verdict != Winnable:
		return Result{Verdict: verdict, Method: "tally"}
	case t.tallies.keepWin:
		return Result{Verdict: Winnable, Method: "tally", Line: t.tallies.line()}
	}
	t.budget.allow(t.shares.exact * unit)
	exact := exactSearch{relaxed: &t.tallies, seen: table{limit: t.memory / 8}}
	verdict := exact.solve(t.tallies.tree.Root())
	return Result{Verdict: verdict, Method: "exact", Line: exact.line}
}
