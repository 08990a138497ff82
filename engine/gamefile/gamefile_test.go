package gamefile_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/engine/gamefile"
)

// small is a game of one suit, as the Writer writes it.
const small = `{"version":1,"game":"clubs","id":"a {small} \"one\"",` +
	`"rules":{"version":1,"name":"clubs","decks":1,"suits":["clubs"],"piles":[2,1],"build":"any-suit","run_moves":false,"fill":"none","redeals":1},` +
	`"tableau":[["KC","AC"],["2C"]],"stock":["QC","JC","TC","9C","8C","7C","6C","5C","4C"],"waste":["3C"],"redeals_left":1,` +
	`"moves":["t1-f","draw"],"legal":[["draw","t1-f","t1-t2"],["draw","t2-f"],["draw","t2-f","w-t1"]],"cards":1,"won":false}` + "\n"

// edit returns small with each old text replaced by the new one after it.
func edit(oldNew ...string) string { return strings.NewReplacer(oldNew...).Replace(small) }

func indented(text string) string {
	var b bytes.Buffer
	if err := json.Indent(&b, []byte(text), "", "  "); err != nil {
		panic(err)
	}
	return b.String()
}

// rewrite reads text, checks it, and writes it again.
func rewrite(text string) (string, error) {
	var out strings.Builder
	w := gamefile.NewWriter(&out)
	for r, err := range gamefile.Read("f", strings.NewReader(text)) {
		if err != nil {
			return "", err
		}
		if err := r.Check(); err != nil {
			return "", err
		}
		if err := w.Write(r); err != nil {
			return "", err
		}
	}
	return out.String(), nil
}

func savedForms() map[string]string {
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(edit("KC", "K♣"))
		return text
	}
	return map[string]string{
		"clean":                small,
		"no last newline":      strings.TrimSpace(small),
		"byte order mark":      "\ufeff" + small,
		"CRLF and blank lines": "\r\n \r\n" + edit("\n", "\r\n\r\n"),
		"UTF-16":               utf16(unicode.LittleEndian),
		"UTF-16, big-endian":   utf16(unicode.BigEndian),
		"pretty-printed":       indented(small),
		"array":                indented("[" + small + "]"),
		"other spellings":      edit("TC", "10c", "QC", "q♣", "JC", " J ♣\ufe0f", "t1-f", "T1-F", "draw", "Draw"),
		"keys in capitals":     edit(`"tableau"`, `"Tableau"`, `"won"`, `"WON"`),
		"unknown fields":       edit(`"cards"`, `"notes":{"by":["me"]},"cards"`),
		"defaults":             edit(`"version":1,`, "", `"redeals_left":1,`, "", `"name":"clubs",`, ""),
	}
}

func TestReadsFilesAsPeopleSaveThem(t *testing.T) {
	for name, text := range savedForms() {
		if got, err := rewrite(text); got != small {
			t.Errorf("%s: got %s, %v", name, got, err)
		}
	}
	for _, text := range []string{small + "\ufeff" + small, "[" + small + "," + small + "]", indented(small) + indented(small)} {
		if got, err := rewrite(text); got != small+small {
			t.Errorf("%s: got %s, %v", text, got, err)
		}
	}
}

func TestNumberAsID(t *testing.T) {
	got, err := rewrite(edit(`"a {small} \"one\""`, "123456789012345678901234567890"))
	if !strings.Contains(got, `"id":"123456789012345678901234567890"`) {
		t.Errorf("got %s, %v", got, err)
	}
}

