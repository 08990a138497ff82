package engine

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"

	"github.com/patience/patience/internal/seed"
)

// Hash returns a hash of the position as the player knows it. The order of the
// piles makes no difference to play, and none to the hash.
func (v *View) Hash() uint64 {
	h := uint64(v.wasteLen) | uint64(v.knownLen)<<8 | uint64(v.hiddenLen)<<16 | uint64(v.redeals)<<24
	h = hashCards(seed.Mix(h+1), v.talon[:], int(v.wasteLen))
	known := (MaxCards - int(v.knownLen)) &^ 7
	h = hashCards(h, v.talon[known:], MaxCards-known)
	// The foundations hold whatever is nowhere else.
	h = seed.Mix(seed.Mix(h^uint64(v.unseen[0])) ^ uint64(v.unseen[1]))
	for i := range v.NumPiles() {
		h += hashCards(0, v.pile[i][:], int(v.height[i]))
	}
	return h
}

// hashCards folds the first n cards into h, eight at a time.
func hashCards(h uint64, cards []Card, n int) uint64 {
	for i := 0; i < n; i += 8 {
		c := (*[8]Card)(cards[i:])
		h = seed.Mix(h ^ (uint64(c[0]) | uint64(c[1])<<8 | uint64(c[2])<<16 | uint64(c[3])<<24 |
			uint64(c[4])<<32 | uint64(c[5])<<40 | uint64(c[6])<<48 | uint64(c[7])<<56))
	}
	return h
}

// DealHash identifies a deal by all of its cards, hidden ones included, so it is
// not for agents. Evaluation runs store it, so its values never change.
func (s *State) DealHash() string {
	l := s.Layout()
	text := binary.AppendUvarint(nil, uint64(l.RedealsLeft))
	for _, pile := range append(l.Tableau, l.Waste, l.Stock) {
		for _, c := range pile {
			text = append(text, byte(c))
		}
		text = append(text, byte(NoCard))
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:8])
}
