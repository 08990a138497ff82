package planner

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/patience/patience/agents/beam"
	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deadlock"
	"github.com/patience/patience/internal/macro"
)

const (
	// maxBytes bounds the memory of a beam.
	maxBytes = 512 << 20
	// A turn needs no more search if the chance of a win is below hopeless or above sure, and no rollouts below slim.
	hopeless, slim, sure = 0.001, 0.02, 0.995
	// Most turns are soon decided, so one may take overdraw times an even share of the budget.
	overdraw = 4
	// A turn's search has turnSearch positions, or an eighth of an even share if that is more. More
	// seldom find a better line, so the rest are for rollouts, with perFinalist for each line.
	turnSearch, perFinalist = 500, 400
	// nodesPerCall is about how many of the solver's nodes cost as much as valuing a position.
	nodesPerCall = 4
)

// A Planner plans one game at a time, in one goroutine.
type Planner struct {
	// Context, once it ends, is as if the budget were spent.
	Context context.Context

	budget int
	solver bool

	// judge values the positions of the search, and sampler those of rollouts, and of the search that may finish one.
	judge, sampler value.Judge
	solved         int // the solver's work, as positions valued
	search, finish beam.Search
	rng            *rand.Rand
	moves, played  []engine.Move
	// lost is set if the last plan proved that no line wins.
	lost bool
}

// New returns a planner that may value budget positions in a game, and goes over that
// only by what play without search takes. With useSolver it gives some to the solver.
func New(net value.Evaluator, budget int, useSolver bool) *Planner {
	p := &Planner{
		Context: context.Background(), judge: value.Judge{Net: net}, sampler: value.Judge{Net: net}, budget: budget, solver: useSolver,
	}
	p.search.Judge, p.finish.Judge = &p.judge, &p.sampler
	p.judge.Shortlist, p.sampler.Shortlist = macro.Few, macro.Few
	return p
}

// Reset begins a game.
func (p *Planner) Reset(seed uint64) {
	p.rng, p.judge.Calls, p.sampler.Calls, p.solved = rand.New(rand.NewPCG(seed, 0)), 0, 0, 0
	p.judge.Err, p.sampler.Err = nil, nil
}

// Err returns the evaluator's failure, if it has had one in this game.
func (p *Planner) Err() error { return cmp.Or(p.judge.Err, p.sampler.Err) }

func (p *Planner) spent() int { return p.judge.Calls + p.sampler.Calls + p.solved }

// within reports whether the search may go on, up to limit positions.
func (p *Planner) within(limit int) bool {
	return p.spent() < limit && p.Context.Err() == nil && p.Err() == nil
}

// Plan returns moves from v that end the game or draw an unseen card, and their value.
// It looks for a win of at most maxMoves. The moves are valid until the next call.
func (p *Planner) Plan(v *engine.View, maxMoves int) ([]engine.Move, value.Value) {
	var expected value.Value
	p.lost = false
	if v.Hidden() > 0 {
		expected = p.planTurn(v)
	} else {
		expected = p.planGame(v, maxMoves)
	}
	return p.moves, expected
}

// begin starts a search from v. Unless it is for wins only, it runs until it has a line to play.
func (p *Planner) begin(v *engine.View, keep int, winsOnly bool) {
	root := p.judge.Reset(v)
	p.search.Keep, p.search.WinsOnly = keep, winsOnly
	for p.search.Begin(&root); !winsOnly && !p.search.Done() && (!p.search.Swept() || len(p.search.Ends()) == 0); {
		p.search.Expand()
	}
}

// widen carries the search on until it is done, or limit positions are spent.
func (p *Planner) widen(limit int) {
	for !p.search.Done() && p.within(limit) && p.search.Bytes() < maxBytes {
		p.search.Expand()
	}
}

// follow makes the line to an end the plan, and returns its value.
func (p *Planner) follow(e beam.End) value.Value {
	p.moves = p.judge.Line(p.moves[:0], e.Choices()...)
	return e.Value
}

// planTurn plans as far as the next unseen card.
func (p *Planner) planTurn(v *engine.View) value.Value {
	// Some of the budget is kept for the end, when all is known: most of it where a redeal
	// leaves most of the game to play.
	share := p.budget - p.budget/8
	if v.RedealsLeft() > 0 {
		share = p.budget / 16
	}
	start := p.spent()
	even := (share - start) / v.Hidden()
	allowed := (share - start) * overdraw / (v.Hidden() + overdraw - 1)
	p.begin(v, min(max(allowed/perFinalist, 1), maxFinalists), false)
	// An evaluator that only ranks positions gives them no chance at all.
	if win := p.search.Ends()[0].Value.Win; win > 0 && win < hopeless || win > sure {
		return p.follow(p.search.Ends()[0])
	}
	p.widen(start + min(even, max(turnSearch, even/8)))
	if win := p.search.Ends()[0].Value.Win; win > 0 && win < slim {
		allowed = 0
	}
	return p.follow(p.compare(v, p.search.Ends(), start+allowed))
}

// planGame plans to the end, with all cards known. A short search gets the most cards home
// that it can, which wins most games. The rest of the budget goes to the search for a win.
func (p *Planner) planGame(v *engine.View, maxMoves int) value.Value {
	p.begin(v, 1, false)
	p.widen(p.spent() + (p.budget-p.spent())/32)
	best := p.follow(p.search.Ends()[0])
	p.lost = best.Win < 1 && deadlock.Dead(v)
	if best.Win == 1 && len(p.moves) <= maxMoves || !p.within(p.budget) || p.lost {
		return best
	}
	var win []engine.Move
	if p.solver {
		// With nothing unseen, the only sample is the position itself.
		options := solver.Options{Nodes: nodesPerCall * (p.budget - p.spent()), FavourWins: true}
		r := solver.SolveWith(p.Context, v.Sample(p.rng), options, p.judge.Net)
		p.solved, win, p.judge.Err = p.solved+r.Nodes/nodesPerCall, r.Line, r.Err
		p.lost = r.Verdict == solver.Unwinnable
	} else {
		win = p.seekWin(v)
	}
	if len(win) == 0 || len(win) > maxMoves {
		return best
	}
	p.moves = win
	return value.Value{Win: 1, Cards: 1, Freed: 1}
}

// seekWin spends the rest of the budget on the search for a win, and returns its moves. If the
// shortlisted choices run out first, it tries all.
func (p *Planner) seekWin(v *engine.View) []engine.Move {
	defer func() { p.judge.Shortlist = macro.Few }()
	for _, p.judge.Shortlist = range [...]int{macro.Few, 0} {
		p.begin(v, 1, true)
		if p.widen(p.budget); p.search.Won() {
			return p.judge.Line(nil, p.search.Ends()[0].Choices()...)
		}
		if !p.search.Done() || !p.judge.Freezes() {
			break
		}
	}
	return nil
}
