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

// The columns from relationStart. The first four are flags, which are written at once.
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

func (r *relations) writeStack(row *[Width]float32, v *engine.View, s *stack) {
	r.writeCard((*[cardWidth]float32)(row[:]), v, s.top)
	r.writeCard((*[cardWidth]float32)(row[underStart:]), v, s.under)
	r.writeHead((*[headWidth]float32)(row[headStart:]), v, s.head)
	copy4(row[stackStart:], s.columns[:])
	copy4(row[stackStart+4:], s.columns[4:])
	copy4(row[relationStart-4:], s.columns[stackWidth-4:])

	// An empty stack's size-1 wraps round, so it never carries.
	out := row[relationStart:]
	copy4(out, bitColumns[bit(s.size-1 < r.carry)<<relRunCarries|has(s.run&^s.top.Set()&r.needed)<<relRunPlayable|
		has(s.near&r.needed)<<relNearPlayable|has(s.spoilers&r.moving)<<relWouldBlock][:])
	out[relScarcePlayable], out[relScarceSoon] = scaled(s.buried&r.needed&r.scarce), scaled(s.buried&r.soon&r.scarce)
	out[relWantedParents], out[relMovableHeads] = scaled(s.free&r.wanted), scaled(s.heads&r.children)
	out[relStrandedHeads] = scaled(r.fewParents(s, 0))
}
