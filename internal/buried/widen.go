package buried

import "github.com/patience/patience/engine"

// Widen makes each row of v's dense tensor longer by the planes. The tensor's rows, of narrow
// values each, lie at the start of rows, which has the length of the result.
func Widen(rows []float32, narrow int, v *engine.View) {
	var planes Planes
	planes.Describe(v)
	// The rows move apart in place, so the last goes first.
	wide := narrow + Width
	last := len(rows)/wide - 1
	for i := last; i >= 0; i-- {
		row := rows[i*wide:][:wide]
		copy(row[:narrow], rows[i*narrow:])
		switch {
		case i == last:
			copy(row[narrow:], planes.Whole[:])
		case i < v.NumPiles():
			copy(row[narrow:], planes.Piles[i][:])
		default:
			clear(row[narrow:])
		}
	}
}
