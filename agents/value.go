package agents

import (
	"slices"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/macro"
	"github.com/patience/patience/model"
)

const winProbability = "win probability"

// valuing plays the macro move after which its network values the position highest.
type valuing struct {
	judge value.Judge
	line  line
	moves []engine.Move

	last  engine.Move
	began bool // whether last was the first move of the line
	// win is the chance that the line's first choice gives, once Explain has worked it out.
	win []float64
}

func valueModel(game *engine.Game, opts *Options) (*model.Model, error) {
	return modelOrShipped(game, opts, "value", value.AlgoSearch, value.AlgoTD)
}

func openValue(game *engine.Game, opts *Options) (Factory, error) {
	m, err := valueModel(game, opts)
	if err != nil {
		return Factory{}, err
	}
	return playValue(game, m)
}

func playValue(_ *engine.Game, m *model.Model) (Factory, error) {
	net, err := value.FromModel(m)
	return Factory{New: func() Agent { return &valuing{judge: value.Judge{Net: net}} }}, err
}

func (a *valuing) Reset(uint64) { a.line.clear() }

func (a *valuing) Act(t *Turn) engine.Move {
	a.last = a.line.next(&t.View)
	if a.began = a.last == engine.NoMove; a.began {
		p := a.judge.Reset(&t.View)
		a.moves = a.judge.Greedy(a.moves[:0], &p, func(_ macro.Choice, next *macro.Position) float32 {
			return a.judge.Value(next).Score()
		})
		a.line.set(&t.View, a.moves)
		a.last, a.win = a.line.next(&t.View), nil
	}
	return a.last
}

// Explain gives each move that begins a choice the value of the best choice that it
// begins. Later moves of a line have no rivals, and the value of the choice.
func (a *valuing) Explain() Explanation {
	e := Explanation{Measure: winProbability}
	if a.last == GiveUp {
		return e
	}
	if !a.began && a.win != nil {
		e.Moves, e.Scores = []engine.Move{a.last}, slices.Clone(a.win)
		return e
	}
	var choices []macro.Choice
	var values []value.Value
	root, chosen := a.judge.At(a.judge.Root()), 0
	for choice, next := range a.judge.Choices(&root) {
		choices, values = append(choices, choice), append(values, a.judge.Value(next))
		if i := len(values) - 1; values[i].Score() > values[chosen].Score() {
			chosen = i
		}
	}
	a.win = []float64{float64(values[chosen].Win)}
	e.Moves, e.Scores = []engine.Move{a.last}, slices.Clone(a.win)
	if !a.began {
		return e
	}
	best := []value.Value{values[chosen]}
	for i, choice := range choices {
		first := a.judge.Line(nil, choice)[0]
		if k := slices.Index(e.Moves, first); k < 0 && i != chosen {
			e.Moves, e.Scores, best = append(e.Moves, first), append(e.Scores, float64(values[i].Win)), append(best, values[i])
		} else if k >= 0 && values[i].Score() > best[k].Score() {
			e.Scores[k], best[k] = float64(values[i].Win), values[i]
		}
	}
	return e
}
