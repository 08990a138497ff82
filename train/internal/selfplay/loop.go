// Package selfplay is what the learners of value networks do alike: in each round every worker plays
// whole games with the network, and turns the positions into samples to learn from.
package selfplay

import (
	"errors"
	"math/rand/v2"

	"golang.org/x/sync/errgroup"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/seed"
	"github.com/patience/patience/train/learn"
)

// A Loop counts the rounds and deals out the games.
type Loop struct {
	learn.Setup
	Rounds  uint64
	Workers []*Worker
}

// New returns a loop with the setup's number of workers.
func New(setup learn.Setup) Loop {
	l := Loop{Setup: setup}
	for range setup.Workers {
		l.Workers = append(l.Workers, new(Worker))
	}
	return l
}

// Rand returns one of the present round's generators. Stream i is worker i's, and before the first
// round stream 0 gives the first weights.
func (l *Loop) Rand(stream int) *rand.Rand {
	return rand.New(rand.NewPCG(seed.Derive(l.Seed, l.Rounds), uint64(stream)))
}

// A Player is a [Worker] with an algorithm's way to play.
type Player interface {
	// Play plays a deal, and adds to the worker's samples and figures.
	Play(deal *engine.State)
	// Finish is called after the round's last game, while other workers may still play.
	Finish()
}

// Round lets each worker's player play with the network until it has taken so many steps, and
// returns the sum of their figures.
func Round[P Player](l *Loop, players []P, net *value.Net, steps int) (total learn.Stats, err error) {
	l.Rounds++
	var group errgroup.Group
	for i, w := range l.Workers {
		group.Go(func() error {
			w.Begin(net, l.Rand(i))
			// Counting games as steps ends a round of deals that allow no move.
			for games := 0; max(int(w.Stats.Steps), games) < steps; games++ {
				deal, err := l.Deal(int(w.Played)*len(l.Workers) + i)
				if err != nil {
					return err
				}
				w.Played, w.Trajectory = w.Played+1, w.Trajectory[:0]
				players[i].Play(&deal)
			}
			players[i].Finish()
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return total, err
	}
	for _, w := range l.Workers {
		total.Add(w.Stats)
	}
	if total.Steps == 0 {
		return total, errors.New("no training deal has a move that makes progress")
	}
	return total, nil
}
