// Package solver decides whether a position can be won when every card is known.
// It sees the stock's order, so its results bound what a fair player can do.
//
// A beam search looks for a win, in turn with two exhaustive searches that look
// for a proof of loss: one of an easier game in which reversibly connected
// positions are one, and one of the real game. docs/solver.md argues each rule.
package solver

import (
	"context"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/deadlock"
)

// A Verdict says whether a position can be won.
type Verdict string

// The verdicts.
const (
	Winnable   Verdict = "winnable"   // a line that wins was found
	Unwinnable Verdict = "unwinnable" // proved lost
	Unknown    Verdict = "unknown"    // the budget ran out
)

// The defaults of [Options].
const (
	DefaultNodes  = 1_000_000
	DefaultMemory = 1 << 30
)

// Options limit a search. A field that is not positive takes its default.
type Options struct {
	// Nodes is the number of positions that may be examined.
	Nodes int
	// Memory is the number of bytes that the search may hold.
	Memory int
}

// A Result is what the solver found out.
type Result struct {
	Verdict Verdict
	// Line wins the position if the verdict is [Winnable].
	Line []engine.Move
	// Method names what decided: "beam", "deadlock", "tally" or "exact".
	Method string
	// Nodes is the number of positions examined.
	Nodes int
}

// Solve decides s, which may be any position that play can reach. The result
// depends on s and the options alone, unless ctx ends: then it is [Unknown].
func Solve(ctx context.Context, s engine.State, options Options) Result {
	if options.Nodes <= 0 {
		options.Nodes = DefaultNodes
	}
	if options.Memory <= 0 {
		options.Memory = DefaultMemory
	}
	s.Reveal()
	b := &budget{ctx: ctx, total: options.Nodes}
	r := decide(&s.View, b, options.Memory)
	r.Line, r.Nodes = shorten(&s.View, r.Line), b.spent
	return r
}

// decide gives each search a turn, and doubles the turns until the budget ends.
func decide(v *engine.View, b *budget, memory int) Result {
	if deadlock.Dead(v) {
		return Result{Verdict: Unwinnable, Method: "deadlock"}
	}
	g := newGame(v)
	relaxed := &tallySearch{game: g, budget: b, known: table{limit: memory / 2}}
	widest := max(1, memory/4/bytesPerWidth)
	for round, width := 0, 1; b.left() > 0; round, width = round+1, min(2*width, widest) {
		before := b.spent
		b.allow(b.left())
		if line, won := beam(g, b, width, round); won {
			return Result{Verdict: Winnable, Method: "beam", Line: line}
		}

		// Free draws make most positions with a stock too wide to exhaust.
		turn := max(b.spent-before, 64*width)
		if v.StockLen() > 0 {
			turn /= 8
		}
		b.allow(turn)
		root := g.tallyOf(v)
		switch verdict := relaxed.solve(&root, false); {
		case verdict == Unwinnable:
			return Result{Verdict: Unwinnable, Method: "tally"}
		case verdict == Winnable && g.suits != nil:
			slices.Reverse(relaxed.win)
			return Result{Verdict: Winnable, Method: "tally", Line: g.lineOf(relaxed.win)}
		case verdict == Winnable:
			exact := exactSearch{relaxed: relaxed, seen: table{limit: memory / 8}}
			if verdict := exact.solve(v); verdict != Unknown {
				return Result{Verdict: verdict, Method: "exact", Line: exact.line}
			}
		}
	}
	return Result{Verdict: Unknown}
}

// A budget counts the positions examined, and stops each search at its turn's end.
type budget struct {
	ctx          context.Context
	total, spent int
	stop         int
}

func (b *budget) left() int       { return b.total - b.spent }
func (b *budget) allow(nodes int) { b.stop = b.spent + min(nodes, b.left()) }

// spend counts one position, and reports whether the turn had room for it.
func (b *budget) spend() bool {
	if b.spent%4096 == 0 && b.ctx.Err() != nil {
		b.total, b.stop = b.spent, b.spent
	}
	if b.spent >= b.stop {
		return false
	}
	b.spent++
	return true
}
