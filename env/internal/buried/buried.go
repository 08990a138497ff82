package buried

import (
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/bit"
)

// The planes of a pile. Trained models depend on their order and their meaning.
const (
	topCopy = iota
	topOnlyParent
	topOneParent
	topUrgency
	topEssential
	topDelays
	topHastens

	headWave
	headCopy
	bottomWave
	bottomStuck

	digs
	digCards
	digHomes
	digEmpties
	digFirstGain
	digBestGain
	digUnblocks
	digStop

	nextRank
	nextKing
	nextUrgency
	nextEquals
	nextChildren
	nextParents

	buriedCards
	buriedNone
	buriedUrgent
	buriedScarce
	buriedScarceSum
	buriedParents
	buriedUnderKing

	// Width is the number of planes in a row.
	Width
)

// The planes of the whole position.
const (
	anyStuck = iota
	wavesFew
	wavesMany
	openKeys
)

// A Row holds the planes of a pile, or of the whole position. Each is from 0 to 1.
type Row [Width]float32

// Planes describes a position.
type Planes struct {
	Piles [engine.MaxPiles]Row
	Whole Row
}

// A spot is where a card lies: its pile, and its height there from 0.
type spot struct{ pile, at uint8 }

// A tableau holds what the planes of all piles draw on.
type tableau struct {
	*engine.View
	// By key, the free parents on top of a pile, and the cards that lie on no parent.
	parents, heads [engine.CardLimit]int8
	// open holds the keys that have a free parent.
	open engine.CardSet
	// By card, where its copies lie.
	copies [engine.CardLimit]uint8
	spots  [engine.CardLimit][2]spot

	wave  waveMap
	waves waves
}

// Describe fills p from v. It allocates nothing.
func (p *Planes) Describe(v *engine.View) {
	t := tableau{View: v}
	for i := range v.NumPiles() {
		t.read(i)
	}
	t.waves = sendWaves(v, noPile, &t.wave)

	*p = Planes{}
	for i := range v.NumPiles() {
		if len(v.Pile(i)) > 0 {
			t.describeRun(&p.Piles[i], i)
			t.describeDig(&p.Piles[i], i)
			t.describeBuried(&p.Piles[i], i)
		}
	}
	p.Whole[anyStuck] = flag(t.waves.stuck > 0)
	p.Whole[wavesFew], p.Whole[wavesMany] = few(t.waves.sum/20), min(1, float32(t.waves.sum)/600)
	p.Whole[openKeys] = float32(t.open.Len()) / engine.MaxPiles
}

func (t *tableau) read(i int) {
	pile := t.Pile(i)
	for j, c := range pile {
		t.spots[c][t.copies[c]] = spot{uint8(i), uint8(j)}
		t.copies[c]++
		if j == 0 || !t.Fits(c, pile[j-1]) {
			t.heads[t.Key(c)]++
		}
	}
	if len(pile) > 0 {
		t.parents[t.ChildKey(t.Top(i))]++
		t.open |= offer(t.View, t.Top(i))
	}
}

// head returns the height of the first card of a pile's run, which is the number of buried cards.
func (t *tableau) head(i int) int { return len(t.Pile(i)) - t.Run(i) }

// urgency is 1 for a card that can go home, and falls with the cards that must go before it.
func (t *tableau) urgency(c engine.Card) float32 {
	before, low := t.Foundations(c.Suit())
	if c.Rank() <= before {
		before = low
	}
	return 2 / float32(c.Rank()-before+1)
}

// scarcity says how hard the other copy of a card is to get at: 0 on top, and 1 if the tableau has none.
func (t *tableau) scarcity(i, at int) float32 {
	c := t.Pile(i)[at]
	if t.copies[c] < 2 {
		return 1
	}
	other := t.spots[c][0]
	if other == (spot{uint8(i), uint8(at)}) {
		other = t.spots[c][1]
	}
	i, at = int(other.pile), int(other.at)
	if at == len(t.Pile(i))-1 {
		return 0
	}
	return few(2*int(t.wave[i][at+1]) + max(0, t.head(i)-at))
}

func (t *tableau) describeRun(out *Row, i int) {
	top, head := t.Top(i), t.head(i)
	out[topCopy], out[headCopy] = t.scarcity(i, len(t.Pile(i))-1), t.scarcity(i, head)
	out[topOnlyParent], out[topOneParent] = flag(t.parents[t.ChildKey(top)] == 1), flag(t.parents[t.Key(top)] == 1)
	if top.Rank() < engine.King && t.copies[top+1] > 0 {
		out[topUrgency] = t.urgency(top)
	}
	if t.Needed().Has(top) {
		var unused waveMap
		without := sendWaves(t.View, i, &unused)
		out[topEssential] = flag(without.stuck > t.waves.stuck)
		out[topDelays], out[topHastens] = few((without.sum-t.waves.sum+1)/2), few((t.waves.sum-without.sum+1)/2)
	}
	out[headWave], out[bottomWave], out[bottomStuck] = few(int(t.wave[i][head])), few(int(t.wave[i][0])), flag(t.wave[i][0] == never)
}

func (t *tableau) describeBuried(out *Row, i int) {
	pile, head := t.Pile(i), t.head(i)
	if head == 0 {
		out[buriedNone] = 1
		return
	}
	next := pile[head-1]
	out[nextRank], out[nextKing], out[nextUrgency] = rank(next), flag(next.Rank() == engine.King), t.urgency(next)
	out[nextEquals], out[nextChildren] = few(int(t.parents[t.ChildKey(next)])), few(int(t.heads[t.ChildKey(next)]))
	out[nextParents] = few(int(t.parents[t.Key(next)]))

	var scarce, parents, underKing float32
	for j, king := head-1, pile[head].Rank() == engine.King; j >= 0; j-- {
		c, depth := pile[j], float32(head-j)
		urgency, scarcity, nearness := t.urgency(c), t.scarcity(i, j), 4/(3+depth)
		out[buriedUrgent] = max(out[buriedUrgent], urgency*nearness)
		out[buriedScarce] = max(out[buriedScarce], urgency*scarcity*nearness)
		// The conversion forbids a fused multiply-add, so all platforms agree.
		scarce += float32(urgency * urgency * scarcity)
		if king {
			underKing += urgency
		} else if offer(t.View, c)&^t.open != 0 {
			parents += 1 / (1 + depth)
		}
		king = king || c.Rank() == engine.King
	}
	out[buriedCards], out[buriedScarceSum] = few(head), scarce/(scarce+1)
	out[buriedParents], out[buriedUnderKing] = parents/(parents+1), underKing/(underKing+1)
}

// offer returns the key of the cards that fit on c, as a set, which is empty for an Ace.
func offer(v *engine.View, c engine.Card) engine.CardSet {
	if c.Rank() == engine.Ace {
		return 0
	}
	return v.ChildKey(c).Set()
}

func rank(c engine.Card) float32 { return float32(c.Rank()) / engine.King }

// few squeezes a count into the range from 0 to 1.
func few(n int) float32 { return float32(max(n, 0)) / float32(max(n, 0)+2) }

func flag(b bool) float32 { return float32(bit.Of(b)) }
