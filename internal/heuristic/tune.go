package heuristic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"gonum.org/v1/gonum/stat"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/macro"
	"github.com/patience/patience/internal/seen"
)

// A Tuning is a search for the heuristic agent's weights by the noisy cross-entropy method
// (Szita and Lőrincz, "Learning Tetris using the noisy cross-entropy method", 2006), which
// maximises the mean number of cards home. Its result does not depend on Workers.
type Tuning struct {
	Game        *engine.Game
	Deals       deals.Source
	Generations int
	Population  int // candidates in a generation, at least 8
	Episodes    int // deals for each; they are the same within a generation
	MaxSteps    int
	Workers     int
	Seed        uint64
	// AllowTestDeals lets there be test deals among the Deals. The weights then say so in every table.
	AllowTestDeals bool
	// Report, unless it is nil, is told the mean cards home of each generation's candidates.
	Report func(generation int, cards float64)
}

// Tune returns a weights file for the heuristic agent, which begins with the comment.
func Tune(ctx context.Context, t Tuning, comment string) ([]byte, error) {
	err := (&seen.Tests{Game: t.Game}).Check(ctx, t.Deals, max(1, t.Generations*t.Episodes))
	file := File{TestDeals: errors.Is(err, seen.ErrTestDeals)}
	switch {
	case file.TestDeals && !t.AllowTestDeals:
		return nil, fmt.Errorf("%w; use deals that were made with --split validation or train, "+
			"or allow these with --allow-test-deals, which every table of the weights will say", err)
	case err != nil && !file.TestDeals:
		return nil, err
	}
	if file.Weights, err = t.run(ctx, Untuned()); err != nil {
		return nil, err
	}
	return file.Format(comment), nil
}

type candidate struct {
	weights Weights
	cards   float64
}

// run returns the mean of the last generation's best quarter.
func (t Tuning) run(ctx context.Context, start *Weights) (*Weights, error) {
	const firstSpread, firstNoise = 0.3, 0.12
	rng := rand.New(rand.NewPCG(t.Seed, 0))
	mean := *start
	var spread [len(mean)]float64
	for i := range spread {
		spread[i] = firstSpread
	}
	candidates := make([]candidate, t.Population)
	for generation := range t.Generations {
		for c := range candidates {
			for i := range mean {
				candidates[c].weights[i] = mean[i] + float32(spread[i]*rng.NormFloat64())
			}
		}
		if err := t.score(ctx, candidates, generation*t.Episodes); err != nil {
			return nil, err
		}
		slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.cards, a.cards) })

		noise := firstNoise * (1 - float64(generation)/float64(t.Generations))
		elite := make([]float64, t.Population/4)
		for i := range mean {
			for c := range elite {
				elite[c] = float64(candidates[c].weights[i])
			}
			m, variance := stat.PopMeanVariance(elite, nil)
			mean[i], spread[i] = float32(m), math.Sqrt(max(variance, 0)+noise*noise)
		}
		var cards float64
		for _, c := range candidates {
			cards += c.cards / float64(len(candidates))
		}
		if t.Report != nil {
			t.Report(generation+1, cards)
		}
	}
	return &mean, nil
}

// score plays every candidate on the deals from index first.
func (t Tuning) score(ctx context.Context, candidates []candidate, first int) error {
	var group errgroup.Group
	cards := make([]atomic.Int64, len(candidates))
	for worker := range t.Workers {
		group.Go(func() error {
			tree := &macro.Tree{Shortlist: macro.Few}
			for index := first + worker; index < first+t.Episodes; index += t.Workers {
				deal, err := t.Deals.Deal(index % cmp.Or(t.Deals.Len(), math.MaxInt))
				if err != nil {
					return err
				}
				for i := range candidates {
					if err := ctx.Err(); err != nil {
						return err
					}
					cards[i].Add(int64(candidates[i].weights.play(tree, deal, t.MaxSteps)))
				}
			}
			return nil
		})
	}
	err := group.Wait()
	for i := range candidates {
		candidates[i].cards = float64(cards[i].Load()) / float64(t.Episodes)
	}
	return err
}

// play plays a game to its end and returns the cards home.
func (w *Weights) play(tree *macro.Tree, s engine.State, steps int) int {
	var moves []engine.Move
	for steps > 0 {
		if moves = w.Line(moves[:0], tree, &s.View); len(moves) == 0 {
			break
		}
		for _, m := range moves[:min(steps, len(moves))] {
			s.Do(m)
		}
		steps -= len(moves)
	}
	return s.Home()
}
