package dense

import (
	"math/bits"

	"github.com/patience/patience/engine"
)

// relations are what the rows of one tensor share. They are found on sets of cards,
// so that one step serves every card at once. See [stack] for the words.
type relations struct {
	progress [engine.NumSuits]*[16][4]float32
	// Each of these holds eight flags for a card, at the index that flagIndex gives:
	// on its way home, as a child, and as a parent.
	homeFlags, childFlags, parentFlags [engine.CardLimit]uint8
	// By key: the tableau's heads, its free parents, and those of them on top.
	demand, supply, onTop [engine.CardLimit]uint8

	tops, heads, free engine.CardSet // of the whole tableau
	// toCome may yet be drawn, and soon are one or two cards from going home.
	toCome, needed, soon engine.CardSet
	// children fit on a top card, and moving can be picked up.
	children, moving engine.CardSet
	// scarce cards are neither in a run nor on the waste's top, nor to come.
	scarce engine.CardSet
	// wanted are the parents of a run's head or the waste's top that has none on top.
	wanted engine.CardSet
	// taken[n] holds the cards that have a free parent in more than n piles, or one to come.
	taken [3]engine.CardSet
	// blocking holds the parents of the tableau's blockers.
	blocking engine.CardSet
	// stranded are the tableau's heads that have no parent free or to come.
	stranded engine.CardSet
	// carry is the longest run that can change parents, in one move or several.
	carry uint8
}

// A card's flags on its way home.
const (
	flagPlayable = iota
	flagSoon
	flagFollows
	flagNextAtHand
	flagNextNear
	flagCopyHome
	flagCopyToCome
	flagEqualToCome
)

var homeFlagNames = [...]string{
	flagPlayable: "playable", flagSoon: "soon", flagFollows: "follows", flagNextAtHand: "next_at_hand",
	flagNextNear: "next_near", flagCopyHome: "copy_home", flagCopyToCome: "copy_to_come",
	flagEqualToCome: "equal_to_come",
}

// A card's flags as a child.
const (
	flagParentOnTop = iota
	flagFills
	flagParentUnder
	flagParentBuried
	flagParentToCome
	flagParentNearInStock
	flagParentNearInWaste
	flagParentInWaste
)

var childFlagNames = [...]string{
	flagParentOnTop: "parent_on_top", flagFills: "fills", flagParentUnder: "parent_under",
	flagParentBuried: "parent_buried", flagParentToCome: "parent_to_come",
	flagParentNearInStock: "parent_near_in_stock", flagParentNearInWaste: "parent_near_in_waste",
	flagParentInWaste: "parent_in_waste",
}

// A card's flags as a parent.
const (
	flagChildLeadsRun = iota
	flagChildIsNextHead
	flagChildOnWaste
	flagChildNearInWaste
	flagChildInWaste
	flagChildNearInStock
	flagChildToCome
	flagLastParent
)

var parentFlagNames = [...]string{
	flagChildLeadsRun: "child_leads_run", flagChildIsNextHead: "child_is_next_head",
	flagChildOnWaste: "child_on_waste", flagChildNearInWaste: "child_near_in_waste",
	flagChildInWaste: "child_in_waste", flagChildNearInStock: "child_near_in_stock", flagChildToCome: "child_to_come",
	flagLastParent: "last_parent",
}

func (r *relations) relate(v *engine.View, piles []stack, waste, stock *stack) {
	all := v.Cards()
	r.toCome = v.UnseenCards() | stock.run | stock.buried
	inWaste, wasteClose, stockClose := waste.run|waste.buried, waste.run|waste.near, stock.run|stock.near
	if v.RedealsLeft() > 0 {
		r.toCome |= inWaste
	}
	served := v.Children(r.toCome)
	once, twice, thrice := served, served, served

	// One loop would have more sums than the processor has registers.
	var tops, runs, runHeads, unders, nextHeads, heads, free, blockers engine.CardSet
	for i := range piles {
		s := &piles[i]
		tops |= s.top.Set()
		runs |= s.run
		runHeads |= s.head.Set()
		unders |= s.under.Set()
		nextHeads |= s.nextHead
		heads |= s.heads
		free |= s.free
		blockers |= s.blockers
	}
	var demand, supply keyCounts
	for i := range piles {
		s := &piles[i]
		once, twice, thrice = once|s.takes, twice|once&s.takes, thrice|twice&s.takes
		demand.add(&s.demand)
		supply.add(&s.supply)
		r.onTop[v.ChildKey(s.top)]++
	}
	demand.spell(&r.demand)
	supply.spell(&r.supply)
	tops, runHeads, unders = tops&all, runHeads&all, unders&all
	r.tops, r.heads, r.free, r.taken = tops, heads|runHeads, free|tops, [3]engine.CardSet{once, twice, thrice}
	lastChance := r.fewParents(waste, 1) &^ r.fewParents(waste, 0)
	for i := range piles {
		stranded := r.fewParents(&piles[i], 0)
		r.stranded |= stranded
		lastChance |= r.fewParents(&piles[i], 1) &^ stranded
	}

	var fills engine.CardSet
	if r.carry = 1; v.EmptyPiles() != 0 {
		if fills = v.Fillers(); v.FillsAny() {
			r.carry = 1 << min(bits.OnesCount16(v.EmptyPiles()), 4) // no run is longer
		}
	}
	atHand := tops | waste.run
	if r.moving = atHand; v.RunMoves() {
		r.moving, r.carry = runHeads|waste.run, engine.King
	}
	var copyHome engine.CardSet
	for suit := range r.progress {
		high, low := v.Foundations(engine.Suit(suit))
		r.progress[suit] = &progressColumns[high*(high+1)/2+low]
		copyHome |= engine.Suit(suit).UpTo(high)
	}
	r.needed = v.Needed()
	next := r.needed << 1 & all
	r.soon = next | next<<1&all
	r.children = v.Children(tops)
	r.scarce = all &^ (runs | waste.run | r.toCome)
	r.wanted = v.Parents((runHeads | waste.run) &^ r.children)
	r.blocking = v.Parents(blockers)

	transpose(&r.homeFlags, &flagSets{
		flagPlayable: r.needed, flagSoon: next, flagFollows: (r.needed & atHand) << 1, flagNextAtHand: atHand >> 1,
		flagNextNear: (runs | unders | wasteClose | stockClose) >> 1, flagCopyHome: copyHome,
		flagCopyToCome: r.toCome, flagEqualToCome: v.Parents(served),
	})
	transpose(&r.childFlags, &flagSets{
		flagParentOnTop: r.children, flagFills: fills, flagParentUnder: v.Children(unders), flagParentBuried: v.Children(free),
		flagParentToCome: served, flagParentNearInStock: v.Children(stockClose),
		flagParentNearInWaste: v.Children(wasteClose), flagParentInWaste: v.Children(inWaste),
	})
	transpose(&r.parentFlags, &flagSets{
		flagChildLeadsRun: v.Parents(runHeads), flagChildIsNextHead: v.Parents(nextHeads), flagChildOnWaste: v.Parents(waste.run),
		flagChildNearInWaste: v.Parents(wasteClose), flagChildInWaste: v.Parents(inWaste),
		flagChildNearInStock: v.Parents(stockClose), flagChildToCome: v.Parents(r.toCome), flagLastParent: v.Parents(lastChance),
	})
}

// fewParents returns the heads of s, Kings aside, that have no parent to come and a
// free one in at most n other piles, where n is 0 or 1.
func (r *relations) fewParents(s *stack, n int) engine.CardSet {
	enough := r.taken[n]&^s.takes | r.taken[n+1]
	return s.needy &^ enough
}
