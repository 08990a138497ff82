package heuristic

import (
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/macro"
)

// A measure works out the terms of a position.
type measure struct {
	tree  *macro.Tree
	rules *engine.View
	p     *macro.Position
	terms [numTerms]float32

	high, low [engine.NumSuits]int
	// open holds the cards off the tableau, and the fixed ones with no child on them.
	open engine.CardSet
	// wanting counts the cards that want a parent: breaks, and the waste.
	wanting engine.Copies
	// digging holds, for each card with a fixed copy, 1 + the work to uncover the easier.
	digging [engine.CardLimit]uint8
}

func (m *measure) count(term int, holds bool) {
	if holds {
		m.terms[term]++
	}
}

// distance returns the number of cards that must go home before c can.
func (m *measure) distance(c engine.Card) int {
	if d := c.Rank() - 1 - m.high[c.Suit()]; d >= 0 {
		return d
	}
	return c.Rank() - 1 - m.low[c.Suit()]
}

func urgency(distance int) float32 { return 1 / float32(1+distance) }

func size(s engine.CardSet) float32 { return float32(s.Len()) }

func (m *measure) take(tree *macro.Tree, p *macro.Position) {
	m.tree, m.rules, m.p = tree, tree.Root(), p
	m.foundations()
	for i := range m.rules.NumPiles() {
		m.pile(i)
	}
	m.talon()
	m.suits()

	free := p.Loose()
	m.terms[loose] = float32(p.NumLoose())
	m.terms[playable] += size(free[0] & tree.Needed(p) &^ tree.Frozen(p))

	taken := m.rules.Children(m.rules.Parents(p.OpenKeys()))
	parented := taken | m.rules.Children(m.open) | engine.Kings
	m.terms[orphans] = size(m.wanting[0]&^parented) + size(m.wanting[1]&^parented)
	m.terms[variety] = size(taken & (m.wanting[0] | m.rules.UnseenCards()))
	m.terms[openKeys] = size(p.OpenKeys() & m.rules.Children(m.rules.Parents(tree.Remaining(p))))
	m.terms[spaces] = float32(m.spaces())
	m.count(firstSpace, m.spaces() > 0)
}

// spaces returns the piles that are empty or can be emptied. In a tree that is not complete
// the position's own count is too hopeful: it supposes that any run can be carried off.
func (m *measure) spaces() int {
	if v := m.p.View(); v != nil {
		return bits.OnesCount16(v.EmptyPiles())
	}
	return m.p.Spaces()
}

func (m *measure) foundations() {
	lowest, copies := engine.King, m.p.Home()
	for suit := range engine.Suit(engine.NumSuits) {
		m.high[suit], m.low[suit] = copies[0].Height(suit), copies[m.rules.Decks()-1].Height(suit)
		if m.rules.Cards().Has(engine.NewCard(engine.Ace, suit)) {
			lowest = min(lowest, m.low[suit])
		}
	}
	m.terms[home], m.terms[kingsHome] = float32(m.p.NumHome()), size(copies[0]&engine.Kings)+size(copies[1]&engine.Kings)
	for suit := range engine.NumSuits {
		m.terms[unevenHome] += float32(max(0, m.high[suit]-lowest-2) + max(0, m.low[suit]-lowest-2))
		m.terms[secondHome] += float32(m.low[suit])
	}
}

// workOf says, by rank, how hard a card is to move out of the way where Kings cannot move.
var workOf = [engine.King + 1]uint8{0, 1, 2, 2, 2, 2, 2, 2, 2, 2, 2, 3, 4, 12}

func (m *measure) pile(i int) {
	fixed, covering := m.tree.Fixed(m.p, i), m.tree.Covering(m.p, i)
	m.terms[covers] += float32(covering)
	pile := fixed
	if v := m.p.View(); v != nil {
		pile = v.Pile(i)
	}
	if len(pile) == 0 {
		return
	}
	var under engine.CardSet
	nearest, blocked := engine.King, false
	for j, c := range pile[1:] {
		beneath := pile[j]
		under, nearest = under|beneath.Set(), min(nearest, m.distance(beneath))
		if m.rules.Fits(c, beneath) {
			m.terms[lagging] += float32(max(0, m.distance(c)-m.distance(beneath)+1))
			continue
		}
		m.open |= beneath.Set()
		m.wanting.Add(c)
		m.terms[breaks]++
		m.terms[buriedUrgent] += urgency(nearest)
		m.count(blockers, under&c.Below() != 0)
		blocked = blocked || c.Rank() > beneath.Rank()
		if c.Rank() == engine.King {
			m.terms[underKings] += float32(j + 1)
		}
	}
	if len(fixed) == 0 {
		return
	}
	if blocked {
		m.terms[coversBlocked] += float32(covering)
	}
	top := fixed[len(fixed)-1]
	stuck := covering > 0 && m.tree.Complete()
	m.count(frozenPiles, stuck)
	m.count(movable, !stuck && m.p.OpenKeys().Has(m.rules.Key(top)))
	m.count(playable, covering == 0 && m.tree.Needed(m.p).Has(top))
	work := 1 + uint8(covering)
	for j := len(fixed) - 1; j >= 0; j-- {
		c := fixed[j]
		m.digging[c], work = min(m.digging[c]-1, work-1)+1, min(work+workOf[c.Rank()], 100)
	}
}

// suits measures the digging that each suit's next King to go home needs.
func (m *measure) suits() {
	const farthest = 12 // the most work that a needed card counts for
	least, free, needed := float32(-1), m.p.Loose()[0], m.tree.Needed(m.p)
	for suit := range engine.Suit(engine.NumSuits) {
		from := m.high[suit]
		if from == engine.King {
			from = m.low[suit]
		}
		if from == engine.King || !m.rules.Cards().Has(engine.NewCard(engine.Ace, suit)) {
			continue
		}
		var work float32
		for rank := from + 1; rank <= engine.King; rank++ {
			if c := engine.NewCard(rank, suit); !free.Has(c) {
				work += float32(m.digging[c]) / 8
			}
		}
		if m.terms[everyKing] += work; least < 0 || work < least {
			least = work
		}
	}
	m.terms[nearestKing] = max(least, 0)
	for c := range (needed &^ free).All() {
		m.terms[neededDepth] += float32(min(m.digging[c], farthest)) / 4
	}
}

func (m *measure) talon() {
	p := m.p
	lastPass := p.RedealsLeft() == 0
	var under engine.CardSet
	top := engine.NoCard
	for _, top = range p.Waste() {
		if top == engine.FaceDown {
			continue
		}
		m.wanting.Add(top)
		if lastPass {
			m.terms[wasteUrgent] += urgency(m.distance(top))
			m.count(wasteBlockers, under&top.Below() != 0)
		}
		under |= top.Set()
	}
	m.open |= under | m.rules.UnseenCards()
	for _, c := range p.KnownStock() {
		m.open |= c.Set()
	}
	m.count(wastePlayable, m.rules.Cards().Has(top) &&
		(m.tree.Needed(p).Has(top) || p.OpenKeys().Has(m.rules.Key(top)) || m.spaces() > 0 && m.rules.Fills(top)))
	m.terms[waste] = float32(len(p.Waste()))
	m.terms[redeals] = float32(p.RedealsLeft())
	if left := float32(len(p.KnownStock()) + p.Hidden()); lastPass {
		m.terms[stockLastPass] = left
	} else {
		m.terms[stock] = left
	}
}
