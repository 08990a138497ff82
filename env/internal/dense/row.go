package dense

import (
	"slices"

	"github.com/patience/patience/engine"
)

// A stack's row holds its top card, the card under that, the head of its run, the stack's
// own columns, and then how it stands to the other stacks.
const (
	underStart    = cardWidth
	headStart     = underStart + cardWidth
	stackStart    = headStart + headWidth
	relationStart = stackStart + stackWidth
)

// The columns from relationStart.
const (
	relRunCarries = iota
	relRunPlayable
	relNearPlayable
	relWouldBlock
	relScarcePlayable
	relScarceSoon
	relWantedParents
	relMovableHeads
	relStrandedHeads
)

var relationNames = [...]string{
	relRunCarries: "run_carries", relRunPlayable: "run_playable", relNearPlayable: "near_playable",
	relWouldBlock: "would_block", relScarcePlayable: "scarce_playable", relScarceSoon: "scarce_soon",
	relWantedParents: "wanted_parents", relMovableHeads: "movable_heads", relStrandedHeads: "stranded_heads",
}

// StackNames names the columns of a stack's row.
func StackNames() []string {
	card := cardNames()
	return slices.Concat(
		prefixed("top", card), prefixed("under", card), prefixed("head", card[:headWidth]), stackNames[:], relationNames[:])
}

func prefixed(prefix string, names []string) (all []string) {
	for _, name := range names {
		all = append(all, prefix+"."+name)
	}
	return all
}

// writeRows writes every stack's row. It is the twin of rowsAVX2.
func (e *Encoder) writeRows(dst []float32, v *engine.View, r *relations) {
	var f cardFlags
	f.set(v, &r.flags)
	for i := range len(dst) / Width {
		row, s, m := (*[Width]float32)(dst[i*Width:]), &e.stacks[i], &r.masks
		e.writeCard((*[cardWidth]float32)(row[:]), &f, &s.top)
		e.writeCard((*[cardWidth]float32)(row[underStart:]), &f, &s.under)
		e.writeHead((*[headWidth]float32)(row[headStart:]), &f, &s.head)
		copy(row[stackStart:], s.columns[:])

		out := row[relationStart:]
		out[relRunCarries], out[relRunPlayable] = flag(s.size <= r.carry), flag(s.runBelowTop&m.runBelowTop != 0)
		out[relNearPlayable], out[relWouldBlock] = flag(s.near&m.near != 0), flag(s.wouldBlock&m.wouldBlock != 0)
		out[relScarcePlayable], out[relScarceSoon] = scaled(s.buriedAgain&m.buriedAgain), scaled(s.buried&m.buried)
		out[relWantedParents], out[relMovableHeads] = scaled(s.free&m.free), scaled(s.heads&m.heads)
		out[relStrandedHeads] = scaled(s.headsWithParent&m.headsWithParent | s.headsWithoutParent&m.headsWithoutParent)
	}
}
