package poolnet

import "iter"

// Kinds is the number of kinds of group.
const Kinds = 4

// An Input lists groups of features. For each kind in turn it holds the number of its
// groups, and for each group the number of its features and then the features.
type Input []uint16

// groups yields each group's kind and features.
func (in Input) groups() iter.Seq2[int, []uint16] {
	return func(yield func(int, []uint16) bool) {
		at := 0
		for kind := range Kinds {
			groups := in[at]
			at++
			for range groups {
				end := at + 1 + int(in[at])
				if !yield(kind, in[at+1:end]) {
					return
				}
				at = end
			}
		}
	}
}
