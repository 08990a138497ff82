//go:build !amd64

package valuenet

// Only amd64 has assembly, so elsewhere Net.fma is never set.

func sumRowsFMA(*[64]float32, *float32, []uint16)                        { panic("unreachable") }
func sumCoarseRowsFMA(*[64]float32, *int16, []uint16, float32)           { panic("unreachable") }
func addRowsFMA(*float32, []uint16, *[64]float32, *float32)              { panic("unreachable") }
func denseFMA(*[32]float32, *[64]float32, *[2048]float32, float32)       { panic("unreachable") }
func denseBackFMA(_, _ *[64]float32, _ *[2048]float32, _ *[32]float32)   { panic("unreachable") }
func headsFMA(*[narrow]float32, *[heads * narrow]float32) (_, _ float32) { panic("unreachable") }
