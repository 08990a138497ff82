package macro

import (
	"maps"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/smallgame"
)

func TestMain(m *testing.M) {
	smallgame.Seed(400)
	os.Exit(m.Run())
}

// win returns a line of choices that wins from p, if there is one.
func win(tree *Tree, p Position, lost map[Fingerprint]bool) (line []Choice, ok bool) {
	if tree.Won(&p) {
		return nil, true
	}
	if lost[tree.Fingerprint(&p)] {
		return nil, false
	}
	lost[tree.Fingerprint(&p)] = true
	var choices []Choice
	for choice := range tree.Choices(&p) {
		choices = append(choices, choice)
	}
	for _, choice := range choices {
		var next Position
		tree.Play(&next, &p, choice)
		if rest, ok := win(tree, next, lost); ok {
			return slices.Insert(rest, 0, choice), true
		}
	}
	return nil, false
}

func TestChoicesWinWhereverPlainSearchDoes(t *testing.T) {
	met := map[bool]int{}
	rapid.Check(t, func(t *rapid.T) {
		s := smallgame.Revealed(t, rapid.IntRange(14, 26).Draw(t, "cards"))
		want, decided := smallgame.Exhaust(s, 3000)
		if !decided {
			return
		}
		var tree Tree
		choices, got := win(&tree, tree.Reset(&s.View), map[Fingerprint]bool{})
		if got != want && (got || tree.Complete()) {
			t.Fatalf("choices win: %t; moves win: %t\n%v", got, want, s.View)
		}
		if after := replay(t, s.View, tree.Line(nil, choices...)); after.Won() != got {
			t.Fatalf("the line ends in\n%v", after)
		}
		if _, relaxed := win(tree.Relaxed(), tree.Relaxed().At(&s.View), map[Fingerprint]bool{}); want && !relaxed {
			t.Fatalf("the relaxed tree has no win in\n%v", s.View)
		}
		if tree.Complete() {
			met[want]++
		}
	})
	if t.Log(met); met[true] < 50 || met[false] < 50 {
		t.Errorf("too few positions of one kind: %v", met)
	}
}

// A verdict hides most faults in merging positions, so this compares everything
// that can be reached: which cards can be dug out, drawn and sent home together.
func TestStepsReachWhatPlayReaches(t *testing.T) {
	const limit = 2000
	compared := 0
	rapid.Check(t, func(t *rapid.T) {
		s := smallgame.Revealed(t, rapid.IntRange(10, 30).Draw(t, "cards"))
		var tree Tree
		root := tree.Reset(&s.View)

		played := map[Fingerprint]bool{}
		seen := map[engine.View]bool{s.View: true}
		for open := []engine.View{s.View}; len(open) > 0; open = open[1:] {
			if len(seen) > limit {
				return
			}
			at := Position{tally: tree.tallyOf(&open[0])}
			played[at.Outline()] = true
			for _, m := range open[0].Moves(nil) {
				next := open[0]
				if next.Do(m); !seen[next] {
					seen[next], open = true, append(open, next)
				}
			}
		}

		relaxed := tree.Relaxed()
		stepped, known := map[Fingerprint]bool{}, map[Fingerprint]bool{}
		for open := []Position{root}; len(open) > 0; open = open[1:] {
			if len(known) > 4*limit {
				return
			}
			stepped[open[0].Outline()] = true
			choices := tree.cardChoices(nil, &open[0].tally)
			if tree.suits != nil {
				choices = tree.chainChoices(nil, &open[0].tally)
			}
			if open[0].canTurn() {
				choices = append(choices, Choice{from: engine.Stock})
			}
			for _, choice := range choices {
				next := open[0]
				if tree.do(&next.tally, choice); !known[relaxed.Fingerprint(&next)] {
					known[relaxed.Fingerprint(&next)], open = true, append(open, next)
				}
			}
		}

		for f := range played {
			if !stepped[f] {
				t.Fatalf("play reaches a tally that choices do not:\n%v", s.View)
			}
		}
		if tree.Complete() && !maps.Equal(played, stepped) {
			t.Fatalf("choices reach %d tallies, but play only %d:\n%v", len(stepped), len(played), s.View)
		}
		if len(played) > 20 {
			compared++
		}
	})
	if t.Log(compared); compared < 50 {
		t.Errorf("only %d positions reached more than 20 tallies", compared)
	}
}
