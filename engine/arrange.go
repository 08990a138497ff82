package engine

// An Arrangement says where the cards that are not unseen lie.
type Arrangement struct {
	// Piles and Waste list their cards from the bottom up, and Stock from the next card on.
	Piles        [MaxPiles][]Card
	Waste, Stock []Card
	Home         Copies
	// Hidden is the length of a stock that is not known.
	Hidden, RedealsLeft int
}

// Rearrange lays the cards out anew, and leaves the rules and the unseen cards as they are. Like
// [View.Do] it is for a search, and checks nothing; [Game.View] does. The arrangement must not
// point into v.
func (v *View) Rearrange(a *Arrangement) {
	*v = View{play: v.play, unseen: v.unseen, empty: 1<<v.piles - 1, home: uint8(a.Home.Len())}
	for i, pile := range a.Piles[:v.piles] {
		v.height[i] = uint8(copy(v.pile[i][:], pile))
		v.cut(Place(i), v.height[i])
	}
	v.wasteLen, v.knownLen = uint8(copy(v.talon[:], a.Waste)), uint8(copy(v.talon[MaxCards-len(a.Stock):], a.Stock))
	v.hiddenLen, v.redeals = uint8(a.Hidden), uint8(a.RedealsLeft)
	for deck, cards := range a.Home[:v.decks] {
		v.needed |= cards.Reach() &^ cards & v.suits
		for suit := range Suit(NumSuits) {
			v.foundation[suit][deck] = uint8(cards.Height(suit))
		}
	}
}
