package engine_test

import (
	"strings"
	"testing"

	"github.com/patience/patience/engine"
)

// Each spelling maps to how it is written, or to "" if it must be refused.
var (
	cardSpellings = map[string]string{
		"AS": "AS", "td": "TD", "10d": "TD", "t♦": "TD", "10♡": "TH", "Q ♣": "QC", "K♠\ufe0f": "KS",
		"SA": "AS", "♥10": "TH", "Queen of Diamonds": "QD", "three hearts": "3H",
		"": "", "A": "", "1S": "", "11S": "", "SS": "", "AA": "", "AX": "", "ASS": "", "--": "", "\xff\xfe": "",
	}
	moveSpellings = map[string]string{
		"draw": "draw", "Redeal\n": "redeal", "w-f": "w-f", "W-T3": "w-t3", "t16-f": "t16-f",
		"t3-t5x4": "t3-t5x4", "t3 – t5 × 13": "t3-t5x13", "t3-t5x1": "t3-t5",
		"": "", "none": "", "f-t1": "", "t1-w": "", "s-w": "", "t0-f": "", "t17-f": "", "t1-t256": "",
		"t1-t2x0": "", "t1-t2x14": "", "t1-t2x": "", "t99999999999999999999-f": "",
	}
)

func testSpellings[T interface{ String() string }](t *testing.T, spellings map[string]string, parse func(string) (T, error)) {
	for text, want := range spellings {
		if got, err := parse(text); (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("%q: got %v, %v; want %q", text, got, err, want)
		}
	}
}

func TestParseCard(t *testing.T) { testSpellings(t, cardSpellings, engine.ParseCard) }
func TestParseMove(t *testing.T) { testSpellings(t, moveSpellings, engine.ParseMove) }

// fuzzSpellings holds that errors are one short line, and that what is accepted
// is written in a form that reads back the same.
func fuzzSpellings[T interface {
	comparable
	String() string
}](f *testing.F, spellings map[string]string, parse func(string) (T, error)) {
	for text := range spellings {
		f.Add(text)
	}
	f.Add("t0-f" + strings.Repeat(" ", 1000))
	f.Fuzz(func(t *testing.T, text string) {
		value, err := parse(text)
		if err != nil {
			if strings.Contains(err.Error(), "\n") || len(err.Error()) > 400 {
				t.Fatalf("not one short line: %v", err)
			}
			return
		}
		if again, err := parse(value.String()); again != value {
			t.Fatalf("%q is %v, which reads as %v, %v", text, value, again, err)
		}
	})
}

func FuzzParseCard(f *testing.F) { fuzzSpellings(f, cardSpellings, engine.ParseCard) }
func FuzzParseMove(f *testing.F) { fuzzSpellings(f, moveSpellings, engine.ParseMove) }
