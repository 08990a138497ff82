package env_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// plain states the dense tensor's planes a second time, card by card, in the words
// of docs/environment.md.
type plain struct {
	*engine.View
	stacks                      []plainStack // the piles, the waste and the stock
	tops, atHand, close, unseen []engine.Card
}

type plainStack struct {
	cards  []engine.Card // top first
	run    int
	depths [3]int // of the cards shown
}

func (s plainStack) at(depth int) []engine.Card { return s.from(depth, depth+1) }

func (s plainStack) from(start, end int) []engine.Card {
	return s.cards[min(start, len(s.cards)):min(end, len(s.cards))]
}

func (s plainStack) shown() []engine.Card {
	return slices.Concat(s.at(s.depths[0]), s.at(s.depths[1]), s.at(s.depths[2]))
}

func topFirst(cards []engine.Card) []engine.Card {
	cards = slices.Clone(cards)
	slices.Reverse(cards)
	return cards
}

func newPlain(v *engine.View) plain {
	p := plain{View: v, unseen: slices.Collect(v.UnseenCards().All())}
	for i := range v.NumPiles() {
		s, moving := plainStack{topFirst(v.Pile(i)), v.Run(i), [3]int{0, 1, max(2, v.Run(i))}}, 1
		if v.RunMoves() && s.run > 0 {
			s.depths, moving = [3]int{0, s.run - 1, s.run}, s.run
		}
		p.stacks = append(p.stacks, s)
		p.tops = append(p.tops, s.at(0)...)
		p.atHand = slices.Concat(p.atHand, s.at(0), s.at(moving-1))
		p.close = append(p.close, s.at(moving)...)
	}
	waste := plainStack{topFirst(v.Waste()), 1, [3]int{0, 1, 2}}
	p.stacks = append(p.stacks, waste, plainStack{v.KnownStock(), 1, [3]int{0, 1, 2}})
	p.atHand, p.close = append(p.atHand, waste.at(0)...), append(p.close, waste.at(0)...)
	return p
}

func flag(b bool) float64   { return map[bool]float64{true: 1}[b] }
func ranked(n int) float64  { return float64(n) / 13 }
func counted(n int) float64 { return float64(n) / float64(n+8) }

// kinds counts the distinct cards that pass a test.
func kinds(cards []engine.Card, test func(engine.Card) bool) (n int) {
	for i, c := range cards {
		if test(c) && slices.Index(cards, c) == i {
			n++
		}
	}
	return n
}

func holds(cards []engine.Card, test func(engine.Card) bool) float64 {
	return flag(slices.ContainsFunc(cards, test))
}

func isKing(c engine.Card) bool { return c.Rank() == engine.King }

func (p plain) playable(c engine.Card) bool { return p.Needed().Has(c) }
func (p plain) soon(c engine.Card) bool     { return p.playable(c - 1) }
func (p plain) child(c engine.Card) bool    { return p.fitsOn(c, p.tops) }

func (p plain) fitsOn(c engine.Card, parents []engine.Card) bool {
	return slices.ContainsFunc(parents, func(parent engine.Card) bool { return p.Fits(c, parent) })
}

func (p plain) wanted(c engine.Card) bool {
	return slices.ContainsFunc(p.atHand, func(h engine.Card) bool { return p.Fits(h, c) && !p.child(h) })
}

func (p plain) safe(c engine.Card) bool {
	for other := range p.Remaining().All() {
		if p.Fits(other, c) {
			return false
		}
	}
	return p.playable(c)
}

// timesShown counts the rows, the stock's aside, that show c.
func (p plain) timesShown(c engine.Card) (n int) {
	for _, s := range p.stacks[:len(p.stacks)-1] {
		n += int(flag(slices.Contains(s.shown(), c)))
	}
	return n
}

func (p plain) card(c engine.Card, under []engine.Card) map[string]float64 {
	high, low := p.Foundations(c.Suit())
	near := c.Rank() - low - 1
	if c.Rank() > high {
		near = c.Rank() - high - 1
	}
	return map[string]float64{
		"rank": ranked(c.Rank()), "king": flag(isKing(c)),
		"near_distance": ranked(near), "far_distance": ranked(c.Rank() - low - 1),
		"playable": flag(p.playable(c)), "safe": flag(p.safe(c)),
		"parent_on_top":  flag(p.child(c)),
		"parent_close":   flag(p.fitsOn(c, p.close)),
		"parent_unseen":  flag(p.fitsOn(c, p.unseen)),
		"child_at_hand":  holds(p.atHand, func(h engine.Card) bool { return p.Fits(h, c) }),
		"copy_shown":     flag(p.timesShown(c) > 1),
		"previous_shown": flag(p.timesShown(c-1) > 0),
		"next_shown":     flag(p.timesShown(c+1) > 0),
		"covers_lower":   holds(under, func(u engine.Card) bool { return u.Suit() == c.Suit() && u < c }),
	}
}

