package buried

import "github.com/patience/patience/engine"

// describeDig says how far pile i could be cleared if no other were touched. Each card uses up
// a free parent and becomes one, or goes home: a buried card at once, and one of the run only
// for want of a parent.
func (t *tableau) describeDig(out *Row, i int) {
	pile, head, needed := t.Pile(i), t.head(i), t.Needed()
	parents, open := t.parents, t.open
	take := func(key engine.Card) {
		if parents[key]--; parents[key] == 0 {
			open &^= key.Set()
		}
	}
	take(t.ChildKey(t.Top(i)))

	var opened engine.CardSet
	j, homes := len(pile)-1, 0
	for ; j >= 0; j-- {
		c := pile[j]
		if hasParent := parents[t.Key(c)] > 0; needed.Has(c) && (j < head || !hasParent) {
			needed |= c.Set() << 1
			homes++
		} else if hasParent {
			take(t.Key(c))
			parents[t.ChildKey(c)]++
			open |= offer(t.View, c)
		} else {
			out[digStop] = rank(c)
			break
		}
		if j > head {
			continue
		}
		now := open
		if j > 0 {
			now |= offer(t.View, pile[j-1])
		}
		gain := float32(min(max(now.Len()-t.open.Len(), -2), 2)+2) / 4
		if j == head {
			out[digFirstGain] = gain
		}
		out[digBestGain], opened = max(out[digBestGain], gain), opened|now&^t.open
	}

	unblocked := 0
	for other := range t.NumPiles() {
		if other != i && len(t.Pile(other)) > 0 && opened.Has(t.Key(t.Pile(other)[t.head(other)])) {
			unblocked++
		}
	}
	out[digs], out[digCards], out[digHomes] = flag(j < head), few(head-j), few(homes)
	out[digEmpties], out[digUnblocks] = flag(j < 0), few(unblocked)
}
