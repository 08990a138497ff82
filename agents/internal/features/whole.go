package features

import (
	"math/bits"

	"github.com/patience/patience/engine"
)

var leftGrade = grades(1, 2, 4, 7, 12)

// whole adds the groups of the waste, of the cards to be drawn, and of the totals.
func (s *survey) whole(out list) list {
	out, kind := out.begin()
	var start int
	var under below // the cards that lie in the waste for good, or will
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
func (s *survey) lastWaste(out list, cards []standing) (list, below) {
	var under below
	beneath, urgent := engine.NoCard, uint8(distances)
	for i := range cards {
		c := &cards[i]
		rank, reach, blocks, grade := c.card.Rank()-1, s.reach(c), under.blocks(c.card), int(c.place)-inWaste
		out = out.add(wasteRank.at4(rank, reach, min(grade, 3), flag(beneath == c.childKey)))
		out = out.add(wasteBlocks.at4(blocks, int(c.effort), int(c.role), nearness[reach%8]))
		out = out.add(wasteUrgent.at3(rank, int(urgencyGrade[urgent]), grade/2))
		if s.foreseen {
			out = out.add(wasteFate.at3(int(c.fate), blocks, int(urgencyGrade[c.distance])))
			s.stranded += flag(c.fate == stays)
		}
		under, beneath, urgent = under.add(c), c.key, min(urgent, c.urgency())
	}
	return out, under
}

// draws describes the cards that will be drawn in a known order, from the index next.
func (s *survey) draws(out list, next int, under below) list {
	for ; next < s.seenEnd; next++ {
		c := s.at(next)
		rank, reach, fate, stock := c.card.Rank()-1, s.reach(c), int(c.fate), flag(c.place >= inStock)
		out = out.add(drawRank.at4(stock, rank, fate, reach))
		out = out.add(drawBlocks.at4(stock*fates+fate, under.blocks(c.card), int(c.effort), int(c.role)))
		if from := next - s.wasteEnd + 2; from >= 0 && from < 4 {
			out = out.add(drawTop.at3(from, rank, reach))
		}
		if s.delayed += flag(fate == waits); fate == stays {
			under = under.add(c)
			s.stranded++
		}
	}
	return out
}

func (s *survey) totals(out list) list {
	p := s.p
	out = out.add(stockSize.at2(s.phase, (len(p.KnownStock())+p.Hidden()+3)/4))
	out = out.add(wasteSize.at2(s.phase, min((len(p.Waste())+1)/2, 26)))
	out = out.add(numSpaces.at2(s.phase, min(p.Spaces(), 7)))
	out = out.add(numHome.at1(p.NumHome() / 4))
	out = out.add(numFixed.at1(int(countGrade[uint8(s.numFixed())])))
	out = out.add(numOpen.at1(min((p.OpenKeys() & s.allKeys()).Len(), 15)))
	if v := p.View(); v != nil {
		out = out.add(numEmpty.at1(min(bits.OnesCount16(v.EmptyPiles()), 7)))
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
