package engine

import "math/bits"

// MaxMoves bounds the number of legal moves in a position of any game. The most
// come with eight full runs and eight empty piles.
const MaxMoves = 1024

// Moves appends the legal moves to dst. Every empty destination is listed.
func (v *View) Moves(dst []Move) []Move {
	for i := range Place(v.piles) {
		c := v.top[i%MaxPiles]
		if c == NoCard {
			continue
		}
		dst = v.cardMoves(dst, i, c)
		if v.runMoves {
			pile := v.Pile(int(i))
			for n := 2; n <= int(v.run[i%MaxPiles]); n++ {
				dst = appendMoves(dst, NewMove(i, 0, n), v.Targets(pile[len(pile)-n]))
			}
		}
	}
	if v.wasteLen > 0 {
		dst = v.cardMoves(dst, Waste, v.talon[v.wasteLen-1])
	}
	if v.StockLen() > 0 {
		dst = append(dst, Draw)
	} else if v.canRedeal() {
		dst = append(dst, Redeal)
	}
	return dst
}

func (v *View) cardMoves(dst []Move, from Place, c Card) []Move {
	if v.needed.Has(c) {
		dst = append(dst, NewMove(from, Foundation, 1))
	}
	return appendMoves(dst, NewMove(from, 0, 1), v.Targets(c))
}

// appendMoves appends m once for each of the piles as its destination. A card's
// own pile is never among them, since the top of a run is no parent of its cards.
func appendMoves(dst []Move, m Move, piles uint16) []Move {
	for ; piles != 0; piles &= piles - 1 {
		dst = append(dst, m|Move(bits.TrailingZeros16(piles)))
	}
	return dst
}

func (v *View) canRedeal() bool { return v.redeals > 0 && v.wasteLen > 0 && v.StockLen() == 0 }

// Legal reports whether the rules allow m, which may be any value.
func (v *View) Legal(m Move) bool {
	switch m {
	case Draw:
		return v.StockLen() > 0
	case Redeal:
		return v.canRedeal()
	}
	from, to, n := m.From(), m.To(), m.Count()
	var c Card
	switch {
	case from == Waste && n == 1:
		c = v.WasteTop()
	case from.IsPile() && n == 1:
		c = v.top[from]
	case from.IsPile() && n > 1 && v.runMoves && n <= int(v.run[from]):
		c = v.Moved(m)
	}
	switch {
	case c == NoCard:
		return false
	case to == Foundation:
		return n == 1 && v.needed.Has(c)
	}
	return v.Targets(c)>>to&1 != 0
}

// Reversible reports whether the legal move m can be taken back by the next
// move. Any other move makes progress: the position before it never returns.
func (v *View) Reversible(m Move) bool {
	from := m.From()
	if !from.IsPile() || !m.To().IsPile() {
		return false
	}
	return m.Count() < int(v.run[from]) || m.Count() == int(v.height[from]) && v.Fills(v.pile[from][0])
}

// CanMove reports whether any move is legal. None is in a won game.
func (v *View) CanMove() bool {
	if v.StockLen() > 0 || v.canRedeal() {
		return true
	}
	var buf [MaxMoves]Move
	return len(v.Moves(buf[:0])) > 0
}