var faults = []struct{ text, want string }{
	{"", "f: holds no game"},
	{"[]", "f: holds no game"},
	{"game,id\n", `f:1: expected a game, as a JSON object in {braces}, but found 'g'`},
	{"[" + small, "f:2: the file ends before the ] that closes its list of games"},
	{small + small[:100], "f:2: the file ends in the middle of a game"},
	{small + edit("false}", "false") + small, `f:2: not valid JSON: invalid character '{' after object key:value pair`},
	{"{\n\"game\": \"clubs\",\n\"id\": 'x'\n}", `f:3: not valid JSON: invalid character '\'' looking for beginning of value`},
	{"\n\n" + edit(`{"version":1,"game":"clubs"`, `{"version":2,"game":7`), "f:3: version: this release reads version 1, not 2"},
	{`{}`, "f:1: game: missing"},
	{`{"game":"thirty-nine-step"}`, `f:1: unknown game "thirty-nine-step"; did you mean "thirty-nine-steps"?`},
	{`{"game":"../../configs/games/thieves-of-egypt.toml"}`, `f:1: unknown game "../../configs`},
	{`{"game":"Thieves-Of-Egypt"}`, "f:1: tableau: missing"},
	{`{"id":[]}`, "f:1: id: expected text in quotes, or a number"},
	{edit(`"decks":1`, `"decks":3`), "f:1: rules: decks: must be 1 or 2, not 3"},
	{edit(`"decks":1`, `"decks":"1"`), "f:1: rules: decks: expected a whole number, found a JSON string"},
	{edit(`["3C"]`, `"3C"`), "f:1: waste: expected a list in [brackets], found a JSON string"},
	{edit("AC", "1C"), `f:1: pile 1, card 2: "1C" is not a card`},
	{edit(`"JC"`, "null"), `f:1: stock, card 2: "" is not a card`},
	{edit("9C", "8C"), "f:1: wrong cards: missing 9C; extra 8C"},
	{edit("9C", "9H"), "f:1: wrong cards: missing 9C; extra 9H"},
	{edit(`["KC","AC"],["2C"]`, `["KC"],["AC","2C"]`), "f:1: pile 1 has 1 cards, but clubs deals it 2"},
	{edit(`"redeals_left":1`, `"redeals_left":2`), "f:1: redeals left must be from 0 to 1, not 2"},
	{edit(`"draw"]`, `"deal"]`), `f:1: move 2: "deal" is not a move`},
	{edit("w-t1", "w-1"), `f:1: legal, list 3, move 3: "w-1" is not a move`},

	{edit(`"draw"]`, `"w-f"]`), "move 2: illegal move w-f"},
	{edit(`,"t1-t2"`, ""), "legal, before move 1: the file lacks t1-t2, which the engine allows"},
	{edit(`"w-t1"`, `"w-t1","w-t2"`), "legal, after the last move: the file lists w-t2, which the engine forbids"},
	{edit(`"w-t1"`, `"w-t1","w-t1"`), "legal, after the last move: the file lists w-t1 twice"},
	{edit(`["draw","t2-f"],`, ""), "legal: has 2 lists, but 2 moves need 3"},
	{edit(`"cards":1`, `"cards":0`), "cards: the file says 0, the engine 1"},
	{edit(`"won":false`, `"won":true`), "won: the file says true, the engine false"},
}

func TestErrorsNameThePlaceAndCause(t *testing.T) {
	for _, f := range faults {
		if _, err := rewrite(f.text); err == nil || !strings.HasPrefix(err.Error(), f.want) {
			t.Errorf("got  %v\nwant %s", err, f.want)
		}
	}
}

type spaces struct{}

func (spaces) Read(p []byte) (int, error) { return copy(p, bytes.Repeat([]byte(" "), len(p))), nil }

func firstError(r io.Reader) error {
	for _, err := range gamefile.Read("f", r) {
		if err != nil {
			return err
		}
	}
	return nil
}

func TestEndlessGameIsRefused(t *testing.T) {
	err := firstError(io.MultiReader(strings.NewReader(`{"id":`), spaces{}))
	if err == nil || !strings.HasPrefix(err.Error(), "f:1: longer than the limit") {
		t.Errorf("got %v", err)
	}
}

