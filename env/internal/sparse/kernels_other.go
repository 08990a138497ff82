//go:build !amd64

package sparse

import "github.com/patience/patience/engine"

// simd.Enabled is false here, so these are never called.

func cardsAVX2(*[MaxFeatures]uint16, *engine.View, *scene) int  { panic("no assembly") }
func foreseeAVX2(_ *scene, _ *engine.View, _, _ engine.CardSet) { panic("no assembly") }
