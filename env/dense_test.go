package env_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// plain states the dense tensor's planes a second time, card by card, in the words
// of package dense.
type plain struct {
	*engine.View
	piles        []plainStack
	waste, stock plainStack
	toCome       cards
}

// cards lists cards, those of a stack from the top down.
type cards []engine.Card

type plainStack struct {
	all, run, buried, near cards
	top, under, head       cards // one card or none
	heads, free            cards // the run's are first
	blockers               cards
}

func (cs cards) from(start, end int) cards { return cs[min(start, len(cs)):min(end, len(cs))] }
func (cs cards) rest() cards               { return cs.from(1, len(cs)) }
func (cs cards) has(c engine.Card) bool    { return slices.Contains(cs, c) }

func (cs cards) that(test func(engine.Card) bool) cards {
	return slices.DeleteFunc(slices.Clone(cs), func(c engine.Card) bool { return !test(c) })
}

// kinds counts the distinct cards.
func (cs cards) kinds() int { return len(slices.Compact(slices.Sorted(slices.Values(cs)))) }

func (cs cards) hasLower(c engine.Card) bool {
	return slices.ContainsFunc(cs, func(o engine.Card) bool { return o.Suit() == c.Suit() && o < c })
}

func newPlainStack(v *engine.View, all cards, isPile bool) (s plainStack) {
	run := 0
	for i, c := range all {
		if !isPile || i == len(all)-1 || !v.Fits(c, all[i+1]) {
			s.heads, run = append(s.heads, c), cmp.Or(run, i+1)
		}
		if !isPile || i == 0 || !v.Fits(all[i-1], c) {
			s.free = append(s.free, c)
		}
		if all[i+1:].hasLower(c) {
			s.blockers = append(s.blockers, c)
		}
	}
	s.all, s.run, s.buried, s.near = all, all[:run], all[run:], all.from(run, run+3)
	s.top, s.under, s.head = all.from(0, 1), all.from(1, 2), s.heads.from(0, 1)
	if v.RunMoves() {
		s.under = s.buried.from(0, 1)
	}
	return s
}

func topFirst(cs []engine.Card) cards {
	cs = slices.Clone(cs)
	slices.Reverse(cs)
	return cs
}

func newPlain(v *engine.View) plain {
	p := plain{View: v, waste: newPlainStack(v, topFirst(v.Waste()), false), stock: newPlainStack(v, v.KnownStock(), false)}
	for i := range v.NumPiles() {
		p.piles = append(p.piles, newPlainStack(v, topFirst(v.Pile(i)), true))
	}
	p.toCome = slices.Concat(p.unseen(), p.stock.all)
	if v.RedealsLeft() > 0 {
		p.toCome = append(p.toCome, p.waste.all...)
	}
	return p
}

