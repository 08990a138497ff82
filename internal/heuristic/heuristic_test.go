package heuristic

import (
	"strings"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/macro"
)

func spades(ranks ...int) (cards []engine.Card) {
	for _, r := range ranks {
		cards = append(cards, engine.NewCard(r, engine.Spades))
	}
	return cards
}

// termsOf measures a layout of a game of spades in which cards move singly.
func termsOf(t *testing.T, fill engine.Fill, layout engine.Layout) [numTerms]float32 {
	t.Helper()
	rules := engine.Rules{Name: "spades", Decks: 1, Suits: []string{"spades"}, Build: engine.SameSuit, Fill: fill}
	for _, pile := range layout.Tableau {
		rules.Piles = append(rules.Piles, len(pile))
	}
	g, err := engine.NewGame(rules)
	if err != nil {
		t.Fatal(err)
	}
	s, err := g.Start(layout)
	if err != nil {
		t.Fatal(err)
	}
	var m measure
	var tree macro.Tree
	m.take(&tree, new(tree.Reset(&s.View)))
	return m.terms
}

func TestTermsWorkedByHand(t *testing.T) {
	measured := termsOf(t, engine.FillNone, engine.Layout{
		Tableau: [][]engine.Card{spades(2, 13, 6, 5), spades(9, 7), spades(1), nil},
		Waste:   spades(4, 8), Stock: spades(3, 10, 11, 12),
	})
	want := [numTerms]float32{
		breaks: 3, blockers: 2, buriedUrgent: 1.0/2 + 1.0/2 + 1.0/9, underKings: 1, movable: 1, playable: 1,
		variety: 2, firstSpace: 1, spaces: 1, stockLastPass: 4, waste: 2, wasteUrgent: 1.0/4 + 1.0/8, wasteBlockers: 1,
		loose: 1, openKeys: 2, covers: 1, coversBlocked: 1, neededDepth: 1.0 / 4,
		nearestKing: (1 + 16 + 2 + 1 + 3 + 4) / 8.0, everyKing: 27.0 / 8, // the Ace, 2, 6, 7, 9 and King
	}
	for i, got := range measured {
		if got != want[i] {
			t.Errorf("%s is %v, want %v", terms[i].name, got, want[i])
		}
	}
}

func TestASpaceCountsOnlyIfItCanBeMade(t *testing.T) {
	// The 6 and 5 would leave a space on going to the 7, but there is none to carry them through.
	layout := engine.Layout{
		Tableau: [][]engine.Card{spades(6, 5), spades(1, 7)},
		Waste:   spades(10), Stock: spades(2, 3, 4, 8, 9, 11, 12, 13),
	}
	if got := termsOf(t, engine.FillAny, layout); got[spaces] != 0 || got[wastePlayable] != 0 {
		t.Errorf("with no empty pile, spaces is %v and waste_playable %v", got[spaces], got[wastePlayable])
	}
	layout.Tableau = append(layout.Tableau, nil)
	if got := termsOf(t, engine.FillAny, layout); got[wastePlayable] != 1 {
		t.Errorf("with an empty pile, waste_playable is %v", got[wastePlayable])
	}
}

func TestFileRoundTrip(t *testing.T) {
	w, err := Parse("w.toml", File{Untuned(), true}.Format("two\nlines"))
	if err != nil || *w.Weights != *Untuned() || !w.TestDeals {
		t.Errorf("got %v, %v", w, err)
	}
}

var badFiles = map[string]string{
	"[weights]\nbraeks = 1":            `w.toml: weights: unknown term "braeks"; did you mean "breaks"?`,
	"[weights]\nhome = nan":            "w.toml: weights.home must be within",
	"[weights]\nhome = \"1\"":          "w.toml:2:",
	"version = 2\n[weights]\nhome = 1": "reads version 1, not 2",
	"":                                 "no [weights] table",
}

func TestBadFiles(t *testing.T) {
	for text, want := range badFiles {
		if _, err := Parse("w.toml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(File{Untuned(), true}.Format(""))
	for text := range badFiles {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		if w, err := Parse("w.toml", text); err == nil {
			if _, err := Parse("again.toml", w.Format("")); err != nil {
				t.Error(err)
			}
		}
	})
}
