package feature

// A Quad is four features side by side, the first in the lowest 16 bits.
//
// A feature's index is linear in its grades, and so is a quad. A card's quad is therefore a sum with one term
// for each thing that is known of the card, and one lookup and addition serve four features.
type Quad uint64

// Pack returns the quad of up to four features.
func Pack(features ...int) (q Quad) {
	for i, f := range features {
		q += Quad(f) << (16 * i)
	}
	return q
}

// Put writes the four features.
func (q Quad) Put(dst *[4]uint16) {
	dst[0], dst[1], dst[2], dst[3] = uint16(q), uint16(q>>16), uint16(q>>32), uint16(q>>48)
}

// Terms holds what each value of a byte adds to a quad.
type Terms [256]Quad

// Tabulate sets the terms of the byte from which grade works out some of the grades G. The others are left at
// zero. What quad gives where all are zero is in no term, until [Terms.Include] puts it in.
func Tabulate[G any](terms *Terms, quad func(G) Quad, grade func(value int) G) {
	var zero G
	base := quad(zero)
	for value := range terms {
		terms[value] = quad(grade(value)) - base
	}
}

// Include adds q to every term.
func (t *Terms) Include(q Quad) {
	for i := range t {
		t[i] += q
	}
}