func flag(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func some(cs cards) float64 { return flag(len(cs) > 0) }
func ranked(n int) float64  { return float64(n) / 13 }
func few(n int) float64     { return float64(n) / float64(n+2) }
func many(n int) float64    { return float64(n) / float64(n+8) }

func isKing(c engine.Card) bool { return c.Rank() == engine.King }

// tableau gathers a part of every pile.
func (p plain) tableau(part func(plainStack) cards) (all cards) {
	for _, s := range p.piles {
		all = append(all, part(s)...)
	}
	return all
}

func (p plain) unseen() cards   { return slices.Collect(p.UnseenCards().All()) }
func (p plain) tops() cards     { return p.tableau(func(s plainStack) cards { return s.top }) }
func (p plain) runs() cards     { return p.tableau(func(s plainStack) cards { return s.run }) }
func (p plain) runHeads() cards { return p.tableau(func(s plainStack) cards { return s.head }) }
func (p plain) unders() cards   { return p.tableau(func(s plainStack) cards { return s.under }) }
func (p plain) heads() cards    { return p.tableau(func(s plainStack) cards { return s.heads }) }
func (p plain) free() cards     { return p.tableau(func(s plainStack) cards { return s.free }) }
func (p plain) atHand() cards   { return append(p.tops(), p.waste.top...) }
func (p plain) empties() int    { return len(p.piles) - len(p.tops()) }

func (p plain) moving() cards {
	if p.RunMoves() {
		return append(p.runHeads(), p.waste.top...)
	}
	return p.atHand()
}

func (p plain) parents(c engine.Card, among cards) cards {
	return among.that(func(o engine.Card) bool { return p.Fits(c, o) })
}

func (p plain) children(c engine.Card, among cards) cards {
	return among.that(func(o engine.Card) bool { return p.Fits(o, c) })
}

func (p plain) equals(c engine.Card, among cards) cards {
	return among.that(func(o engine.Card) bool { return p.ChildKey(o) == p.ChildKey(c) })
}

func (p plain) playable(c engine.Card) bool { return p.Needed().Has(c) }
func (p plain) child(c engine.Card) bool    { return len(p.parents(c, p.tops())) > 0 }

func (p plain) wanted(c engine.Card) bool {
	return slices.ContainsFunc(p.children(c, append(p.runHeads(), p.waste.top...)), func(h engine.Card) bool { return !p.child(h) })
}

// withParentsIn returns the heads of stack i, Kings aside, that have no parent to
// come and a free one in just n other piles.
func (p plain) withParentsIn(i, n int) cards {
	return p.stack(i).heads.that(func(c engine.Card) bool {
		piles := 0
		for j, s := range p.piles {
			if j != i && len(p.parents(c, s.free)) > 0 {
				piles++
			}
		}
		return !isKing(c) && len(p.parents(c, p.toCome)) == 0 && piles == n
	})
}

func (p plain) stack(i int) plainStack {
	return slices.Concat(p.piles, []plainStack{p.waste, p.stock})[i]
}

func (p plain) card(c engine.Card, lastChance cards) map[string]float64 {
	high, low := p.Foundations(c.Suit())
	distance := c.Rank() - low - 1
	if c.Rank() > high {
		distance = c.Rank() - high - 1
	}
	wasteNear, stockNear := p.waste.all.from(0, 4), p.stock.all.from(0, 4)
	planes := map[string]float64{
		"rank": ranked(c.Rank()), "king": flag(isKing(c)), "urgency": 2 / float64(distance+2),
		"free_parents": few(len(p.parents(c, p.free()))), "fills": flag(p.empties() > 0 && p.Fills(c)),
		"playable": flag(p.playable(c)), "soon": flag(p.playable(c - 1)), "follows": flag(p.playable(c-1) && p.atHand().has(c-1)),
		"next_at_hand": flag(p.atHand().has(c + 1)),
		"next_near":    flag(slices.Concat(p.runs(), p.unders(), wasteNear, stockNear).has(c + 1)),
		"copy_home":    flag(c.Rank() <= high), "copy_to_come": flag(p.toCome.has(c)),
		"equal_to_come":    flag(c.Rank() > engine.Ace && len(p.equals(c, p.toCome)) > 0),
		"waiting_children": few(len(p.children(c, p.heads()))),
		"free_equals":      few(len(p.equals(c, p.free()))), "top_equals": few(len(p.equals(c, p.tops()))),
	}
	for name, among := range map[string]cards{
		"on_top": p.tops(), "under": p.unders(), "buried": p.tableau(func(s plainStack) cards { return s.free.rest() }),
		"to_come": p.toCome, "near_in_stock": stockNear, "near_in_waste": wasteNear, "in_waste": p.waste.all,
	} {
		planes["parent_"+name] = some(p.parents(c, among))
	}
	for name, among := range map[string]cards{
		"child_leads_run": p.runHeads(), "child_is_next_head": p.tableau(func(s plainStack) cards { return s.heads.from(1, 2) }),
		"child_on_waste": p.waste.top, "child_near_in_waste": wasteNear, "child_in_waste": p.waste.all,
		"child_near_in_stock": stockNear, "child_to_come": p.toCome, "last_parent": lastChance,
		"child_blocks": p.tableau(func(s plainStack) cards { return s.heads.that(s.blockers.has) }),
	} {
		planes[name] = some(p.children(c, among))
	}
	return planes
}

func (p plain) row(i int) map[string]float64 {
	s, isStock := p.stack(i), i == p.NumPiles()+1
	n := len(s.all)
	if isStock {
		n = p.StockLen()
	}
	row := map[string]float64{"empty": flag(n == 0), "height": many(n), "is_waste": flag(i == p.NumPiles()), "is_stock": flag(isStock)}
	if len(s.all) == 0 {
		return row
	}
	var lastChance cards
	for j := range p.NumPiles() + 1 {
		lastChance = append(lastChance, p.withParentsIn(j, 1)...)
	}
	for which, shown := range map[string]cards{"top.": s.top, "under.": s.under, "head.": s.head} {
		for _, c := range shown {
			for name, x := range p.card(c, lastChance) {
				row[which+name] = x
			}
		}
	}
	row["run"], row["breaks"] = few(len(s.run)-1), few(len(s.heads)-1)
	row["ordered"], row["rooted"] = flag(len(s.heads) == 1), flag(isKing(s.all[n-1]))
	row["run_carries"] = flag(p.RunMoves() || len(s.run) == 1 || p.Fills(s.top[0]) && len(s.run) <= 1<<p.empties())
	row["run_playable"], row["near_playable"] = some(s.run.rest().that(p.playable)), some(s.near.that(p.playable))
	row["would_block"] = some(p.children(s.top[0], p.moving()).that(s.all.hasLower))
	scarce := s.buried.that(func(c engine.Card) bool { return !slices.Concat(p.runs(), p.waste.top, p.toCome).has(c) })
	for name, counted := range map[string]cards{
		"blockers": s.blockers, "run_blockers": s.run.that(s.buried.hasLower), "king_blockers": s.blockers.that(isKing),
		"scarce_playable": scarce.that(p.playable),
		"scarce_soon":     scarce.that(func(c engine.Card) bool { return p.playable(c-1) || c.Rank() > 2 && p.playable(c-2) }),
		"wanted_parents":  s.free.rest().that(p.wanted), "movable_heads": s.heads.rest().that(p.child),
		"stranded_heads": p.withParentsIn(i, 0),
	} {
		row[name] = few(counted.kinds())
	}
	return row
}

func (p plain) global() map[string]float64 {
	var ordered, rooted int
	var stranded cards
	for i, s := range p.piles {
		ordered += int(flag(len(s.heads) == 1))
		rooted += int(flag(len(s.all) > 0 && isKing(s.all[len(s.all)-1])))
		stranded = append(stranded, p.withParentsIn(i, 0)...)
	}
	row := map[string]float64{
		"home": float64(p.Home()) / float64(p.NumCards()), "lowest_foundation": 1,
		"stock": float64(p.StockLen()) / 104, "any_stock": flag(p.StockLen() > 0), "stock_known": some(p.stock.all),
		"waste": float64(len(p.Waste())) / 104, "waste_depth": many(len(p.Waste())),
		"can_redeal": flag(p.RedealsLeft() > 0), "redeals": few(p.RedealsLeft()),
		"empty_piles": few(p.empties()), "one_empty": flag(p.empties() > 0), "two_empty": flag(p.empties() > 1),
		"breaks": many(len(p.heads()) - len(p.tops())), "ordered_piles": many(ordered), "rooted_piles": many(rooted),
		"playable_tops": few(p.tops().that(p.playable).kinds()), "movable": few(p.moving().that(p.child).kinds()),
		"stranded": few(stranded.kinds()),
	}
	for name, test := range map[string]func(engine.Card) bool{"playable": p.playable, "child": p.child, "king": isKing, "wanted": p.wanted} {
		row["draw_"+name] = float64(len(p.unseen().that(test))) / float64(max(1, len(p.unseen())))
	}
	for name, set := range map[string]cards{
		"in_stock": slices.Concat(p.unseen(), p.stock.all), "in_waste": p.waste.all, "on_top": p.tops(), "head": p.heads(), "free": p.free(),
	} {
		for _, c := range set {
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
			if step++; step%47 != 0 {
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
