package userfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestNewReaderDecodes(t *testing.T) {
	for saved, want := range map[string]string{
		"":                      "",
		"a":                     "a",
		"a♠":                    "a♠",
		"\xef\xbb\xbfa♠":        "a♠",
		"\xff\xfea\x00\x60\x26": "a♠",
		"\xfe\xff\x00a\x26\x60": "a♠",
	} {
		if got, err := io.ReadAll(NewReader(iotest.OneByteReader(strings.NewReader(saved)))); string(got) != want || err != nil {
			t.Errorf("%q: got %q, %v", saved, got, err)
		}
	}
}

func TestRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	if _, err := Read(path, 5); !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), path+": ") || strings.Count(err.Error(), path) != 1 {
		t.Errorf("an absent file: got %v", err)
	}
	if err := os.WriteFile(path, []byte("12345"), 0o644); err != nil {
		t.Fatal(err)
	}
	if got, err := Read(path, 5); string(got) != "12345" {
		t.Errorf("at the limit: got %q, %v", got, err)
	}
	if _, err := Read(path, 4); err == nil || err.Error() != path+": larger than the limit of 4 bytes" {
		t.Errorf("past the limit: got %v", err)
	}
}

type config struct {
	Steps int      `toml:"steps"`
	Rate  float64  `toml:"rate"`
	Names []string `toml:"names"`
	Runs  []struct {
		Deals string `toml:"deals"`
	} `toml:"runs"`
	Games map[string]*struct {
		Split string `toml:"split"`
	} `toml:"games"`
}

