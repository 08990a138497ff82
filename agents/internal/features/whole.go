package features

import (
	"math/bits"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/grade"
)

const (
	wasteDepths = 4  // the nearest grades of wasteGrade, or all of them in twos
	talonTops   = 4  // the top two cards of the waste and of the stock
	talonSizes  = 27 // the stock and the cards home in fours, and the waste in twos
	openCounts  = 16 // keys with a spare parent
	leftCounts  = 6  // see leftGrade
)

var leftGrade = grade.Table(1, 2, 4, 7, 12)

var (
	// Of a card that is in the waste for good.
	wasteRank   = declare(ranks, reaches, wasteDepths, yesOrNo) // whether it is a parent of the card beneath
	wasteBlocks = declare(grade.Blockings, efforts, grade.Roles, nearnesses)
	wasteUrgent = declare(ranks, urgencies, wasteDepths) // of the most urgent card beneath
	wasteFate   = declare(leavings, grade.Blockings, urgencies)
	// Of a card that will be drawn, by whether it is in the stock or the waste.
	drawRank   = declare(yesOrNo, ranks, fates, reaches)
	drawBlocks = declare(yesOrNo*fates, grade.Blockings, efforts, grade.Roles)
	drawTop    = declare(talonTops, ranks, reaches)
	// Of the position.
	stockSize   = declare(phases, talonSizes)
	wasteSize   = declare(phases, talonSizes)
	numSpaces   = declare(phases, spaceCounts)
	numEmpty    = declare(spaceCounts) // the piles that are in fact empty
	blindDraw   = declare(phases)
	numHome     = declare(talonSizes)
	numFixed    = declare(cardCounts)
	numOpen     = declare(openCounts)
	waveLeft    = declare(stages, cardCounts)
	numStuck    = declare(phases, cardCounts)
	numStranded = declare(phases, cardCounts)
	numDelayed  = declare(phases, cardCounts)
	numLeft     = declare(phases, leftCounts, leftCounts) // the stuck and the stranded together
)

// whole adds the groups of the waste, of the cards to be drawn, and of the totals.
func (s *analysis) whole(out list) list {
	out, kind := out.begin()
	var start int
	var under grade.Beneath // the cards that lie in the waste for good, or will
	next := s.numFixed()
	if s.phase != firstPass && next < s.wasteEnd {
		out, start = out.begin()
		out, under = s.lastWaste(out, s.cards[next:s.wasteEnd])
		if s.rules.FillsAny() {
			out = s.pressure(out, s.cards[next:s.wasteEnd])
		}
		out.end(kind, start)
		next = s.wasteEnd
	}
	if next < s.seenEnd {
		out, start = out.begin()
		out = s.draws(out, next, under)
		out.end(kind, start)
	}
	out, start = out.begin()
	out = s.totals(out)
	out.end(kind, start)
	return out
}

// lastWaste describes a waste that will not be turned over.
func (s *analysis) lastWaste(out list, cards []standing) (list, grade.Beneath) {
	var under grade.Beneath
	beneath, urgent := engine.NoCard, uint8(distances)
	for i := range cards {
		c := &cards[i]
		rank, reach, blocks, depth := c.card.Rank()-1, s.reach(c), under.Blocks(c.card), int(c.place)-inWaste
		out = out.add(wasteRank.at4(rank, reach, grade.Clip(depth, wasteDepths), grade.Bit(beneath == c.childKey)))
		out = out.add(wasteBlocks.at4(blocks, int(c.effort), int(c.role), nearness[reach%8]))
		out = out.add(wasteUrgent.at3(rank, int(urgencyGrade[urgent]), depth/2))
		if s.foreseen {
			out = out.add(wasteFate.at3(int(c.fate), blocks, int(urgencyGrade[c.distance])))
			s.stranded += grade.Bit(c.fate == stays)
		}
		under, beneath, urgent = under.Add(c.card, c.role), c.key, min(urgent, c.urgency())
	}
	return out, under
}

// draws describes the cards that will be drawn in a known order, from the index next.
func (s *analysis) draws(out list, next int, under grade.Beneath) list {
	for ; next < s.seenEnd; next++ {
		c := s.at(next)
		rank, reach, fate, stock := c.card.Rank()-1, s.reach(c), int(c.fate), grade.Bit(c.place >= inStock)
		out = out.add(drawRank.at4(stock, rank, fate, reach))
		out = out.add(drawBlocks.at4(stock*fates+fate, under.Blocks(c.card), int(c.effort), int(c.role)))
		if from := next - s.wasteEnd + 2; from >= 0 && from < talonTops {
			out = out.add(drawTop.at3(from, rank, reach))
		}
		if s.delayed += grade.Bit(fate == waits); fate == stays {
			under = under.Add(c.card, c.role)
			s.stranded++
		}
	}
	return out
}

func (s *analysis) totals(out list) list {
	p := s.p
	out = out.add(stockSize.at2(s.phase, (len(p.KnownStock())+p.Hidden()+3)/4))
	out = out.add(wasteSize.at2(s.phase, grade.Clip((len(p.Waste())+1)/2, talonSizes)))
	out = out.add(numSpaces.at2(s.phase, grade.Clip(p.Spaces(), spaceCounts)))
	out = out.add(numHome.at1(p.NumHome() / 4))
	out = out.add(numFixed.at1(int(countGrade[uint8(s.numFixed())])))
	out = out.add(numOpen.at1(grade.Clip((p.OpenKeys() & s.allKeys()).Len(), openCounts)))
	if v := p.View(); v != nil {
		out = out.add(numEmpty.at1(grade.Clip(bits.OnesCount16(v.EmptyPiles()), spaceCounts)))
	}
	for stage := 0; s.dug && stage < stages; stage++ {
		out = out.add(waveLeft.at2(stage, int(countGrade[uint8(s.waves.left[stage])])))
	}
	if p.Blind() {
		out = out.add(blindDraw.at1(s.phase))
	}
	if s.foreseen {
		out = out.add(numStuck.at2(s.phase, int(countGrade[uint8(s.stuck)])))
		out = out.add(numStranded.at2(s.phase, int(countGrade[uint8(s.stranded)])))
		out = out.add(numDelayed.at2(s.phase, int(countGrade[uint8(s.delayed)])))
		out = out.add(numLeft.at3(s.phase, int(leftGrade[uint8(s.stuck)]), int(leftGrade[uint8(s.stranded)])))
	}
	return out
}
