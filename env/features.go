package env

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/env/internal/sparse"
)

const (
	// FeatureVersion rises whenever [Features] would describe a position otherwise.
	FeatureVersion = sparse.Version
	// NumFeatures is the number of distinct sparse features.
	NumFeatures = sparse.NumFeatures
	// MaxFeatures bounds the number that are active at once.
	MaxFeatures = sparse.MaxFeatures
)

// Features appends to dst the sparse features of a position, in no fixed order: indices below
// [NumFeatures], of which one may occur several times. They are what the value
// network reads. All are relations between cards, the same for every suit.
func Features(dst []uint16, v *engine.View) []uint16 { return sparse.Features(dst, v) }
