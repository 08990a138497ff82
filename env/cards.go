package env

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env/internal/stepkernel"
	"github.com/patience/patience/internal/bit"
)

// A CardsSpace describes a game's cards observation, which holds all that the player knows
// and nothing else. It is a row of small integers, in sections of fixed length:
//
//	pile 1 | pile 2 | … | waste | known stock | unseen | foundations | redeals left
//
// Every value but the last is an [engine.Card], or 0 for none, so all are below
// [engine.CardLimit]. A pile, the waste and the stock begin with the card that would be taken
// next, and are padded with zeros. The unseen cards are in ascending order. Each of the
// foundations of [engine.Position] shows its top card.
type CardsSpace struct {
	game                              *engine.Game
	piles, height, talon, foundations int
}

// NewCardsSpace describes the cards observation of game.
func NewCardsSpace(game *engine.Game) CardsSpace {
	// The highest pile is a whole run on the last card that was dealt.
	height := max(slices.Max(game.Rules().Piles), 1) + engine.King - 1
	return CardsSpace{game, game.NumPiles(), height, game.StockSize(), game.NumCards() / engine.King}
}

// Len returns the number of values.
func (s CardsSpace) Len() int { return s.piles*s.height + 3*s.talon + s.foundations + 1 }

// Section returns where the cards of a place lie: from start up to end. For [engine.Stock]
// they are its known cards.
func (s CardsSpace) Section(p engine.Place) (start, end int) {
	waste := s.piles * s.height
	switch p {
	case engine.Waste:
		return waste, waste + s.talon
	case engine.Stock:
		return waste + s.talon, waste + 2*s.talon
	case engine.Foundation:
		return waste + 3*s.talon, waste + 3*s.talon + s.foundations
	}
	return int(p) * s.height, (int(p) + 1) * s.height
}

// UnseenSection returns where the unseen cards lie.
func (s CardsSpace) UnseenSection() (start, end int) {
	_, start = s.Section(engine.Stock)
	return start, start + s.talon
}

// Write writes the observation of v into dst, which must hold [CardsSpace.Len] values. It
// allocates nothing.
func (s CardsSpace) Write(dst []uint8, v *engine.View) { s.write(dst, v) }

func (s *CardsSpace) write(dst []uint8, v *engine.View) {
	unseen := s.piles*s.height + 2*s.talon
	last := unseen + s.talon + s.foundations
	if dst = dst[:last+1]; v.NumPiles() != s.piles || !stepkernel.Stacks(dst, v, s.height, s.talon) {
		s.writeStacks(dst, v)
	}
	if v.UnseenCards() != 0 {
		writeUnseen(dst[unseen:], v.UnseenCopies())
	}
	// In a game with every suit twice, the word of top cards is the section.
	tops := foundationTops(v)
	if s.foundations == 8 {
		binary.LittleEndian.PutUint64(dst[last-8:], tops)
	} else {
		at := last - s.foundations
		for ace := range (v.Cards() & engine.Aces).All() {
			pair := tops >> (16 * ace.Suit())
			dst[at], dst[at+1] = uint8(pair), uint8(pair>>8)
			at += v.Decks()
		}
	}
	dst[last] = uint8(v.RedealsLeft())
}

// foundationTops returns two bytes for each suit: the top cards of its higher and its lower foundation.
func foundationTops(v *engine.View) uint64 {
	const suits = 0x3030_2020_1010_0000 // what each byte's suit adds to a rank
	pair := func(suit engine.Suit) uint64 {
		high, low := v.Foundations(suit)
		return uint64(high|low<<8) << (16 * suit)
	}
	ranks := pair(engine.Clubs) | pair(engine.Diamonds) | pair(engine.Spades) | pair(engine.Hearts)
	// Adding 15 carries out of the four bits of any rank but 0, which stays no card.
	begun := (ranks + 15*bit.EachByte) >> 4 & bit.EachByte
	return ranks | suits&(begun*0xff)
}

// writeStacks is the twin of [stepkernel.Stacks].
func (s *CardsSpace) writeStacks(dst []uint8, v *engine.View) {
	clear(dst)
	for i := range s.piles {
		writeTopFirst(dst, v.Pile(i))
		dst = dst[s.height:]
	}
	writeTopFirst(dst, v.Waste())
	dst = dst[s.talon:]
	for i, c := range v.KnownStock() {
		dst[i] = uint8(c)
	}
}

// fours lists the copies of four cards in a row, counted from 0, for each byte whose low half says
// which of them have a copy, and its high half which have two.
var fours, foursLen = func() (lists [256]uint64, lengths [256]uint8) {
	for copies := range lists {
		for card := 3; card >= 0; card-- {
			for range copies>>card&1 + copies>>(card+4)&1 {
				lists[copies] = lists[copies]<<8 | uint64(card)
				lengths[copies]++
			}
		}
	}
	return lists, lengths
}()

// writeUnseen lists cards in ascending order, four kinds at a time, over zeros.
func writeUnseen(dst []uint8, cards engine.Copies) {
	const lows = 0x0f * bit.EachByte
	var (
		list [256 + 8]uint8
		n    uint8
	)
	// Each byte of these indexes fours: that of even for a byte's first four cards, and of odd for its last.
	even, odd := cards[0]&lows|cards[1]&lows<<4, cards[0]>>4&lows|cards[1]&^lows
	for first := uint64(0); even|odd != 0; first, even, odd = first+8*bit.EachByte, even>>8, odd>>8 {
		binary.LittleEndian.PutUint64(list[n:], first+fours[uint8(even)])
		n += foursLen[uint8(even)]
		binary.LittleEndian.PutUint64(list[n:], first+4*bit.EachByte+fours[uint8(odd)])
		n += foursLen[uint8(odd)]
	}
	copy(dst, list[:n])
}

func writeTopFirst(dst []uint8, cards []engine.Card) {
	dst = dst[:len(cards)]
	for i, c := range cards {
		dst[len(dst)-1-i] = uint8(c)
	}
}

// Decode returns the view whose observation is given.
func (s CardsSpace) Decode(observation []uint8) (engine.View, error) {
	if len(observation) != s.Len() {
		return engine.View{}, fmt.Errorf("the observation has %d values, not %d", len(observation), s.Len())
	}
	cards := func(start, end int) (list []engine.Card) {
		for _, c := range observation[start:end] {
			if c != 0 {
				list = append(list, engine.Card(c))
			}
		}
		return list
	}
	bottomFirst := func(p engine.Place) []engine.Card {
		list := cards(s.Section(p))
		slices.Reverse(list)
		return list
	}
	p := engine.Position{
		Waste: bottomFirst(engine.Waste), Stock: cards(s.Section(engine.Stock)), Unseen: cards(s.UnseenSection()),
		RedealsLeft: int(observation[s.Len()-1]),
	}
	for i := range s.piles {
		p.Tableau = append(p.Tableau, bottomFirst(engine.Place(i)))
	}
	for _, top := range cards(s.Section(engine.Foundation)) {
		p.Foundations = append(p.Foundations, slices.Collect(top.Suit().UpTo(top.Rank()).All()))
	}
	v, err := s.game.View(p)
	if err != nil {
		return v, err
	}
	again := make([]uint8, s.Len())
	if s.Write(again, &v); !slices.Equal(again, observation) {
		return engine.View{}, errors.New("the observation has gaps between its cards, or cards out of order")
	}
	return v, nil
}