func TestReadErrorIsNotTheEnd(t *testing.T) {
	broken := errors.New("broken")
	if err := firstError(io.MultiReader(strings.NewReader(small), iotest.ErrReader(broken))); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

// firstMoves returns a record of the game's first deal, played for n moves.
func firstMoves(t *testing.T, game *engine.Game, n int) *gamefile.Record {
	t.Helper()
	source, err := deals.Open(game, "shuffled", deals.Validation, 0)
	if err != nil {
		t.Fatal(err)
	}
	start, err := source.Deal(0)
	if err != nil {
		t.Fatal(err)
	}
	moves := []engine.Move{}
	for s := start; len(moves) < n && s.CanMove(); {
		legal := s.Moves(nil)
		moves = append(moves, legal[len(moves)%len(legal)])
		s.Do(moves[len(moves)-1])
	}
	r, err := gamefile.New(game, source.ID(0), start, moves)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestRoundTrip(t *testing.T) {
	for _, name := range engine.Games() {
		builtIn, err := engine.Load(name)
		if err != nil {
			t.Fatal(err)
		}
		// A user's rules under a built-in name must not be taken for that game.
		rules := builtIn.Rules()
		rules.Redeals++
		namesake, err := engine.NewGame(rules)
		if err != nil {
			t.Fatal(err)
		}
		for _, game := range []*engine.Game{builtIn, namesake} {
			want := firstMoves(t, game, 200)
			want.Line, want.Agent = 1, "someone"
			var text bytes.Buffer
			if err := errors.Join(want.Annotate(), gamefile.NewWriter(&text).Write(want)); err != nil {
				t.Fatal(err)
			}
			if inline := strings.Contains(text.String(), `"rules"`); inline != (game == namesake) {
				t.Errorf("%s: rules inline: %t", name, inline)
			}
			if strings.Contains(text.String(), "null") {
				t.Errorf("%s: an empty list is written as null", name)
			}
			for got, err := range gamefile.Read(name, &text) {
				if !reflect.DeepEqual(got, want) {
					t.Errorf("%s changed on the way through a file: %v", name, err)
				}
			}
		}
	}
}

func TestRefusesWhatCouldNotBeReplayed(t *testing.T) {
	game, err := engine.Load("thieves-of-egypt")
	if err != nil {
		t.Fatal(err)
	}
	r := firstMoves(t, game, 200)
	if _, err := gamefile.New(game, "", r.Start, []engine.Move{engine.Redeal}); !errors.Is(err, engine.ErrIllegalMove) {
		t.Errorf("an illegal move: got %v", err)
	}
	r.Start, _ = r.Replay(nil)
	if err := gamefile.NewWriter(io.Discard).Write(r); err == nil {
		t.Error("a position from the middle of a game was written as a deal")
	}
}

// Every later release must open this file. Never change it.
func TestOpensVersion1(t *testing.T) {
	var got []string
	for r, err := range gamefile.ReadFile("testdata/v1.jsonl") {
		if err != nil {
			t.Fatal(err)
		}
		if err := r.Check(); err != nil {
			t.Error(err)
		}
		got = append(got, fmt.Sprint(r.Game.Name(), " ", len(r.Moves), " ", *r.Cards))
	}
	if want := []string{"clubs 2 1", "thirty-nine-steps-mini 3 0"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// FuzzRead holds that no text panics, that errors are one line, and that what is
// accepted is written in a form that reads back the same.
func FuzzRead(f *testing.F) {
	for _, text := range savedForms() {
		f.Add(text)
	}
	for _, fault := range faults {
		f.Add(fault.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		once, err := rewrite(text)
		if err != nil {
			if strings.ContainsAny(err.Error(), "\r\n") {
				t.Fatalf("not one line: %q", err)
			}
			return
		}
		if twice, err := rewrite(once); twice != once {
			t.Fatalf("wrote %s\nthen  %s, %v", once, twice, err)
		}
	})
}

func ExampleReadFile() {
	for r, err := range gamefile.ReadFile("testdata/v1.jsonl") {
		if err != nil {
			log.Fatal(err)
		}
		end, err := r.Replay(nil)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(r.Game.Name(), r.Moves, end.Home())
	}
	// Output:
	// clubs [t1-f draw] 1
	// thirty-nine-steps-mini [t2-t3 t8-t3 t10-t3] 0
}
