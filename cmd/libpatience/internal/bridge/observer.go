package bridge

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// An observer writes one kind of a game's observations into the caller's memory.
type observer struct {
	kind  env.Observation
	dense env.DenseSpace
	cards env.CardsSpace
}

func newObserver(game *engine.Game, kind env.Observation) observer {
	return observer{kind, env.NewDenseSpace(game), env.NewCardsSpace(game)}
}

// describe returns an observation's shape, NumPy's name for the type of its values, and its bytes.
func (o *observer) describe() (shape []int, element string, size int) {
	const floatSize = 4
	switch o.kind {
	case env.ObservationCards:
		return []int{o.cards.Len()}, "uint8", o.cards.Len()
	case env.ObservationBuried:
		return []int{o.dense.Rows(), env.BuriedWidth}, "float32", floatSize * o.dense.BuriedLen()
	}
	return []int{o.dense.Rows(), env.DenseWidth}, "float32", floatSize * o.dense.Len()
}

// observations are a buffer of an observer's, of which only the part of its kind is not nil.
type observations struct {
	dense, buried []float32
	cards         []uint8
}

// buffer returns a region that must hold exactly n observations.
func (o *observer) buffer(r Region, name string, n int) (b observations, err error) {
	switch o.kind {
	case env.ObservationCards:
		b.cards, err = elements[uint8](r, name, n*o.cards.Len())
	case env.ObservationBuried:
		b.buried, err = elements[float32](r, name, n*o.dense.BuriedLen())
	default:
		b.dense, err = elements[float32](r, name, n*o.dense.Len())
	}
	return b, err
}

// write makes the observation at index i that of e.
func (o *observer) write(dst observations, i int, e *env.Env) {
	switch o.kind {
	case env.ObservationCards:
		e.Cards(dst.cards[i*o.cards.Len():])
	case env.ObservationBuried:
		e.Buried(dst.buried[i*o.dense.BuriedLen():])
	default:
		e.Dense(dst.dense[i*o.dense.Len():])
	}
}
