package dense

import (
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/bit"
)

// relations are what the rows of one tensor share. They are found on sets of cards,
// so that one step serves every card at once. See [stack] for the words.
type relations struct {
	flags flagSets
	// masks holds the cards that a stack's last columns count of each of its first [sets].
	masks sets
	// carry is the longest run that can change parents, in one move or several.
	carry float32
	// stranded are the tableau's heads that have no parent free or to come.
	stranded engine.CardSet
}

// flagSets holds a set of cards for each of a byte's flags, and each kind of flag.
type flagSets [numFlags][4]engine.CardSet

const numFlags = 8

// The kinds of flag. A card has
const (
	childFlags  = iota // these if one of its parents is in the set,
	homeFlags          // these if it is itself,
	parentFlags        // and the rest if one of its children is.
	lastFlags          // Only the first of these is used, for child_blocks.
)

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

func (r *relations) relate(v *engine.View, t *tableau, waste, stock *stack, copyHome engine.CardSet) {
	all, needed := v.Cards(), v.Needed()
	inWaste, wasteClose, stockClose := waste.topSet|waste.buried, waste.topSet|waste.near, stock.topSet|stock.near
	toCome := v.UnseenCards() | stock.topSet | stock.buried | bit.If(v.RedealsLeft() > 0, inWaste)

	// These cards have a free parent in at least so many piles, or one to come.
	coming := v.Children(toCome)
	once, twice, thrice := coming|t.takes, coming|t.takenTwice, coming|t.takenThrice
	// A head whose own pile is one of those needs one pile more.
	r.stranded = t.headsWithoutParent&^once | t.headsWithParent&^twice
	lastChance := (t.headsWithoutParent|waste.headsWithoutParent)&once&^twice | t.headsWithParent&twice&^thrice

	var fills engine.CardSet
	r.carry = 1
	if v.EmptyPiles() != 0 {
		fills = bit.If(v.Fillers() != 0, engine.Kings)
		if v.FillsAny() {
			fills = engine.AllCards
			// Each space doubles the run that single moves can carry, and four carry any.
			r.carry = float32(int(1) << min(bits.OnesCount16(v.EmptyPiles()), 4))
		}
	}
	atHand, leading := t.topSet|waste.topSet, t.headSet|waste.topSet
	moving := atHand
	if v.RunMoves() {
		moving, r.carry = leading, engine.King
	}
	// A shift by one raises every card of a set by a rank; see [engine.CardSet].
	next, children := needed<<1&all, v.Children(t.topSet)
	// Scarce cards are neither in a run nor on the waste's top, nor to come.
	scarce := all &^ (t.run() | waste.topSet | toCome)

	m := &r.masks
	m.runBelowTop, m.near, m.wouldBlock = needed, needed, moving
	m.buriedAgain, m.buried = scarce&needed, scarce&(next|next<<1)
	m.free, m.heads = v.Parents(leading&^children), children
	m.headsWithoutParent, m.headsWithParent = ^once, ^twice

	f := &r.flags
	f[flagPlayable][homeFlags], f[flagSoon][homeFlags], f[flagFollows][homeFlags] = needed, next, (needed&atHand)<<1
	f[flagNextAtHand][homeFlags], f[flagNextNear][homeFlags] = atHand>>1, (t.run()|t.underSet|wasteClose|stockClose)>>1
	f[flagCopyHome][homeFlags], f[flagCopyToCome][homeFlags], f[flagEqualToCome][homeFlags] = copyHome, toCome, v.Parents(coming)

	// The cards that fill a space are the children of those a rank higher, a King's too.
	f[flagParentOnTop][childFlags], f[flagFills][childFlags] = t.topSet, fills<<1
	f[flagParentUnder][childFlags], f[flagParentBuried][childFlags], f[flagParentToCome][childFlags] = t.underSet, t.free, toCome
	f[flagParentNearInStock][childFlags], f[flagParentNearInWaste][childFlags], f[flagParentInWaste][childFlags] = stockClose, wasteClose, inWaste

	f[flagChildLeadsRun][parentFlags], f[flagChildIsNextHead][parentFlags], f[flagChildOnWaste][parentFlags] = t.headSet, t.nextHead, waste.topSet
	f[flagChildNearInWaste][parentFlags], f[flagChildInWaste][parentFlags], f[flagChildNearInStock][parentFlags] = wasteClose, inWaste, stockClose
	f[flagChildToCome][parentFlags], f[flagLastParent][parentFlags], f[0][lastFlags] = toCome, lastChance, t.blockers
}
