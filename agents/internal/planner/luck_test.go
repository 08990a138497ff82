package planner

import (
	"context"
	"flag"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"sort"
	"sync"
	"testing"

	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/team"
)

var luckDeals = flag.Int("deals", 0, "measure the share of luck on so many deals, in a CPU-second or two each")

// winningLine returns the solver's, with the stock's order shown to it, or nil.
func winningLine(s engine.State) []engine.Move {
	return solver.Solve(context.Background(), s, solver.Options{}).Line
}

// lead returns how much more often the network wins after moves than after the turn's own, on fresh orders of the stock.
func (t turn) lead(moves []engine.Move, rng *rand.Rand) (lead float64) {
	const orders = 64
	p := New(value.Nearest(&t.from.View), 1, false)
	for range orders {
		sample := t.from.Sample(rng)
		for i, line := range [][]engine.Move{t.moves, moves} {
			s := sample
			for _, m := range line {
				s.Do(m)
			}
			if play(p, &s); s.Won() {
				lead += float64(2*i-1) / orders
			}
		}
	}
	return lead
}

// Where a game that could be won is lost, one turn threw it away. The solver's moves there are chosen for the real
// order of the stock. If they do no better on other orders, the player was unlucky and not wrong.
func TestMostWinnableGamesAreLostToLuck(t *testing.T) {
	if *luckDeals == 0 {
		t.Skip("it takes minutes: give -deals")
	}
	var mu sync.Mutex
	var won, thrown, known, better, worse int
	var leads, gains, squares float64
	workers := team.New(runtime.GOMAXPROCS(0))
	workers.Run(*luckDeals, 1, func(_, from, to int) {
		for i := from; i < to; i++ {
			s := deal("thirty-nine-steps-stock", "shuffled", i)
			turns := play(New(value.Nearest(&s.View), 300_000, true), &s)
			var last turn
			var first, second float64
			lost := !s.Won() && winningLine(turns[0].from) != nil
			if lost {
				last = turns[sort.Search(len(turns)-1, func(i int) bool { return winningLine(turns[i+1].from) == nil })]
			}
			if lost && last.from.Hidden() > 0 {
				line, rng := winningLine(last.from), rand.New(rand.NewPCG(uint64(i), 0))
				line = line[:slices.Index(line, engine.Draw)+1]
				first, second = last.lead(line, rng), last.lead(line, rng)
			}
			mu.Lock()
			switch {
			case s.Won():
				won++
			case lost && last.from.Hidden() == 0:
				known++
			case lost:
				// One set of orders says whether to take the solver's moves, and the other what that gains.
				thrown, leads = thrown+1, leads+(first+second)/2
				if first > 0 {
					better, gains, squares = better+1, gains+second, squares+second*second
				} else if first < 0 {
					worse++
				}
			}
			mu.Unlock()
		}
	})
	points := 100 / float64(*luckDeals)
	t.Logf("of %d deals, %d were won, %d thrown away with all known, and %d with cards unseen", *luckDeals, won, known, thrown)
	t.Logf("on other orders the solver's moves led in %d and trailed in %d, by %.1f points on average", better, worse, 100*leads/float64(thrown))
	t.Logf("taking them where they led would gain %.2f points, with a standard error of %.2f", gains*points, math.Sqrt(squares)*points)
	if ours := gains + float64(known); ours > float64(thrown+known)/10 {
		t.Errorf("%.1f of the %d were the player's fault", ours, thrown+known)
	}
}