func (p plain) row(i int) map[string]float64 {
	s := p.stacks[i]
	n, near, isStock := len(s.cards), s.from(1, 5), i == p.NumPiles()+1
	if isStock {
		n = p.StockLen()
	}
	row := map[string]float64{"empty": flag(n == 0), "height": counted(n), "is_waste": flag(i == p.NumPiles()), "is_stock": flag(isStock)}
	if len(s.cards) == 0 {
		return row
	}
	for k, which := range []string{"top.", "second.", "third."} {
		for _, c := range s.at(s.depths[k]) {
			for name, x := range p.card(c, s.cards[s.depths[k]+1:]) {
				row[which+name] = x
			}
		}
	}
	lowest, trapped := engine.King, map[engine.Card]bool{}
	for depth, c := range s.cards {
		lowest = min(lowest, c.Rank())
		if slices.ContainsFunc(s.cards[:depth], func(o engine.Card) bool { return o.Suit() == c.Suit() && o > c }) {
			trapped[c] = true
		}
	}
	if depth := slices.IndexFunc(s.cards, isKing); depth >= 0 {
		row["under_king"] = counted(n - 1 - depth)
	}
	row["run"], row["disorder"], row["one_run"] = ranked(s.run), counted(n-s.run), flag(s.run == n)
	row["bottom_fills"], row["bottom_rank"] = flag(p.Fills(s.cards[n-1])), ranked(s.cards[n-1].Rank())
	row["lowest_rank"], row["trapped"] = ranked(lowest), counted(len(trapped))
	row["kings"], row["near_king"] = float64(kinds(s.cards, isKing))/4, holds(near, isKing)
	row["middle_playable"], row["near_child"] = holds(s.from(1, 9), p.playable), holds(near, p.child)
	for name, test := range map[string]func(engine.Card) bool{"playable": p.playable, "soon": p.soon, "wanted": p.wanted} {
		row["near_"+name], row["holds_"+name] = holds(near, test), holds(s.cards, test)
	}
	return row
}

func (p plain) global() map[string]float64 {
	empty := 0
	for i := range p.NumPiles() {
		empty += int(flag(len(p.Pile(i)) == 0))
	}
	row := map[string]float64{
		"home": float64(p.Home()) / float64(p.NumCards()), "lowest_foundation": 1,
		"stock": counted(p.StockLen()), "hidden": counted(p.Hidden()), "waste": counted(len(p.Waste())),
		"stock_known": flag(len(p.KnownStock()) > 0), "can_redeal": flag(p.RedealsLeft() > 0), "redeals": ranked(p.RedealsLeft()),
		"empty_piles": min(1, float64(empty)/4), "any_empty": flag(empty > 0),
		"playable_tops": min(1, float64(kinds(p.tops, p.playable))/4), "any_safe": flag(env.SafeMove(p.View) != engine.NoMove),
	}
	for name, test := range map[string]func(engine.Card) bool{"playable": p.playable, "child": p.child, "king": isKing, "wanted": p.wanted} {
		row["draw_"+name] = float64(kinds(p.unseen, test)) / float64(max(1, len(p.unseen)))
	}
	for name, cards := range map[string][]engine.Card{"unseen": p.unseen, "on_top": p.tops, "in_talon": slices.Concat(p.Waste(), p.KnownStock())} {
		for _, c := range cards {
			row[fmt.Sprintf("%s.%d", name, c.Rank())] = 1
		}
	}
	for suit := range engine.Suit(engine.NumSuits) {
		if high, low := p.Foundations(suit); p.Cards().Has(engine.NewCard(engine.Ace, suit)) {
			row[suit.String()+".high"], row[suit.String()+".low"] = ranked(high), ranked(low)
			row["highest_foundation"] = max(row["highest_foundation"], ranked(high))
			row["lowest_foundation"] = min(row["lowest_foundation"], ranked(low))
		}
	}
	return row
}

func TestDensePlanesMeanWhatTheirNamesSay(t *testing.T) {
	eachGame(t, func(t *testing.T, g *engine.Game) {
		e, step := started(env.Config{Game: g}, 2), 0
		space := e.DenseSpace()
		walk(e, 1500, func() {
			if step++; step%13 != 0 {
				return
			}
			p, tensor := newPlain(e.View()), space.Matrix(look(e).Dense)
			for i := range space.Rows() {
				names, want := space.GlobalPlanes(), p.global
				if i != space.Row(engine.Foundation) {
					names, want = space.PilePlanes(), func() map[string]float64 { return p.row(i) }
				}
				values := want()
				for j, got := range mat.Row(nil, i, tensor) {
					if math.Abs(got-values[names[j]]) > 1e-6 || got < 0 || got > 1 {
						t.Fatalf("row %d has %s = %v, want %v, in\n%s", i, names[j], got, values[names[j]], e.Render())
					}
				}
			}
		})
	})
}

// The environment remembers piles between calls, and the function does not.
func TestDenseOfAViewEqualsTheEnvironments(t *testing.T) {
	eachGame(t, func(t *testing.T, g *engine.Game) {
		e := started(env.Config{Game: g}, 2)
		walk(e, 1000, func() {
			got := slices.Repeat([]float32{-1}, e.DenseSpace().Len())
			if env.Dense(got, e.View()); !slices.Equal(got, look(e).Dense) {
				t.Fatalf("they differ in\n%s", e.Render())
			}
			if after := *e.View(); after.Legal(engine.Draw) {
				after.Do(engine.Draw) // may leave a card face down
				if env.Dense(got, &after); slices.Min(got) < 0 || slices.Max(got) > 1 {
					t.Fatalf("a value is out of range in\n%s", after)
				}
			}
		})
	})
}
