package bridge

import (
	"unsafe"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/buried"
	"github.com/patience/patience/internal/nn/policynet"
	"github.com/patience/patience/internal/suggest"
)

// An observer writes one kind of a game's observations into the caller's memory.
type observer struct {
	kind  string // as package policynet names it
	dense env.DenseSpace
	cards env.CardsSpace
}

func newObserver(game *engine.Game, kind string) (observer, error) {
	switch kind {
	case "":
		kind = policynet.Dense
	case policynet.Dense, policynet.Buried, policynet.Cards:
	default:
		return observer{}, suggest.Unknown("observation", kind, []string{policynet.Dense, policynet.Buried, policynet.Cards})
	}
	return observer{kind, env.NewDenseSpace(game), env.NewCardsSpace(game)}, nil
}

// width returns the number of values in a row of a tensor.
func (o *observer) width() int {
	if o.kind == policynet.Buried {
		return env.DenseWidth + buried.Width
	}
	return env.DenseWidth
}

// describe returns an observation's shape, and NumPy's name for the type of its values.
func (o *observer) describe() (shape []int, element string) {
	if o.kind == policynet.Cards {
		return []int{o.cards.Len()}, "uint8"
	}
	return []int{o.dense.Rows(), o.width()}, "float32"
}

// observations are a buffer of an observer's, of which one part is nil.
type observations struct {
	floats []float32
	cards  []uint8
}

// buffer returns a region that must hold exactly n observations.
func (o *observer) buffer(r Region, name string, n int) (b observations, err error) {
	if o.kind == policynet.Cards {
		b.cards, err = elements[uint8](r, name, n*o.cards.Len())
	} else {
		b.floats, err = elements[float32](r, name, n*o.dense.Rows()*o.width())
	}
	return b, err
}

// size returns the number of bytes in an observation.
func (o *observer) size() int {
	if o.kind == policynet.Cards {
		return o.cards.Len()
	}
	return o.dense.Rows() * o.width() * int(unsafe.Sizeof(float32(0)))
}

// write makes the observation at index i that of v.
func (o *observer) write(dst observations, i int, v *engine.View) {
	if o.kind == policynet.Cards {
		o.cards.Write(dst.cards[i*o.cards.Len():], v)
		return
	}
	size := o.dense.Rows() * o.width()
	tensor := dst.floats[i*size:][:size]
	if env.Dense(tensor, v); o.kind == policynet.Buried {
		buried.Widen(tensor, env.DenseWidth, v)
	}
}
