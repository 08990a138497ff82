package grouped

import (
	"math/bits"

	"github.com/patience/patience/engine"
)

// counts holds the number of a key's cards in each zone, four bits for each, so that one addition counts
// a card wherever it lies. A zone is the place of its lowest bit.
type counts uint32

const (
	onTop  = 4 * iota // a pile's top fixed card
	second            // under that
	near              // the next two
	deep
	inWasteZone
	toCome // in the stock
	isLoose
)

// in returns the count of a zone, and upTo those of each zone with the zones before it.
func (c counts) in(zone int) uint8 { return uint8(c >> zone & 15) }
func (c counts) upTo() counts      { return c * 0x11111 }

// zoneOfDepth is by the number of fixed cards above a card.
var zoneOfDepth = func() (zones [256]counts) {
	for depth := range zones {
		zones[depth] = 1 << [...]int{onTop, second, near, near, deep}[min(depth, 4)]
	}
	return zones
}()

// Reaches grade how near a card's nearest free parent is.
const (
	parentReady = iota
	parentSecond
	parentNear
	parentDeep
	parentInTalon
	noParent
	reaches

	reachUnit = 16
)

var (
	reachOfZone = [8]uint8{parentReady, parentSecond, parentNear, parentDeep, parentInTalon, parentInTalon, noParent}
	// nearness coarsens a reach: a parent is ready, may come, or is not to be had.
	nearness = [reachUnit]int{0, 1, 1, 1, 1, 2}
)

// findParents counts, for each key, the parents that its cards could go to, and sets its footing. On top,
// only the spare ones count.
func (s *analysis) findParents() {
	const bitsOfZone = 4
	spare := s.p.Spare()
	for _, key := range s.rules.keys {
		key %= engine.CardLimit
		// A card's parents have the suits of its children, and are two ranks above them.
		parents := s.byKey[(s.rules.child[key]+2)%engine.CardLimit]&^15 | counts(max(int(spare[key]), 0))
		// The bit of isLoose stops the count if there is no parent.
		zone := uint(bits.TrailingZeros32(uint32(parents|1<<isLoose))) / bitsOfZone
		s.parents[key], s.footing[key] = parents, uint8(key.Rank()-1)+reachUnit*reachOfZone[zone%8]
	}
}

func (s *analysis) reach(c engine.Card) int { return int(s.footing[s.rules.key[c]] / reachUnit) }
