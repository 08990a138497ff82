package compare

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/patience/patience/eval/internal/stats"
	"github.com/patience/patience/internal/progress"
)

// maxPlayers bounds a contest, whose pairs grow with its square.
const maxPlayers = 100

// A pair is two players' games on the deals that both played.
type pair struct {
	a, b *player
	AgentPair
}

// Policies compares every two agents who played the same deals, each taken as a
// fixed policy. Its tables list up to listed of the deals that only one of two won.
func Policies(ctx context.Context, paths []string, listed int) (*Comparison, error) {
	c := &Comparison{}
	contests, err := c.gather(ctx, paths)
	if err != nil {
		return nil, err
	}
	pairs := make([][]*pair, len(contests))
	var ps []float64
	total := 0
	for _, contest := range contests {
		n := len(contest.players)
		if total += n * (n - 1) / 2; n > maxPlayers {
			return nil, fmt.Errorf("%d agents played %v, over the limit of %d", n, contest, maxPlayers)
		}
	}
	next, end := progress.Counter(ctx, "pairs compared", total)
	defer end()
	for i, contest := range contests {
		for j, a := range contest.players {
			for _, b := range contest.players[j+1:] {
				if err := ctx.Err(); err != nil {
					return nil, err
				}
				p := newPair(contest.task(), a, b, total)
				pairs[i], ps = append(pairs[i], p), append(ps, p.P)
				next()
			}
		}
	}
	if len(ps) == 0 {
		return nil, errors.New("nothing to compare: no two agents played the same deals")
	}
	adjusted := stats.Holm(ps)
	for i, p := range slices.Concat(pairs...) {
		p.decide(adjusted[i])
	}

	c.notes().Add("Differences are the first agent less the second, with 95%% score intervals for paired deals (for the "+
		"win rate, Tango's). The verdict is by McNemar's exact test at 5%%, with Holm's correction over %s.", plural(len(ps), "pair"))
	c.notes().Add("Each agent is one fixed policy here. To compare the methods that trained them, use several seeds and --method.")
	for i, contest := range contests {
		if pairs[i] == nil {
			c.notes().Add("Left out: only %s played %v.", contest.players[0].Name, contest)
			continue
		}
		for _, p := range contest.players {
			p.annotate(p.Name, c.notes())
		}
		noteShared(contest.players, c.notes())
		c.addStandings(contest, pairs[i])
		c.addPairs(contest, pairs[i])
		c.addDisagreements(contest, pairs[i], listed)
	}
	return c, nil
}

// newPair compares two players, as one of so many pairs that are tested. It leaves the verdict open.
func newPair(task Task, a, b *player, tests int) *pair {
	p := &pair{a: a, b: b}
	most := float64(a.game.NumCards())
	moreCards := stats.Sample{Least: -most, Most: most}
	for at, x := range a.outcomes {
		y := b.onDealOf(a, at)
		if !x.played || !y.played {
			continue
		}
		p.Episodes++
		moreCards.Add(float64(x.cards)-float64(y.cards), 1)
		if x.won && !y.won {
			p.OnlyA = append(p.OnlyA, a.ids[at])
		} else if y.won && !x.won {
			p.OnlyB = append(p.OnlyB, a.ids[at])
		}
	}
	wins := stats.Paired{N: p.Episodes, OnlyA: len(p.OnlyA), OnlyB: len(p.OnlyB)}
	low, high := wins.Interval()
	p.Difference = Difference{Task: task, A: a.Side, B: b.Side, WinRate: Estimate{wins.Difference(), low, high}, P: wins.McNemar()}
	p.DealsNeeded = wins.Needed(stats.Alpha / float64(tests))
	if !a.noCards && !b.noCards {
		p.Cards = new(Estimate(moreCards.Mean()))
	}
	return p
}

// fewer returns the player whose deals are those that the two share.
func (p *pair) fewer() *player {
	if p.b.played < p.a.played {
		return p.b
	}
	return p.a
}

func (p *player) rate() float64 { return float64(p.wins) / float64(p.played) }
