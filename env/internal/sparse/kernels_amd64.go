package sparse

import "github.com/patience/patience/engine"

//go:noescape
func cardsAVX2(dst *[MaxFeatures]uint16, v *engine.View, s *scene) (n int)

// foreseeAVX2 is [fates.foresee], given the cards of which one copy is home, and all. It carries no run through spaces.
//
//go:noescape
func foreseeAVX2(s *scene, v *engine.View, high, low engine.CardSet)
