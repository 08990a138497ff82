package engine

import (
	"errors"
	"fmt"
)

// Check verifies the position's invariants: every card is in exactly one place,
// and all that is kept up move by move agrees with the cards. A state that came
// from [Game.Start] through legal moves always passes.
func (s *State) Check() error {
	if s.piles == 0 {
		return errors.New("the state was never dealt")
	}
	if int(s.wasteLen)+s.StockLen() > s.NumCards() || s.knownLen > 0 && s.hiddenLen > 0 {
		return fmt.Errorf("%d cards in the waste, %d known and %d hidden in the stock", s.wasteLen, s.knownLen, s.hiddenLen)
	}
	// Build the position afresh from its cards alone.
	want := State{View: View{
		play: s.play, foundation: s.foundation, empty: 1<<s.piles - 1,
		wasteLen: s.wasteLen, knownLen: s.knownLen, hiddenLen: s.hiddenLen, redeals: s.redeals,
	}}
	var count cardCount
	for i := range s.NumPiles() {
		if s.height[i] > MaxHeight {
			return fmt.Errorf("pile %d has %d cards", i+1, s.height[i])
		}
		count.add(s.Pile(i))
		for _, c := range s.Pile(i) {
			want.put(Place(i), c)
		}
	}
	for suit, heights := range s.foundation {
		if heights[0] > King || heights[1] > heights[0] {
			return fmt.Errorf("the foundations of %v have heights %d and %d", Suit(suit), heights[0], heights[1])
		}
		for _, height := range heights[:s.decks] {
			for rank := Ace; rank <= int(height); rank++ {
				count[NewCard(rank, Suit(suit))]++
			}
			want.home += height
			want.needed |= NewCard(int(height)+1, Suit(suit)).Set() & s.suits
		}
	}
	copy(want.Waste(), s.Waste())
	copy(want.KnownStock(), s.KnownStock())
	for i, c := range s.order[:s.hiddenLen] {
		want.hide(i, c)
	}
	count.add(s.Waste())
	count.add(s.KnownStock())
	count.add(s.order[:s.hiddenLen])
	if err := count.check(&s.play); err != nil {
		return err
	}
	if *s != want {
		return errors.New("the position's bookkeeping disagrees with its cards")
	}
	return nil
}
