package env

import (
	"math/bits"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/seed"
)

// maxReversible is the most reversible moves in a row that count as useful.
const maxReversible = 30

// A History is what the useful mask remembers of an episode: the positions since
// the last irreversible move. The zero value begins an episode, and a copy is a
// clone.
type History struct {
	// A position's key sums how it differs from the first, whose key is 0.
	now  uint32
	n    uint8
	seen [maxReversible]uint32
}

// Record notes that the legal move m is about to be played in v.
func (h *History) Record(v *engine.View, m engine.Move) {
	if !v.Reversible(m) {
		h.now, h.n = 0, 0
		return
	}
	if h.n < maxReversible {
		h.seen[h.n] = h.now
		h.n++
	}
	h.now = h.after(v, m)
}

// after returns the key of the position that the tableau move m leads to.
func (h *History) after(v *engine.View, m engine.Move) uint32 {
	slot := func(pile engine.Place, depth int, c engine.Card) uint32 {
		return uint32(seed.Mix(uint64(pile)<<16 | uint64(depth)<<8 | uint64(c)))
	}
	key, pile := h.now, v.Pile(int(m.From()))
	from, to := len(pile)-m.Count(), len(v.Pile(int(m.To())))
	for i, c := range pile[from:] {
		key ^= slot(m.From(), from+i, c) ^ slot(m.To(), to+i, c)
	}
	return key
}

// Useful appends to dst the legal moves of v that the useful mask allows.
//
// If a card can go home and no card that fits on it is left, that is the only
// useful move. Otherwise every legal move is useful, except:
//   - a move to any empty pile but the first, or of a whole pile to an empty one;
//   - a move from one parent to another, unless the parent that it frees can
//     then go home or, where cards move singly, to another pile;
//   - a move back to a position seen since the last irreversible move;
//   - a reversible move after 30 in a row.
//
// The mask depends on the episode's history, and it can hide a winning line.
func (h *History) Useful(dst []engine.Move, v *engine.View) []engine.Move {
	if m := safeMove(v); m != engine.NoMove {
		return append(dst, m)
	}
	empty := v.EmptyPiles()
	distinct := ^(empty & (empty - 1))
	for i := range v.NumPiles() {
		pile, from, run := v.Pile(i), engine.Place(i), v.Run(i)
		if v.Needed().Has(v.Top(i)) {
			dst = append(dst, engine.NewMove(from, engine.Foundation, 1))
		}
		for n := 1; n <= run && (n == 1 || v.RunMoves()); n++ {
			rest := len(pile) - n
			piles := v.Targets(pile[rest]) & distinct
			switch {
			case piles == 0:
				continue
			case n < run && !playable(v, pile[rest-1]):
				piles &= empty
			case rest == 0:
				piles &^= empty
			}
			for ; piles != 0; piles &= piles - 1 {
				if m := engine.NewMove(from, engine.Place(bits.TrailingZeros16(piles)), n); h.allows(v, m) {
					dst = append(dst, m)
				}
			}
		}
	}
	if c := v.WasteTop(); c != engine.NoCard {
		if v.Needed().Has(c) {
			dst = append(dst, engine.NewMove(engine.Waste, engine.Foundation, 1))
		}
		for piles := v.Targets(c) & distinct; piles != 0; piles &= piles - 1 {
			dst = append(dst, engine.NewMove(engine.Waste, engine.Place(bits.TrailingZeros16(piles)), 1))
		}
	}
	if v.StockLen() > 0 {
		return append(dst, engine.Draw)
	}
	if v.Legal(engine.Redeal) {
		return append(dst, engine.Redeal)
	}
	return dst
}

// allows reports whether the episode so far allows a legal move between piles.
func (h *History) allows(v *engine.View, m engine.Move) bool {
	return h.n == 0 || !v.Reversible(m) || h.isNew(v, m)
}

// isNew reports whether a reversible move is within the limit, and leads to a position not yet seen.
func (h *History) isNew(v *engine.View, m engine.Move) bool {
	return h.n == 0 || h.n < maxReversible && !slices.Contains(h.seen[:h.n], h.after(v, m))
}

// allowsReversible reports whether a reversible move is useful, unless it is to an empty pile
// that [History.Useful] rules out.
func (h *History) allowsReversible(v *engine.View, m engine.Move) bool {
	pile := v.Pile(int(m.From()))
	rest := len(pile) - m.Count()
	return (rest == 0 || v.EmptyPiles()>>m.To()&1 != 0 || playable(v, pile[rest-1])) && h.isNew(v, m)
}

// playable reports whether freeing c would give it a move that it lacks now.
func playable(v *engine.View, c engine.Card) bool {
	return v.Needed().Has(c) || !v.RunMoves() && v.Targets(c) != 0
}

// safeMove returns a move to a foundation of a card that no remaining card fits
// on, or [engine.NoMove] if there is none.
func safeMove(v *engine.View) engine.Move {
	safe := safeCards(v)
	if safe == 0 {
		return engine.NoMove
	}
	for i := range v.NumPiles() {
		if safe.Has(v.Top(i)) {
			return engine.NewMove(engine.Place(i), engine.Foundation, 1)
		}
	}
	if safe.Has(v.WasteTop()) {
		return engine.NewMove(engine.Waste, engine.Foundation, 1)
	}
	return engine.NoMove
}

func safeCards(v *engine.View) engine.CardSet { return v.Needed() &^ v.Parents(v.Remaining()) }
