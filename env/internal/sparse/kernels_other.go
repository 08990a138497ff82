//go:build !amd64

package sparse

import "github.com/patience/patience/engine"

// simd.Enabled is false here, so this is never called.
func cardsAVX2(*[MaxFeatures]uint16, *engine.View, *scene) int { panic("no assembly") }
