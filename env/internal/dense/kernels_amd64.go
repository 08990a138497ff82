package dense

//go:noescape
func sumAVX2(t *tableau, piles *stack, n int)

//go:noescape
func rowsAVX2(dst *float32, e *Encoder, r *relations, n int)

//go:noescape
func globalAVX2(row *[Width]float32, counts *global)
