package gamefile_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/engine/gamefile"
)

const cleanBoard = `home  2C -- -- -- AS -- -- --
stock 46 unseen
waste 9H TD
redeals left: 1
t1    --
t2    QC 8C KS
t3    3S TD 2H KC TS
t4    TC 3H 7S KD JC TH 9D
t5    6H 4S 5D 9S AH 8D 4C 2C 7D
t6    JH 5S KH 6H JC 6D 8C 7H TC QD
t7    4D JD 3D 5D 5H QH KD 3C
t8    3D 2S 5H 5C 2S 7H
t9    AH AD TH TS
t10   9S
`

func readText(text string, game *engine.Game) (*engine.Game, engine.View, error) {
	return gamefile.ReadPosition("b", strings.NewReader(text), game, "")
}

func TestABoardAsPeopleTypeIt(t *testing.T) {
	_, want, err := readText(cleanBoard, nil)
	if err != nil || want.String() != cleanBoard {
		t.Fatalf("the clean board reads as\n%v%v", want, err)
	}
	sub := func(pattern, with string) string {
		return regexp.MustCompile(pattern).ReplaceAllString(cleanBoard, with)
	}
	cards := func(spell func(rank, suit string) string) string {
		return regexp.MustCompile(`\b[2-9ATJQK][CDHS]\b`).ReplaceAllStringFunc(cleanBoard, func(c string) string { return spell(c[:1], c[1:]) })
	}
	signs := strings.NewReplacer("C", "♣\ufe0f", "D", "♦", "H", "♡", "S", "♠", "T", "10").Replace
	names := strings.NewReplacer("C", "clubs", "D", "Diamonds", "H", "hearts", "S", "spades", "T", "ten", "A", "Ace", "J", "Jack", "Q", "queen", "K", "King").Replace
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(cleanBoard)
	rest, piles, _ := strings.Cut(cleanBoard, "t1 ")
	for name, text := range map[string]string{
		"lower case":        strings.ToLower(cleanBoard),
		"upper case":        strings.ToUpper(cleanBoard),
		"Windows":           "\ufeff" + sub("\n", " \r\n\r\n"),
		"an old Mac":        sub("\n", "\r"),
		"UTF-16":            wide,
		"signs":             cards(func(r, s string) string { return signs(r + s) }),
		"signs apart":       cards(func(r, s string) string { return signs(r + "\u00a0" + s) }),
		"suit first":        cards(func(r, s string) string { return s + signs(r) }),
		"names":             cards(func(r, s string) string { return names(r) + " of " + names(s) + "," }),
		"run together":      sub(`([CDHS]) `, "$1"),
		"commas":            sub(`([CDHS]) `, "$1, "),
		"a spreadsheet":     "pile;card 1;card 2\n" + sub(` +`, ";") + ";;\n",
		"Markdown":          "| pile | cards |\n|---|---|\n" + sub(`(?m)^(\S+) +(.*)$`, "| **$1** | $2 |"),
		"lists":             sub(`(?m)^t\d+ +(.*)$`, `["$1"],`),
		"no labels":         sub(`(?m)^t\d+ +`, ""),
		"numbers":           sub(`(?m)^t(\d+)`, "$1."),
		"bare numbers":      sub(`(?m)^t(\d+)`, "$1"),
		"words":             strings.NewReplacer("home", "Foundations:", "t1    --", "Tableau:\nPile #1: (empty)").Replace(sub(`(?m)^t([2-9]|10)`, "Pile $1:")),
		"bullets":           sub(`(?m)^(.)`, "- $1"),
		"whole foundations": sub(`home.*`, "f1: AC 2C\nf2: AS"),
		"a title":           "My game of Thieves of Egypt, 3 May\n=====\n# from the kitchen table\n" + sub("9S\n", "9S # stuck?\n"),
		"another title":     "Sad attempt at patience\n2027-01-04\n" + cleanBoard,
		"the game":          cleanBoard + "Game: Thieves of Egypt",
		"piles first":       "t1 " + piles + rest,
		"an unknown stock":  sub("46 unseen", "?"),
		"a dashed stock":    sub("46 unseen", "- face-down"),
		"no stock line":     sub("stock.*\n|redeals.*\n", ""),
		"other words":       sub("stock.*\n(.*\n).*", "Stock: 46 cards\n${1}1 redeal left"),
	} {
		if game, got, err := readText(text, nil); err != nil || got != want || game.Name() != "thieves-of-egypt" {
			t.Errorf("%s: %v, from\n%s\nread as\n%v", name, err, text, got)
		}
	}
}

