package solver

import (
	"context"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deadlock"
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
	DefaultNodes  = 600_000
	DefaultMemory = 1 << 30
)

// Options limit a search. A number that is not positive takes its default.
type Options struct {
	// Nodes is the number of positions that may be examined. Other work counts as the positions that would take as long.
	Nodes int
	// Memory is the number of bytes that the search may hold.
	Memory int
	// FavourWins gives the beam the first nodes, and spreads it wider.
	// It is for a player, to whom a proof of loss is worth only the time that it saves.
	FavourWins bool
}

// A Result is what the solver found out.
type Result struct {
	Verdict Verdict
	// Line wins the position if the verdict is [Winnable].
	Line []engine.Move
	// Method names what decided: "beam", "deadlock", "schedule", "tally" or "exact".
	Method string
	// Nodes is the number of positions examined.
	Nodes int
	// Err is the failure of the evaluator of [SolveWith], after which the verdict is [Unknown].
	Err error
}

// Solve decides s, which may be any position that play can reach. The result
// depends on s and the options alone, unless ctx ends: then it is [Unknown].
func Solve(ctx context.Context, s engine.State, options Options) Result {
	return SolveWith(ctx, s, options, nil)
}

// SolveWith is [Solve] with another network than a shipped one to guide the search for a
// win, unless net is nil. No proof rests on the network.
func SolveWith(ctx context.Context, s engine.State, options Options, net value.Evaluator) Result {
	if options.Nodes <= 0 {
		options.Nodes = DefaultNodes
	}
	if options.Memory <= 0 {
		options.Memory = DefaultMemory
	}
	s.Reveal()
	if deadlock.Dead(&s.View) {
		return Result{Verdict: Unwinnable, Method: "deadlock"}
	}
	if net == nil || net == (*value.Net)(nil) {
		net = value.Nearest(&s.View)
	}
	judge := &value.Judge{Net: net}
	b := &budget{total: options.Nodes, halt: func() bool { return ctx.Err() != nil || judge.Err != nil || judge.Bytes() > options.Memory/8 }}
	r := decide(judge, &s.View, b, options)
	if judge.Err != nil {
		r = Result{Verdict: Unknown, Err: judge.Err}
	}
	r.Line, r.Nodes = shorten(&s.View, r.Line), b.spent
	return r
}

// A budget counts the positions examined, and stops each search at its turn's end.
type budget struct {
	total, spent    int
	stop, nextCheck int
	halt            func() bool // asked now and then whether all search must end
}

func (b *budget) left() int       { return b.total - b.spent }
func (b *budget) allow(nodes int) { b.stop = b.spent + min(nodes, b.left()) }

// spend counts positions, and reports whether the turn had room for them.
func (b *budget) spend(n int) bool {
	if b.spent >= b.nextCheck {
		if b.nextCheck = b.spent + 64; b.halt() {
			b.total, b.stop = b.spent, b.spent
		}
	}
	fits := b.spent+n <= b.stop
	b.spent = min(b.spent+n, b.stop)
	return fits
}
