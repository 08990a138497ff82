// Package seed derives independent random streams from a user's seed.
package seed

// Mix is the output function of SplitMix64 (Steele, Lea and Flood, "Fast
// splittable pseudorandom number generators", 2014). It is a bijection.
func Mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Derive returns the seed of the stream that parts name, in order. Deals are
// made from it, so its values never change.
func Derive(parts ...uint64) uint64 {
	var h uint64
	for _, p := range parts {
		h = Mix((h ^ p) + 0x9e3779b97f4a7c15)
	}
	return h
}