func TestFoundationsByTheirTopsOrInFull(t *testing.T) {
	const others = "\nf1 KD\nf2 KD\nf3 KH\nf4 KH\n-\n-\n-\n-\n-\n-\n-\n-\n-\nKC"
	for home, want := range map[string]int{"3C 4C": 59, "2C AC": 55, "AC 2C 3C AS 2S": 57, "AC 2C 3C AC 2C": 57} {
		_, v, err := readText("home "+home+others, nil)
		if err != nil || v.Home() != want {
			t.Errorf("%s: %d cards are home (%v), want %d", home, v.Home(), err, want)
		}
	}
}

func TestAnImpossiblePositionSaysWhy(t *testing.T) {
	mini, _ := engine.Load("thirty-nine-steps-mini")
	deal, _ := mini.Deal(mini.Pack(nil))
	with := func(old, now string) string { return strings.Replace(cleanBoard, old, now, 1) }
	for text, want := range map[string]string{
		with("2C --", "1C --"):                `b:1: "1C" is not a card`,
		with("2C --", "AC 2C"):                "b:1: AC 2C may be one foundation or two",
		with("9H TD", "9H TS"):                "extra TS",
		with("t10   9S", "t10   1S"):          `b:14: "1S" is not a card`,
		with("t2    QC 8C", "t2 QC 8Cx"):      `b:6: "8CX" is not a card`,
		"QX 8C KS\n" + cleanBoard:             `b:1: "QX" is not a card`,
		with("8C KS", "8C KS 4H"):             "pile 2 has 4H on KS",
		with("t3 ", "t2 "):                    "b:7: pile 2 is given twice",
		with("t1    --\n", ""):                "pile 1 has no line",
		with("t10   9S\n", ""):                "no built-in game has 9 piles",
		with("9H TD", "TD"):                   "the stock is said to have 46 cards, but these 47 are nowhere else",
		with("46 unseen", "9H"):               "missing",
		with("left: 1", "left: 2"):            "redeals left must be from 0 to 1",
		"game: klondike\n" + cleanBoard:       `unknown game "klondike"`,
		`forty, deal "a"` + "\n" + cleanBoard: `unknown game "forty"`,
		deal.String():                         "name the game: this could be thirty-nine-steps-stock or thirty-nine-steps-mini or",
		mini.Name() + "\n" + strings.Replace(deal.String(), "AC ", "", 1):     "missing AC",
		cleanBoard + "lost: 3 of 104 cards home\n\n" + cleanBoard:             "b:17: a second game",
		`{"game": "thieves-of-egypt", "tableau": [["AC"]], "unseen": ["ZZ"]}`: `b:1: unseen, card 1: "ZZ" is not a card`,
		"# mine\n{}":                "b:2: nothing may come before JSON",
		"hello\n":                   "holds no board",
		cleanBoard + "\x00":         "UTF-8",
		strings.Repeat("#\n", 1001): "at most 1000 lines",
	} {
		if _, _, err := readText(text, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q, for\n%.600s", err, want, text)
		}
	}
}

// TestEveryFormGivesThePlayersView follows random games, which pass through redeals and empty piles.
func TestEveryFormGivesThePlayersView(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, name := range engine.Games() {
		game, _ := engine.Load(name)
		source, _ := deals.Open(game, "shuffled", deals.Train, 0)
		start, _ := source.Deal(0)
		var played []engine.Move
		for s := start; len(played) < 600 && s.CanMove(); {
			if len(played)%20 == 0 {
				var file strings.Builder
				record, _ := gamefile.New(game, "x", start, played)
				if err := gamefile.NewWriter(&file).Write(record); err != nil {
					t.Fatal(err)
				}
				p := s.Position()
				whole, _ := json.Marshal(p)
				p.Unseen = nil
				short, _ := json.MarshalIndent(p, "", " ")
				for _, text := range []string{s.String(), fmt.Sprintf("%s\n%vmove 1: draw\n%v", name, start, s), string(whole), string(short), file.String()} {
					_, v, err := readText(text, game)
					if s.StockLen()+len(s.Waste()) == 0 && v.String() == s.String() {
						continue // the text leaves out redeals that are of no use
					}
					if err != nil || v != s.View {
						t.Fatalf("%v: read\n%s\nas\n%v", err, text, v)
					}
				}
			}
			moves := s.Moves(nil)
			played = append(played, moves[rng.IntN(len(moves))])
			s.Do(played[len(played)-1])
		}
	}
}

func FuzzReadPosition(f *testing.F) {
	f.Add(cleanBoard)
	f.Add(`{"tableau": [[], [], [], [], [], [], [], [], [], []], "foundations": [["AC"]]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if _, v, err := readText(text, nil); err == nil {
			if s := v.Sample(rand.New(rand.NewPCG(0, 0))); s.Check() != nil {
				t.Error(s.Check())
			}
		}
	})
}
