package env

import "github.com/patience/patience/engine"

// The dense tensor's values are looked up rather than computed.
var (
	// rankScale holds n/13.
	rankScale [16]float32
	// depthScale holds n/(n+8), which tells small counts apart and has room for all.
	depthScale [256]float32
	// reach holds 1/(1+depth) by inverted depth, and 0 for a card that is nowhere.
	reach [256]float32
	// quarterScale holds n/4, up to 1.
	quarterScale [65]float32

	rankColumns     [16][2]float32
	distanceColumns [256][2]float32
	flagColumns     [256][8]float32

	// distances holds encoder.distance for a suit by its higher and lower foundations.
	distances [engine.King + 1][engine.King + 1][16]uint8
)

func init() {
	for n := range rankScale {
		rankScale[n] = min(1, float32(n)/engine.King)
		rankColumns[n][0] = rankScale[n]
	}
	rankColumns[engine.King][1] = 1
	for n := range quarterScale {
		quarterScale[n] = min(1, float32(n)/4)
	}
	for n := range 256 {
		depthScale[n] = float32(n) / float32(n+8)
		if n > 0 {
			reach[n] = 1 / float32(256-n)
		}
		distanceColumns[n] = [2]float32{rankScale[n&15], rankScale[n>>4]}
		for bit := range flagColumns[n] {
			flagColumns[n][bit] = float32(n >> bit & 1)
		}
	}
	for high := range distances {
		for low := range high + 1 {
			for rank := low + 1; rank < 16; rank++ {
				near, far := rank-low-1, rank-low-1
				if rank > high {
					near = rank - high - 1
				}
				distances[high][low][rank] = uint8(far<<4 | near)
			}
		}
	}
}
