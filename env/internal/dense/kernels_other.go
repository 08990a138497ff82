//go:build !amd64

package dense

// simd.Enabled is false here, so these are never called.

func sumAVX2(*tableau, *stack, int)                { panic("no assembly") }
func rowsAVX2(*float32, *Encoder, *relations, int) { panic("no assembly") }
func globalAVX2(*[Width]float32, *global)          { panic("no assembly") }
