package grouped

import (
	"math/bits"

	"github.com/patience/patience/internal/bit"
	"github.com/patience/patience/internal/feature"
)

const (
	wasteDepths = 4  // the nearest grades of feature.WasteGrade, or all of them in twos
	talonTops   = 4  // the top two cards of the waste and of the stock
	talonSizes  = 27 // the stock and the cards home in fours, and the waste in twos
	openCounts  = 16 // keys with a spare parent
	leftCounts  = 6  // see feature.LeftGrade
)

var (
	// Of a card that is in the waste for good.
	wasteRank    = feature.Declare(ranks, reaches, wasteDepths, yesOrNo) // whether it is a parent of the card beneath
	wasteBlocks  = feature.Declare(feature.Blockings, efforts, feature.Roles, nearnesses)
	wasteUrgent  = feature.Declare(ranks, urgencies, wasteDepths) // of the most urgent card beneath
	wasteOutcome = feature.Declare(feature.Leavings, feature.Blockings, urgencies)
	// Of a card that will be drawn, by whether it is in the stock or the waste.
	drawRank   = feature.Declare(yesOrNo, ranks, drawOutcomes, reaches)
	drawBlocks = feature.Declare(yesOrNo*drawOutcomes, feature.Blockings, efforts, feature.Roles)
	drawTop    = feature.Declare(talonTops, ranks, reaches)
	// Of the position.
	stockSize   = feature.Declare(feature.Phases, talonSizes)
	wasteSize   = feature.Declare(feature.Phases, talonSizes)
	numSpaces   = feature.Declare(feature.Phases, spaceCounts)
	numEmpty    = feature.Declare(spaceCounts) // the piles that are in fact empty
	blindDraw   = feature.Declare(feature.Phases)
	numHome     = feature.Declare(talonSizes)
	numFixed    = feature.Declare(cardCounts)
	numOpen     = feature.Declare(openCounts)
	waveLeft    = feature.Declare(stages, cardCounts)
	numStuck    = feature.Declare(feature.Phases, cardCounts)
	numStranded = feature.Declare(feature.Phases, cardCounts)
	numDelayed  = feature.Declare(feature.Phases, cardCounts)
	numLeft     = feature.Declare(feature.Phases, leftCounts, leftCounts) // the stuck and the stranded together
)

// whole adds the groups of the waste, of the cards to be drawn, and of the totals.
func (s *analysis) whole(out list) list {
	out, kind := out.begin()
	var start int
	var under feature.Beneath // the cards that lie in the waste for good, or will
	next := s.numFixed()
	if s.phase != feature.FirstPass && next < s.wasteEnd {
		out, start = out.begin()
		out = s.lastWaste(out, s.cards[next:s.wasteEnd], &under)
		if s.rules.FillsAny() {
			out = s.pressure(out, s.cards[next:s.wasteEnd])
		}
		out.end(kind, start)
		next = s.wasteEnd
	}
	if next < s.seenEnd {
		out, start = out.begin()
		out = s.draws(out, next, &under)
		out.end(kind, start)
	}
	out, start = out.begin()
	out = s.totals(out)
	out.end(kind, start)
	return out
}

var wasteTerms, drawTerms cardTerms

func init() {
	wasteTerms.tabulate(&wasteTerms.footing, func(g grades) feature.Quad {
		depth := max(g.place-inWaste, 0)
		return feature.Pack(wasteRank.At4(g.rank, g.reach, feature.Clip(depth, wasteDepths), g.linked),
			wasteBlocks.At4(g.blocks, g.effort, g.role, g.nearness), wasteUrgent.At3(g.rank, g.urgency, depth/2),
			wasteOutcome.At3(g.outcome, g.blocks, g.need))
	})
	drawTerms.tabulate(&drawTerms.footing, func(g grades) feature.Quad {
		stock := bit.Of(g.place >= inStock)
		return feature.Pack(drawRank.At4(stock, g.rank, g.outcome, g.reach), drawBlocks.At4(stock*drawOutcomes+g.outcome, g.blocks, g.effort, g.role))
	})
}

// lastWaste describes a waste that will not be turned over, and adds its cards to under.
func (s *analysis) lastWaste(out list, cards []feature.Card, under *feature.Beneath) list {
	var urgent urgents
	for i, t := 0, &wasteTerms; i < len(cards); i++ {
		c := &cards[i]
		cover := under.Of(c.Card)
		under.Add(c, cover)
		out = out.put(t.of(s, c, cover)+t.place[c.Place]+t.site[c.Site]+t.outcome[c.Outcome]+t.urgent[urgent.least()], 3+bit.Of(s.foreseen))
		urgent = urgent.with(c)
		s.stranded += bit.Of(c.Outcome == feature.Stays)
	}
	return out
}

// draws describes the cards that will be drawn in a known order, from the index next.
func (s *analysis) draws(out list, next int, under *feature.Beneath) list {
	for i := max(next, s.wasteEnd-2); i < min(s.seenEnd, s.wasteEnd-2+talonTops); i++ {
		c := s.cards.At(i)
		out = out.add(drawTop.At3(i-s.wasteEnd+2, c.Rank()-1, s.reach(c)))
	}
	for t := &drawTerms; next < s.seenEnd; next++ {
		c := s.cards.At(next)
		cover := under.Of(c.Card)
		out = out.put(t.of(s, c, cover)+t.place[c.Place]+t.outcome[c.Outcome], 2)
		s.delayed += bit.Of(c.Outcome == feature.Waits)
		if c.Outcome == feature.Stays {
			under.Add(c, cover)
			s.stranded++
		}
	}
	return out
}

func (s *analysis) totals(out list) list {
	p := s.p
	out = out.add(stockSize.At2(s.phase, (len(p.KnownStock())+p.Hidden()+3)/4))
	out = out.add(wasteSize.At2(s.phase, feature.Clip((len(p.Waste())+1)/2, talonSizes)))
	out = out.add(numSpaces.At2(s.phase, feature.Clip(p.Spaces(), spaceCounts)))
	out = out.add(numHome.At1(p.NumHome() / 4))
	out = out.add(numFixed.At1(int(countGrade[uint8(s.numFixed())])))
	out = out.add(numOpen.At1(feature.Clip((p.OpenKeys() & s.allKeys()).Len(), openCounts)))
	if v := p.View(); !s.tree.Freezes() && !s.rules.RunMoves() {
		out = out.add(numEmpty.At1(feature.Clip(bits.OnesCount16(v.EmptyPiles()), spaceCounts)))
	}
	for stage := 0; s.dug && stage < stages; stage++ {
		out = out.add(waveLeft.At2(stage, int(countGrade[uint8(s.waves.left[stage])])))
	}
	if p.Blind() {
		out = out.add(blindDraw.At1(s.phase))
	}
	if s.foreseen {
		out = out.add(numStuck.At2(s.phase, int(countGrade[uint8(s.stuck)])))
		out = out.add(numStranded.At2(s.phase, int(countGrade[uint8(s.stranded)])))
		out = out.add(numDelayed.At2(s.phase, int(countGrade[uint8(s.delayed)])))
		out = out.add(numLeft.At3(s.phase, int(feature.LeftGrade[uint8(s.stuck)]), int(feature.LeftGrade[uint8(s.stranded)])))
	}
	return out
}
