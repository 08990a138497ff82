package macro

import (
	"encoding/binary"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/seed"
)

// maxSlots is the most cards of one rank.
const maxSlots = engine.MaxDecks * engine.NumSuits

// An assignment gives a suit to each frozen slot of one rank, two bits for each, the
// slots counted in the order of their piles. The rank's other loose cards are mobile.
type assignment uint16

func (s assignment) suit(slot uint8) engine.Suit { return engine.Suit(s >> (2 * slot) & 3) }

// insert opens a slot, and moves the later ones up.
func (s assignment) insert(slot uint8, suit engine.Suit) assignment {
	below := s.before(slot)
	return (s-below)<<2 | assignment(suit)<<(2*slot) | below
}

// remove closes a slot, and moves the later ones down.
func (s assignment) remove(slot uint8) assignment {
	above := s >> (2*slot + 2)
	return above<<(2*slot) | s.before(slot)
}

// before returns the slots before one.
func (s assignment) before(slot uint8) assignment { return s & (1<<(2*slot) - 1) }

// An edit is something that happens to the loose cards of one rank.
type edit struct {
	kind editKind
	slot uint8
	suit engine.Suit
}

type editKind uint8

const (
	arrive  editKind = iota // a card of the suit becomes mobile
	depart                  // a mobile card of the suit goes home
	freeze                  // any mobile card takes a new slot
	thaw                    // the slot's card becomes mobile
	fixSuit                 // the slot's card must be of the suit
)

const numEdits = 2*engine.NumSuits + 2*maxSlots + maxSlots*engine.NumSuits

func (e edit) index() int {
	switch e.kind {
	case arrive, depart:
		return int(e.kind-arrive)*engine.NumSuits + int(e.suit)
	case freeze, thaw:
		return 2*engine.NumSuits + int(e.kind-freeze)*maxSlots + int(e.slot)
	}
	return 2*engine.NumSuits + 2*maxSlots + int(e.slot)*engine.NumSuits + int(e.suit)
}

// A suitSet holds every assignment of one rank that the player could have arranged.
type suitSet struct {
	loose       [engine.NumSuits]uint8 // the rank's loose cards, by suit
	slots       uint8
	assignments []assignment // sorted

	// The suits that some assignment leaves mobile, or gives to a slot, suit s in bit s.
	mobile uint8
	inSlot [maxSlots]uint8
	stuck  engine.CardSet // as cards of rank 0, to be shifted: the suits with a loose card that no assignment leaves mobile
	hash   uint64         // unlike its id, it is the same in every table
	// splits has, for each choice of the cards to leave mobile, the first assignment that does so.
	splits []split
	next   [numEdits]atomic.Uint32 // by edit, 1 + the id of the set that it leads to, once known
}

type split struct {
	assignment
	mobile [engine.NumSuits]uint8
}

// mobileIn returns, by suit, the number of cards that an assignment leaves mobile.
func (set *suitSet) mobileIn(s assignment) [engine.NumSuits]uint8 {
	mobile := set.loose
	for slot := range set.slots {
		mobile[s.suit(slot)]--
	}
	return mobile
}

// after appends what an edit makes of one of the set's assignments.
func (set *suitSet) after(dst []assignment, s assignment, e edit) []assignment {
	switch {
	case e.kind == freeze:
		for suit, n := range set.mobileIn(s) {
			if n > 0 {
				dst = append(dst, s.insert(e.slot, engine.Suit(suit)))
			}
		}
	case e.kind == thaw:
		dst = append(dst, s.remove(e.slot))
	case e.kind == arrive, e.kind == depart && set.mobileIn(s)[e.suit] > 0, e.kind == fixSuit && s.suit(e.slot) == e.suit:
		dst = append(dst, s)
	}
	return dst
}

// A suitsID names a suitSet; 0 is that of a rank with no loose card.
type suitsID uint32

// suitSets stores each distinct set once and remembers where edits lead, so that
// a position holds a number for each rank and an edit costs a look-up. Goroutines may share it.
type suitSets struct {
	sets  atomic.Pointer[[]*suitSet]
	bytes atomic.Int64

	adding sync.Mutex
	ids    map[string]suitsID
}

func newSuitSets() *suitSets {
	all := &suitSets{ids: map[string]suitsID{}}
	all.sets.Store(new([]*suitSet))
	all.intern(&suitSet{assignments: []assignment{0}})
	return all
}

// keptSuitBytes is the size beyond which a table is not used for a new root.
const keptSuitBytes = 16 << 20

func (all *suitSets) full() bool { return all.bytes.Load() > keptSuitBytes }

// shared is the table of all paths and forests, of which there may be thousands. It is nil
// once it is full, so that it goes with the last that uses it.
var shared atomic.Pointer[suitSets]

func sharedSuitSets() *suitSets {
	all := shared.Load()
	if all == nil {
		all = newSuitSets()
		shared.Store(all)
	}
	return all
}

func (all *suitSets) at(id suitsID) *suitSet { return (*all.sets.Load())[id] }

func (all *suitSets) apply(id suitsID, e edit) suitsID {
	from := all.at(id)
	next := &from.next[e.index()]
	if next.Load() == 0 {
		next.Store(1 + uint32(all.intern(from.edited(e))))
	}
	return suitsID(next.Load() - 1)
}

// edited returns the cards and the assignments of the set that an edit leads to.
func (set *suitSet) edited(e edit) *suitSet {
	next := &suitSet{loose: set.loose, slots: set.slots}
	switch e.kind {
	case arrive:
		next.loose[e.suit]++
	case depart:
		next.loose[e.suit]--
	case freeze:
		next.slots++
	case thaw:
		next.slots--
	case fixSuit:
	}
	for _, s := range set.assignments {
		next.assignments = set.after(next.assignments, s, e)
	}
	slices.Sort(next.assignments)
	next.assignments = slices.Compact(next.assignments)
	return next
}

func (all *suitSets) intern(set *suitSet) suitsID {
	key := append(slices.Clone(set.loose[:]), set.slots)
	for _, s := range set.assignments {
		key = binary.LittleEndian.AppendUint16(key, uint16(s))
	}
	all.adding.Lock()
	defer all.adding.Unlock()
	if id, ok := all.ids[string(key)]; ok {
		return id
	}
	set.summarize()
	for _, b := range key {
		set.hash = seed.Mix(set.hash + 1 + uint64(b))
	}
	const overhead = 400 // the set itself and its entry in the map
	if all.bytes.Add(int64(overhead+len(key)+2*cap(set.assignments))) > keptSuitBytes {
		shared.CompareAndSwap(all, nil)
	}
	sets := append(*all.sets.Load(), set)
	all.ids[string(key)] = suitsID(len(sets) - 1)
	all.sets.Store(&sets)
	return suitsID(len(sets) - 1)
}

// summarize fills in what follows from the assignments.
func (set *suitSet) summarize() {
	for _, s := range set.assignments {
		left := set.mobileIn(s)
		for slot := range set.slots {
			set.inSlot[slot] |= 1 << s.suit(slot)
		}
		for suit, n := range left {
			set.mobile |= min(n, 1) << suit
		}
		if !slices.ContainsFunc(set.splits, func(other split) bool { return other.mobile == left }) {
			set.splits = append(set.splits, split{s, left})
		}
	}
	for suit, n := range set.loose {
		if n > 0 && set.mobile>>suit&1 == 0 {
			set.stuck |= engine.NewCard(0, engine.Suit(suit)).Set()
		}
	}
}
