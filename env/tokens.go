package env

import (
	"sync"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/grouped"
	"github.com/patience/patience/internal/macro"
)

// A row of tokens is a sentence for an embedding bag. Each group of features begins with the token of its kind:
//
//	home loose | group feature feature … | group feature … | end pad pad …
const (
	TokenPad = 0
	// TokenGroup, plus a kind, begins a group: of a pile, of a suit, of a key, or of the whole position.
	TokenGroup = 1
	// TokenEnd follows the last group.
	TokenEnd = TokenGroup + groupKinds
	// TokenHome and TokenLoose, plus a number of cards, say how many are home, and how many lie on a parent in a pile's top run.
	TokenHome  = TokenEnd + 1
	TokenLoose = TokenHome + engine.MaxCards + 1
	// TokenFeature is that of feature 0.
	TokenFeature = TokenLoose + engine.MaxCards + 1

	groupKinds = 4
	// framing counts the tokens that are in no group.
	framing = 3
)

// A tokenWriter is the memory in which observations of macro positions are worked out.
type tokenWriter struct {
	encoder  grouped.Encoder
	sparse   [MaxFeatures]uint16
	tree     macro.Tree
	position macro.Position
	view     engine.View
}

var writers = sync.Pool{New: func() any { return new(tokenWriter) }}

// write writes row i. The sparse features are those of v, which p stands for.
func (w *tokenWriter) write(o *Observations, i int, tree *macro.Tree, p *macro.Position, v *engine.View) {
	row := o.Tokens[i*o.Space.columns:][:o.Space.columns]
	row[0], row[1] = int32(TokenHome+p.NumHome()), int32(TokenLoose+p.NumLoose())
	if row = row[2:]; o.Space.kind == ObservationSparse {
		row = writeGroup(row, 0, Features(w.sparse[:0], v))
	} else {
		// Each kind is the number of its groups, and each group the number of its features and then those.
		in := w.encoder.Encode(tree, p)
		for kind := range groupKinds {
			groups := in[0]
			for in = in[1:]; groups > 0; groups, in = groups-1, in[1+in[0]:] {
				row = writeGroup(row, kind, in[1:1+in[0]])
			}
		}
	}
	clear(row)
	row[0] = TokenEnd
}

// writeGroup returns the rest of the row.
func writeGroup(row []int32, kind int, features []uint16) []int32 {
	row[0], row = int32(TokenGroup+kind), row[1:]
	for i, tokens := 0, row[:len(features)]; i < len(features); i++ {
		tokens[i] = TokenFeature + int32(features[i])
	}
	return row[len(features):]
}
