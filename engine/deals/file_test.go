package deals_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
)

func TestFileSource(t *testing.T) {
	game, err := engine.NewGame(engine.Rules{
		Name: "clubs", Decks: 1, Suits: []string{"clubs"}, Piles: []int{2, 1},
		Build: engine.AnySuit, Fill: engine.FillNone, Redeals: 1,
	})
	if err != nil {
		t.Fatal(err)
	}
	// The fixture has a deal of this game, with its rules, and one of another.
	text, err := os.ReadFile("../gamefile/testdata/v1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	text = append(text, `{"game":"clubs","tableau":[["AC","2C"],["3C"]],"redeals_left":0,"moves":"ignored",
		"waste":["4C","5C"],"stock":["6C","7C","8C","9C","TC","JC","QC","KC"]}`...)
	path := filepath.Join(t.TempDir(), "games.jsonl")
	if err := os.WriteFile(path, text, 0o644); err != nil {
		t.Fatal(err)
	}

	source, err := deals.Open(game, path, deals.Test, 0)
	if err != nil {
		t.Fatal(err)
	}
	if source.Len() != 2 || source.ID(0) != "small" || !strings.HasSuffix(source.ID(1), "games.jsonl/1") {
		t.Errorf("got %d deals, ids %q and %q", source.Len(), source.ID(0), source.ID(1))
	}
	pack := game.Pack(nil)
	want, err := game.Start(engine.Layout{Tableau: [][]engine.Card{pack[:2], pack[2:3]}, Waste: pack[3:5], Stock: pack[5:]})
	if err != nil {
		t.Fatal(err)
	}
	if got, err := source.WithSeed(9).Deal(1); got != want {
		t.Errorf("got %v, %v\nwant %v", got, err, want)
	}
	if n := testing.AllocsPerRun(10, func() { _, _ = source.Deal(1) }); n != 0 {
		t.Errorf("a deal allocates %v times", n)
	}
	for _, index := range []int{-1, 2} {
		if _, err := source.Deal(index); err == nil {
			t.Errorf("index %d gave a deal", index)
		}
	}
}
