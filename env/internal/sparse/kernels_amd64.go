package sparse

import "github.com/patience/patience/engine"

//go:noescape
func cardsAVX2(dst *[MaxFeatures]uint16, v *engine.View, s *scene) (n int)
