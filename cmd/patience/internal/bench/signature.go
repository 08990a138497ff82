package bench

import (
	"fmt"
	"math"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/seed"
	"github.com/patience/patience/internal/table"
)

const signatureEpisodes = 20

// Signature returns what happens in random play on fixed deals, under each mask.
func Signature(games []*engine.Game) (*table.Table, error) {
	t := &table.Table{Columns: []table.Column{{Title: "game", Key: "game"}, {Title: "mask", Key: "mask"}}}
	for _, name := range []string{"steps", "actions", "cards", "wins", "dense", "sparse"} {
		t.Columns = append(t.Columns, table.Column{Title: name, Key: name, Right: true})
	}
	for _, game := range games {
		for _, mask := range []env.Mask{env.MaskLegal, env.MaskUseful} {
			cells, err := sign(game, mask)
			if err != nil {
				return nil, err
			}
			t.Rows = append(t.Rows, append([]table.Cell{table.Text(game.Name()), table.Text(string(mask))}, cells...))
		}
	}
	return t, nil
}

func sign(game *engine.Game, mask env.Mask) ([]table.Cell, error) {
	p, err := newPlayer(env.Config{Game: game, Mask: mask})
	if err != nil {
		return nil, err
	}
	var (
		steps, actions, cards, wins int
		dense, sparse               uint64
		features                    []uint16
		tensor                      = make([]float32, p.DenseSpace().Len())
	)
	for episodes := 0; episodes < signatureEpisodes; steps++ {
		// The hashes are sums, so the order in which features are listed is free.
		p.Dense(tensor)
		for i, x := range tensor {
			dense += uint64(math.Float32bits(x)) * uint64(2*i+1)
		}
		features = env.Features(features[:0], p.View())
		for _, f := range features {
			sparse += seed.Derive(uint64(f))
		}
		dense, sparse = seed.Mix(dense), seed.Mix(sparse)

		r, err := p.Step(p.choose(p.Env))
		if err != nil {
			return nil, err
		}
		actions += len(p.actions)
		if r.Info.End == env.Playing {
			continue
		}
		episodes, cards = episodes+1, cards+r.Info.Cards
		if r.Info.End == env.Won {
			wins++
		}
		if _, err := p.Reset(); err != nil {
			return nil, err
		}
	}
	hash := func(h uint64) table.Cell { return table.Text(fmt.Sprintf("%08x", h>>32)) }
	return []table.Cell{table.Int(steps), table.Int(actions), table.Int(cards), table.Int(wins), hash(dense), hash(sparse)}, nil
}
