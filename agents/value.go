package agents

import (
	"slices"

	"github.com/patience/patience/agents/value"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/macro"
)

// explain gives each move the chance of a win that its value has or, from an evaluator that only ranks, its score.
func explain(moves []engine.Move, values []value.Value) Explanation {
	e := Explanation{Measure: "win probability", Moves: moves}
	ranks := slices.ContainsFunc(values, func(v value.Value) bool { return v.Cards != 0 && v == value.Scored(v.Cards) })
	for _, v := range values {
		score := v.Win
		if ranks {
			e.Measure, score = "score", v.Score()
		}
		e.Scores = append(e.Scores, float64(score))
	}
	return e
}

// valuing plays the macro move after which its network values the position highest.
type valuing struct {
	judge value.Judge
	line  line
	// first is the value of the line's first choice, once Explain has worked it out.
	first *value.Value
}

func openValue(game *engine.Game, opts *Options) (Factory, error) {
	net, err := opts.evaluator(game)
	return playValue(net), err
}

func playValue(net value.Evaluator) Factory {
	ways := 0
	if trained, ok := net.(interface{ Ways() int }); ok {
		ways = max(trained.Ways(), 0)
	}
	return Factory{New: func() Agent { return &valuing{judge: value.Judge{Net: net, Tree: macro.Tree{Shortlist: ways}}} }}
}

func (a *valuing) Reset(uint64) {
	a.line.clear()
	a.judge.Err = nil
}

func (a *valuing) Err() error { return a.judge.Err }

func (a *valuing) Act(t *Turn) engine.Move {
	return a.line.next(&t.View, func(dst []engine.Move) []engine.Move {
		a.first = nil
		return a.judge.Decide(dst, new(a.judge.Reset(&t.View)), a.judge.Pick)
	})
}

// Explain gives each move that begins a choice the value of the best choice that it
// begins. Later moves of a line have no rivals, and the value of the choice.
func (a *valuing) Explain() Explanation {
	last, began := a.line.last(), a.line.done == 1
	if last == GiveUp {
		return explain(nil, nil)
	}
	if !began && a.first != nil {
		return explain([]engine.Move{last}, []value.Value{*a.first})
	}
	var choices []macro.Choice
	for choice, next := range a.judge.Choices(new(a.judge.At(a.judge.Root()))) {
		choices = append(choices, choice)
		a.judge.Add(next)
	}
	values := a.judge.Values()
	chosen := value.Best(values)
	a.first = new(values[chosen])
	moves, best := []engine.Move{last}, []value.Value{*a.first}
	for i := 0; i < len(choices) && began; i++ {
		first := a.judge.Line(nil, choices[i])[0]
		if k := slices.Index(moves, first); k < 0 && i != chosen {
			moves, best = append(moves, first), append(best, values[i])
		} else if k >= 0 && values[i].Merit() > best[k].Merit() {
			best[k] = values[i]
		}
	}
	return explain(moves, best)
}
