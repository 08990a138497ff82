package engine

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const fortyThieves = `decks = 2
piles = [4, 4, 4, 4, 4, 4, 4, 4, 4, 4]
build = "same-suit"
fill = "any"
`

func edited(old, text string) string { return strings.Replace(fortyThieves, old, text, 1) }

var rulesFaults = []struct{ text, want string }{
	{"", "r.toml: decks: must be 1 or 2, not 0"},
	{edited("2", "3"), "r.toml:1: decks: must be 1 or 2, not 3"},
	{edited("2", `"two"`), "r.toml:1: decks: expected a whole number, found a TOML string"},
	{edited("decks", "deck"), `r.toml:1: unknown key "deck"; did you mean "decks"?`},
	{edited("[4, ", "[21, "), "r.toml:2: piles: pile 1 must have from 0 to 20 cards, not 21"},
	{edited("4]", "-1]"), "r.toml:2: piles: pile 10 must have from 0 to 20 cards, not -1"},
	{edited("[", "[1, 1, 1, 1, 1, 1, 1, "), "r.toml:2: piles: must list from 1 to 16 piles, not 17"},
	{edited("[", "[20, 20, 20, 20, "), "r.toml:2: piles: they take 120 cards, but the pack has 104"},
	{edited("same-suit", "same-suite"), `r.toml:3: build: unknown value "same-suite"; did you mean "same-suit"?`},
	{edited(`"same-suit"`, "same-suit"), "r.toml:3: "},
	{edited(`fill = "any"`, ""), "r.toml: fill: missing value; choose from none, king, any"},
	{fortyThieves + "fill = \"king\"", "r.toml:5: "},
	{fortyThieves + "redeals = 10", "r.toml:5: redeals: must be from 0 to 9, not 10"},
	{fortyThieves + "run_moves = \"yes\"", "r.toml:5: run_moves: expected true or false, found a TOML string"},
	{fortyThieves + `suits = ["hearts", "Hearts"]`, "r.toml:5: suits: hearts is listed twice"},
	{fortyThieves + `suits = ["heart"]`, `r.toml:5: suits: unknown value "heart"; did you mean "hearts"?`},
	{fortyThieves + `name = "two\nlines"`, "r.toml:5: name: must be one line"},
	{fortyThieves + "version = 2", "r.toml:5: version: this release reads version 1, not 2"},
	{fortyThieves + "version = 2\njokers = 1", "r.toml:5: version: this release reads version 1, not 2"},
}

func TestRulesErrorsNameThePlaceAndCause(t *testing.T) {
	for _, f := range rulesFaults {
		if _, err := parseRules("r.toml", []byte(f.text)); err == nil || !strings.HasPrefix(err.Error(), f.want) {
			t.Errorf("got  %v\nwant %s", err, f.want)
		}
	}
}

// Every later release must open this file, and give it this hash. Never change it.
func TestOpensVersion1Rules(t *testing.T) {
	g, err := Load("testdata/forty-thieves.toml")
	if err != nil {
		t.Fatal(err)
	}
	if g.Name() != "forty-thieves" || g.StockSize() != 64 || g.Hash() != "c1fc948440f110a5" {
		t.Errorf("got %+v with hash %s", g.Rules(), g.Hash())
	}
}

func TestSpellingLeavesTheRulesTheSame(t *testing.T) {
	want, err := Load("testdata/forty-thieves.toml")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "My Game.toml")
	for _, text := range []string{
		fortyThieves,
		"\ufeff" + strings.ReplaceAll(fortyThieves, "\n", "\r\n\r\n"),
		"\xff\xfe" + strings.Join(strings.Split(fortyThieves, ""), "\x00") + "\x00", // UTF-16
		strings.ToUpper(fortyThieves),
		edited("same-suit", "Same Suit") + `suits = ["spades", "hearts", "diamonds", "clubs"]`,
	} {
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		if g, err := Load(path); err != nil || g.Hash() != want.Hash() || g.Name() != "My Game" {
			t.Errorf("%q: got %v, %v", text, g, err)
		}
	}
}

func TestLoadErrors(t *testing.T) {
	for name, want := range map[string]string{
		"thirty-nine-step": `unknown game "thirty-nine-step"; did you mean "thirty-nine-steps"?`,
		"klondike":         `unknown game "klondike"; choose from thieves-of-egypt, `,
		"absent.toml":      "absent.toml: ",
		"testdata":         "testdata: ",
	} {
		if _, err := Load(name); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got  %v\nwant %s", err, want)
		}
	}
}

// FuzzRules holds that errors are one line, and that accepted rules can be played.
func FuzzRules(f *testing.F) {
	f.Add(fortyThieves)
	for _, fault := range rulesFaults {
		f.Add(fault.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		g, err := parseRules("r.toml", []byte(text))
		if err != nil {
			if strings.ContainsAny(err.Error(), "\r\n") || !strings.HasPrefix(err.Error(), "r.toml") {
				t.Fatalf("not one line that names the file: %q", err)
			}
			return
		}
		s, err := g.Deal(g.Pack(nil))
		for i := 0; err == nil && i < 100 && s.CanMove(); i++ {
			moves := s.Moves(nil)
			s.Do(moves[i%len(moves)])
			err = s.Check()
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}
