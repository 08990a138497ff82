package sparse

import (
	"strings"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/feature"
)

// hearts returns a one-suit position with a known stock. Piles are parted by commas.
func hearts(t *testing.T, piles, stock string) *engine.View {
	t.Helper()
	rules := engine.Rules{
		Name: "hearts", Decks: 1, Suits: []string{"hearts"}, Build: engine.AnySuit, Fill: engine.FillNone, RunMoves: true,
	}
	for pile := range strings.SplitSeq(piles, ",") {
		rules.Piles = append(rules.Piles, len(strings.Fields(pile)))
	}
	g, err := engine.NewGame(rules)
	if err != nil {
		t.Fatal(err)
	}
	var pack []engine.Card
	for rank := range strings.FieldsSeq(strings.ReplaceAll(piles, ",", " ") + " " + stock) {
		c, err := engine.ParseCard(rank + "h")
		if err != nil {
			t.Fatal(err)
		}
		pack = append(pack, c)
	}
	s := deal(t, g, pack)
	s.Reveal()
	return &s.View
}

func TestForecast(t *testing.T) {
	const jack, queen = 11, 12
	tests := []struct {
		name, piles, stock string
		outcomes           map[int]uint8 // by rank
	}{
		{"parents come and go", "3 5, 2 6, A T K, 8", "J Q 7 4 9", map[int]uint8{
			5: feature.LeavesNow, 6: feature.LeavesSoon, 10: feature.Stays, engine.King: feature.Stays,
			jack: feature.Waits, queen: feature.FindsPlace, 7: feature.FindsPlace, 4: feature.FindsPlace, 9: feature.Stays,
		}},
		{"an Ace frees a break, and that the waste", "4 2, K Q J T 9 8 7 6", "3 A 5", map[int]uint8{
			2: feature.LeavesSoon, 3: feature.Waits, engine.Ace: feature.GoesHome, 5: hasBoth,
		}},
		{"the parent is the ninth card", "8 J, K, A", "2 3 4 5 6 7 9 T Q", map[int]uint8{jack: feature.LeavesLate}},
	}
	for _, test := range tests {
		var s analysis
		s.look(hearts(t, test.piles, test.stock))
		for i, c := range s.Card[:engine.King] {
			if want, ok := test.outcomes[c.Rank()]; ok && s.Outcome[i] != want {
				t.Errorf("%s: the outcome of %v is %d, want %d", test.name, c, s.Outcome[i], want)
			}
		}
	}
}
