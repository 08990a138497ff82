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
func (s *analysis) whole(at cursor) cursor {
	kind, groups, next := at, 1, s.size
	at++
	var under feature.Beneath // the cards that lie in the waste for good, or will
	if s.phase != feature.FirstPass && next < s.wasteEnd {
		start := at
		at = s.lastWaste(at+1, wasteTerms, &under)
		if s.root.FillsAny() {
			at = s.pressure(at, s.Card[next:s.wasteEnd])
		}
		s.end(start, at)
		groups, next = groups+1, s.wasteEnd
	}
	if next < s.seenEnd {
		groups, at = groups+1, s.end(at, s.draws(at+1, drawTerms, next, &under))
	}
	s.add(kind, groups)
	return s.end(at, s.totals(at+1))
}

var (
	wasteTerms = terms(func(g grades) feature.Quad {
		depth := max(g.place-inWaste, 0)
		return feature.Pack(wasteRank.At4(g.rank, g.reach, feature.Clip(depth, wasteDepths), g.linked),
			wasteBlocks.At4(g.blocks, g.effort, g.role, g.nearness), wasteUrgent.At3(g.rank, g.urgency, depth/2),
			wasteOutcome.At3(g.outcome, g.blocks, g.need))
	})
	drawTerms = terms(func(g grades) feature.Quad {
		stock := bit.Of(g.place >= inStock)
		return feature.Pack(drawRank.At4(stock, g.rank, g.outcome, g.reach), drawBlocks.At4(stock*drawOutcomes+g.outcome, g.blocks, g.effort, g.role))
	})
)

// lastWaste describes a waste that will not be turned over, and adds its cards to under.
func (s *analysis) lastWaste(at cursor, t *cardTerms, under *feature.Beneath) cursor {
	urgent, n := t.urgent[noneBeneath], 3+bit.Of(s.foreseen)
	for i := uint(s.size); i < uint(s.wasteEnd); i++ {
		c, standing := s.Card[i], s.Standing[i]
		at = s.put(at, urgent+t.cover[under.Add(c, standing)]+t.standing[standing]+t.footing[s.footing[s.rules.key[c]]]+
			t.effort[s.Effort[i]]+t.site[s.site[i]]+t.place[s.Place[i]]+t.outcome[s.Outcome[i]], n)
		urgent = min(urgent, t.urgent[standing])
	}
	return at
}

// draws describes the cards that will be drawn in a known order, from the index next.
func (s *analysis) draws(at cursor, t *cardTerms, next uint8, under *feature.Beneath) cursor {
	first := int(s.wasteEnd) - talonTops/2
	for i := max(int(next), first); i < min(int(s.seenEnd), first+talonTops); i++ {
		at = s.add(at, drawTop.At3(i-first, s.Card[i].Rank()-1, s.reach(s.Card[i])))
	}
	for i := uint(next); i < uint(s.seenEnd); i++ {
		c, standing, outcome := s.Card[i], s.Standing[i], s.Outcome[i]
		at = s.put(at, t.cover[under.Of(c)]+t.standing[standing]+t.footing[s.footing[s.rules.key[c]]]+t.effort[s.Effort[i]]+
			t.place[s.Place[i]]+t.outcome[outcome], 2)
		if outcome == feature.Stays {
			under.Add(c, standing)
		}
	}
	return at
}

func (s *analysis) totals(at cursor) cursor {
	p := s.p
	at = s.add(at, stockSize.At2(s.phase, (len(p.KnownStock())+p.Hidden()+3)/4))
	at = s.add(at, wasteSize.At2(s.phase, feature.Clip((len(p.Waste())+1)/2, talonSizes)))
	at = s.add(at, numSpaces.At2(s.phase, feature.Clip(p.Spaces(), spaceCounts)))
	at = s.add(at, numHome.At1(p.NumHome()/4))
	at = s.add(at, numFixed.At1(int(countGrade[uint8(s.numFixed)])))
	at = s.add(at, numOpen.At1(feature.Clip((p.OpenKeys()&s.root.Keys(s.tree.Remaining(p))).Len(), openCounts)))
	if v := p.View(); !s.tree.Freezes() && !s.root.RunMoves() {
		at = s.add(at, numEmpty.At1(feature.Clip(bits.OnesCount16(v.EmptyPiles()), spaceCounts)))
	}
	for stage := 0; s.dug && stage < stages; stage++ {
		at = s.add(at, waveLeft.At2(stage, int(countGrade[uint8(s.waves.left[stage])])))
	}
	if p.Blind() {
		at = s.add(at, blindDraw.At1(s.phase))
	}
	if s.foreseen {
		at = s.add(at, numStuck.At2(s.phase, int(countGrade[s.stuck])))
		at = s.add(at, numStranded.At2(s.phase, int(countGrade[s.inWaste])))
		at = s.add(at, numDelayed.At2(s.phase, int(countGrade[s.delayed])))
		at = s.add(at, numLeft.At3(s.phase, int(feature.LeftGrade[s.stuck]), int(feature.LeftGrade[s.inWaste])))
	}
	return at
}
