package solver

import (
	"github.com/patience/patience/agents/beam"
	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/schedule"
)

// Each search's share of the nodes. A position that the beam values takes ten times as long as another node.
const (
	beamShare     = 3
	scheduleShare = 40
	tallyShare    = 1
	exactShare    = 6
)

// headStart is the least number of nodes in the beam's first turn with [Options.FavourWins].
const headStart = 30_000

// workPerNode is how much of the work on schedules takes as long as a node.
const workPerNode = 40

// leastForSchedules is the memory below which no schedules are sought.
const leastForSchedules = 64 << 20

// turns holds the searches of one position, which take turns.
type turns struct {
	Options
	budget *budget

	wins      beam.Search
	schedules *schedule.Search // nil until its first turn
	tallies   tallySearch
	exact     exactSearch
	// What the budget has counted of the beam's valuations and of the work on schedules.
	valued, worked int
}

// decide gives each search a turn, and lengthens the turns until the budget ends. Of the memory, the
// beam has half, and the tree, the schedules and the exhaustive searches' two tables an eighth each.
func decide(judge *value.Judge, v *engine.View, b *budget, options Options) Result {
	root := judge.Reset(v)
	judge.Shortlist = 1 // the other searches have the other ways to freeze cards
	if judge.Won(&root) {
		return Result{Verdict: Winnable, Method: "beam"}
	}
	relaxed := judge.Relaxed()
	t := &turns{
		Options: options, budget: b,
		wins:    beam.Search{Judge: judge, WinsOnly: true, Spread: options.FavourWins},
		tallies: tallySearch{tree: relaxed, budget: b, known: table{limit: options.Memory / 8}, keepWin: relaxed.Complete()},
	}
	t.exact = exactSearch{relaxed: &t.tallies, seen: table{limit: options.Memory / 8}}
	t.wins.Begin(&root)
	for unit := 500; b.left() > 0; unit += min(unit/2, 1<<23) {
		for _, turn := range [...]func(unit int) Result{t.seekWin, t.seekSchedule, t.exhaust} {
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
	end := t.valued + beamShare*unit
	if t.FavourWins {
		end = max(end, headStart)
	}
	for b.allow(b.left()); b.spend(judge.Calls + judge.Extra - t.valued); wins.Expand() {
		if t.valued = judge.Calls + judge.Extra; wins.Won() {
			return Result{Verdict: Winnable, Method: "beam", Line: judge.Line(nil, wins.Ends()[0].Choices()...)}
		}
		if wins.Done() || wins.Bytes() > t.Memory/2 || wins.Swept() && t.valued >= end {
			break
		}
	}
	return Result{Verdict: Unknown}
}

// seekSchedule is the turn of the search for an order of events.
func (t *turns) seekSchedule(unit int) Result {
	b, tree := t.budget, &t.wins.Judge.Tree
	if t.schedules == nil {
		if !schedule.Fits(tree.Root()) || t.Memory < leastForSchedules || b.left() == 0 {
			return Result{Verdict: Unknown}
		}
		t.schedules = schedule.New(tree)
	}
	s, end := t.schedules, b.spent+scheduleShare*unit
	for b.allow(b.left()); b.spent < min(end, b.stop) && s.Bytes() <= t.Memory/8; {
		win, lost := s.Next(workPerNode * min(b.left(), 5000)) // no more at once, so as to heed the context
		b.spend(s.Work/workPerNode - t.worked)
		if t.worked = s.Work / workPerNode; lost {
			return Result{Verdict: Unwinnable, Method: "schedule"}
		} else if win != nil {
			return Result{Verdict: Winnable, Method: "schedule", Line: tree.Line(nil, win...)}
		}
	}
	return Result{Verdict: Unknown}
}

// exhaust is the turn of the tally search and, where its win proves nothing, of the exact one.
func (t *turns) exhaust(unit int) Result {
	t.budget.allow(tallyShare * unit)
	switch verdict := t.tallies.solveRoot(); {
	case verdict != Winnable:
		return Result{Verdict: verdict, Method: "tally"}
	case t.tallies.keepWin:
		return Result{Verdict: Winnable, Method: "tally", Line: t.tallies.line()}
	}
	t.budget.allow(exactShare * unit)
	verdict := t.exact.solve(t.tallies.tree.Root())
	return Result{Verdict: verdict, Method: "exact", Line: t.exact.line}
}