func TestDecodeTOMLKeepsDefaults(t *testing.T) {
	c := config{Steps: 1, Rate: 0.5}
	if err := DecodeTOML("c", []byte("steps = 2"), &c); err != nil || c.Steps != 2 || c.Rate != 0.5 {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestDecodeTOMLErrors(t *testing.T) {
	for text, want := range map[string]string{
		"\nstep = 1":                   `c:2: unknown key "step"; did you mean "steps"?`,
		"[[runs]]\ndeal = 'x'":         `c:2: unknown key "deal"; did you mean "deals"?`,
		"[games.a]\nspilt = 'x'":       `c:2: unknown key "spilt"; did you mean "split"?`,
		"steps =\u00a01":               `c:1: "\u00a0" must be typed as a plain space or quote`,
		"names = [“a”]":                `c:1: "\u201c" must be typed as a plain space or quote`,
		"steps = 1.5":                  "c:1: steps: expected a whole number, found a TOML float",
		"rate = 'fast'":                "c:1: rate: expected a number, found a TOML string",
		"names = 'one'":                "c:1: names: expected a list in [brackets], found a TOML string",
		"[[runs]]\ndeals = 7":          "c:2: runs.deals: expected text in quotes, found a TOML integer",
		"steps = true":                 "c:1: steps: expected a whole number, found a TOML boolean",
		"names = ['a', 2]":             "c:1: names: expected text in quotes, found a TOML integer",
		"steps = 2027-01-01":           "c:1: steps: expected a whole number, found a TOML date",
		"steps = 1\nsteps = 2":         "c:2: ",
		"steps = 1\n\nrate = 1,5":      "c:3: ",
		"\"a\\nb\" = 1\n\"a\\nb\" = 2": "c:2: ",
	} {
		err := DecodeTOML("c", []byte(text), new(config))
		if err == nil || !strings.HasPrefix(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("got  %v\nwant %s", err, want)
		}
	}
}

func TestOtherEncodingsAreRefused(t *testing.T) {
	path, rows := filepath.Join(t.TempDir(), "file"), strings.Repeat("a,b\n", 2000)
	for name, c := range map[string]struct {
		saved string
		line  int
	}{
		"Windows-1252, late in the file": {rows + "caf\xe9\n", 2001},
		"the same behind UTF-8's mark":   {"\xef\xbb\xbfa\ncaf\xe9\n", 2},
		"UTF-16LE with no mark":          {"a\x00\n\x00", 1},
		"UTF-16BE with no mark":          {"\x00a\x00\n", 1},
		"UTF-32":                         {"\xff\xfe\x00\x00a\x00\x00\x00", 1},
	} {
		if err := os.WriteFile(path, []byte(c.saved), 0o644); err != nil {
			t.Fatal(err)
		}
		if _, err := Read(path, MaxConfig); !errors.Is(err, errEncoding) || !strings.HasPrefix(err.Error(), fmt.Sprintf("%s:%d: ", path, c.line)) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestKeyLines(t *testing.T) {
	got, _ := keyLines([]byte(`note = """
seed = 1
"""
"Seed" = 2
td.rate = 1
list = [
  {a = 1},
  {a = 2},
]
[[games]]
[[games]]
seed = 3
[games.td]
rate = 2`))
	want := map[string]int{
		"note": 1, "seed": 4, "td": 5, "td.rate": 5, "list": 6, "list.0.a": 7, "list.1.a": 8,
		"games": 10, "games.0": 10, "games.1": 11, "games.1.seed": 12, "games.1.td": 13, "games.1.td.rate": 14,
	}
	if !maps.Equal(got, want) {
		t.Errorf("the lines are %v, want %v", got, want)
	}
}

func TestWhatIsNoConfigIsRefusedByName(t *testing.T) {
	many := func(format string, n int) string {
		var b strings.Builder
		for i := range n {
			fmt.Fprintf(&b, format, i)
		}
		return b.String()
	}
	for text, want := range map[string]string{
		` {"decks": 1}`:                                    "f: this is JSON, but rules, configs and weights are TOML",
		"[\n  {\"decks\": 1}\n]":                           "f: this is JSON",
		many("k%d = 1\n", 5000):                            `f:1: unknown key "k0"`,
		many("k%d = 1\n", 80_000):                          "f: has more than the limit of 10000 keys",
		many("[t%d]\n", 80_000):                            "f: has more than the limit of 10000 keys",
		"decks = {" + many("k%d = 1, ", 80_000) + "z = 1}": "f: has more than the limit of 10000 keys",
	} {
		var dst struct{ Decks int }
		if err := DecodeTOML("f", []byte(text), &dst); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%.20q: error %v, want %s", text, err, want)
		}
	}
}

func TestALayerReplacesListsAndKeepsToTheTypes(t *testing.T) {
	type inner struct{ Small int8 }
	type Tagged struct{ Depth int }
	got := struct {
		inner
		Tagged `toml:"search"`
		List   []int
		Any    any
		Count  uint
		Level  slog.Level // which is text in a file
	}{List: []int{1, 2, 3}, Any: "text"}
	err := DecodeTOML("c", []byte("list = [4]\nany = 5\nsmall = 6\nlevel = 'warn'\nsearch.depth = 7"), &got)
	if err != nil || !slices.Equal(got.List, []int{4}) || got.Any != int64(5) || got.Small != 6 || got.Depth != 7 || got.Level != slog.LevelWarn {
		t.Errorf("got %+v, %v", got, err)
	}
	for text, want := range map[string]string{"small = 128": "c:1: Small: 128 is out of range", "count = -1": "c:1: Count: -1 is out of range"} {
		if err := DecodeTOML("c", []byte(text), &got); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestATaggedEmbeddedStructKeepsItsKeysToItself(t *testing.T) {
	type Search struct{ Rate, Depth int }
	type Shared struct{ Width int }
	type config struct {
		Rate   int
		Search `toml:"search"`
		*Shared
	}
	for text, want := range map[string]config{
		"rate = 1":                  {Rate: 1},
		"search.rate = 2":           {Search: Search{Rate: 2}},
		"rate = 1\nsearch.rate = 2": {Rate: 1, Search: Search{Rate: 2}},
		"width = 3":                 {Shared: &Shared{3}},
	} {
		var got config
		if err := DecodeTOML("c", []byte(text), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
	if err := DecodeTOML("c", []byte("depth = 1"), &config{}); err == nil || !strings.Contains(err.Error(), `unknown key "depth"`) {
		t.Errorf("a key outside its table: got %v", err)
	}
}
