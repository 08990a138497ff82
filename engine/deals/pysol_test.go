package deals

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/patience/patience/engine/gamefile"
)

func TestPysolMatchesPySolFC(t *testing.T) {
	dir := os.Getenv("PATIENCE_PYSOLFC")
	if dir == "" {
		t.Skip("PATIENCE_PYSOLFC is not set")
	}
	for _, name := range []string{"deals.jsonl", "games.jsonl"} {
		checked := 0
		for r, err := range gamefile.ReadFile(filepath.Join(dir, name)) {
			if err != nil {
				t.Fatal(err)
			}
			if got := mustDeal(t, mustOpen(t, r.Game.Name(), r.ID), 0); got != r.Start {
				t.Errorf("%s of %s:\n%vwant\n%v", r.ID, r.Game.Name(), got, r.Start)
			}
			checked++
		}
		if checked == 0 {
			t.Errorf("%s holds no deal", name)
		}
	}
}

// The cards are those that PySolFC 3.6.1 deals as game 1.
func TestPysolGameOne(t *testing.T) {
	thieves := mustDeal(t, mustOpen(t, "thieves-of-egypt", "pysol:1"), 0)
	classic := mustDeal(t, mustOpen(t, "thirty-nine-steps-classic", "pysol:1"), 0)
	got := fmt.Sprintf("%v %v %v %v %v", thieves.Pile(0), thieves.Pile(1), thieves.Waste(), classic.Pile(0), classic.Waste())
	if want := "[TH] [3D 5H AH] [9S] [3D 6H 2H] [2S]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// The piles are those of pysol_cards 0.24.0, which PySolFC 3.6.1 shuffles with.
func TestPysolMsNumbers(t *testing.T) {
	for spec, want := range map[string]string{
		"pysol:ms32000":      "[7D 4H JS KH TS 5D 3H 5S]",
		"pysol:ms2147495993": "[AC 5H QH 4D 8H 4C 7S KC]",
		"pysol:ms8589934591": "[JH 8H 8C AD AS JC KH 4H]",
	} {
		source := mustOpen(t, "thirty-nine-steps", spec)
		if deal := mustDeal(t, source, 0); fmt.Sprintf("%v", deal.Pile(0)) != want || source.ID(0) != spec {
			t.Errorf("%s is %s, and begins %v", spec, source.ID(0), deal.Pile(0))
		}
	}
	if id := mustOpen(t, "thirty-nine-steps", "pysol:MS5").ID(0); id != "pysol:5" {
		t.Errorf("ms5 is %s", id)
	}
	for _, spec := range []string{"pysol:ms0", "pysol:ms8589934592", "pysol:32000-ms32001"} {
		if _, err := Open(mustLoad(t, "thirty-nine-steps"), spec, Test, 0); err == nil {
			t.Errorf("%s was opened", spec)
		}
	}
}

func TestPysolIDsOpenTheirDeals(t *testing.T) {
	// The ranges cross the change of generator, and carries into new words.
	for _, spec := range []string{
		"pysol:31998-32001", "pysol:31998-ms32001", "pysol:ms4294967294-ms4294967297",
		"pysol:4294967294-4294967297", "pysol:18446744073709551614-18446744073709551617",
		"pysol:" + strings.Repeat("9", maxDigits-1) + "6-" + strings.Repeat("9", maxDigits),
	} {
		source := mustOpen(t, "thieves-of-egypt", spec)
		if source.Name() != spec || source.Len() != 4 {
			t.Errorf("%s is named %s and holds %d deals", spec, source.Name(), source.Len())
		}
		for i := range source.Len() {
			if mustDeal(t, source, i) != mustDeal(t, mustOpen(t, "thieves-of-egypt", source.ID(i)), 0) {
				t.Errorf("%s differs from deal %d of %s", source.ID(i), i, spec)
			}
		}
	}
}

func FuzzPysolRange(f *testing.F) {
	for _, seed := range []string{"1", "#032,001 – 33_000", "0", "-5", "5-", "2-1", "1-99999999999", "ms1", "1-2-3", "1+2"} {
		f.Add(seed)
	}
	game := mustLoad(f, "thirty-nine-steps")
	f.Fuzz(func(t *testing.T, numbers string) {
		source, err := openPysol(game, numbers)
		if err != nil {
			return
		}
		again, err := Open(game, source.Name(), Test, 0)
		if err != nil {
			t.Fatal(err)
		}
		if last := source.Len() - 1; mustDeal(t, source, last) != mustDeal(t, again, last) {
			t.Errorf("%q and its name %s differ", numbers, source.Name())
		}
	})
}
