package job

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/engine/gamefile"
)

const mini = "thirty-nine-steps-mini"

func jobOn(t *testing.T, source string, pool int) *Job {
	t.Helper()
	jobs, err := Prepare(Request{Overrides: map[string]any{"game": mini, "deals": source, "pool": pool, "test.agents": []string{"random"}}})
	must(t, err)
	return jobs[0]
}

// writeDeal writes a game file that holds one training deal.
func writeDeal(t *testing.T, path string, index int) {
	t.Helper()
	game, err := engine.Load(mini)
	must(t, err)
	source, err := deals.Open(game, "shuffled", deals.Train, 0)
	must(t, err)
	start, err := source.Deal(index)
	must(t, err)
	var text bytes.Buffer
	must(t, gamefile.NewWriter(&text).Write(&gamefile.Record{Game: game, Start: start}))
	must(t, os.WriteFile(path, text.Bytes(), 0o644))
}

func TestEveryFormOfAMixIsOneSetting(t *testing.T) {
	const want = "screened=3,winnable:hard=1"
	for _, text := range []string{
		`deals = { "winnable:hard" = 1, screened = 3.0 }`,
		`deals = "winnable:hard = 1, screened = 3"`,
		"[deals]\nscreened = 3\n'winnable:hard' = 1",
		// A game's mix replaces the one at the top, and is not merged with it.
		"deals = { shuffled = 9 }\n[[games]]\ndeals.screened = 3\ndeals.'winnable:hard' = 1",
		"deals = '" + want + "'\n[[games]]\nseed = 1",
	} {
		if got, err := resolve(text, nil); err != nil || got[0].Deals != want {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
	if got, err := resolve("deals = { shuffled = 9, mined = 1 }", map[string]any{"deals": "screened"}); err != nil || got[0].Deals != "screened" {
		t.Errorf("with an override: got %v, %v", got, err)
	}
	for text, want := range map[string]string{
		`deals = { screened = "3" }`:      `c.toml:1: deals: the weight of "screened" must be a number`,
		`deals = { screened = -1 }`:       "must be above 0",
		`deals = { won.jsonl = 1 }`:       "needs quotes",
		`deals = {}`:                      "from 1 to 64 sources",
		`deals = ["screened", "mined"]`:   "or a mix such as",
		"seed = 1\n[deals]\nscreened = 0": "deals: the weight",
	} {
		if _, err := resolve(text, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestHeldOutDealsOfAMix(t *testing.T) {
	t.Chdir(t.TempDir())
	writeDeal(t, "a.jsonl", 0)
	writeDeal(t, "seed=1.jsonl", 0)
	for source, want := range map[string]string{
		"winnable:hard=3,screened=1": "screened [screened winnable:hard]",
		"winnable:hard=1,winnable=2": "winnable:easy [winnable:easy winnable:hard]",
		"a.jsonl=3,screened=1":       "screened [screened]",
		"a.jsonl=1,winnable=3":       "shuffled [shuffled winnable:easy]",
		"seed=1.jsonl":               "shuffled [shuffled]",
	} {
		if j := jobOn(t, source, 0); fmt.Sprint(j.ValidationDeals.Name(), " ", sourceNames(j.TestDeals)) != want {
			t.Errorf("%s: validates on %s and tests on %s, want %s", source, j.ValidationDeals.Name(), sourceNames(j.TestDeals), want)
		}
	}
}

func TestAChangedFileInAMixChangesTheFingerprint(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.jsonl")
	for _, pool := range []int{0, 50} {
		var prints [3][]string
		for i := range prints {
			writeDeal(t, path, i/2)
			j := jobOn(t, path+"=1,shuffled=4", pool)
			var err error
			prints[i], err = j.Fingerprint()
			if must(t, err); j.Source.Len() != pool {
				t.Errorf("a pool of %d holds %d deals", pool, j.Source.Len())
			}
		}
		if !slices.Equal(prints[0], prints[1]) || slices.Equal(prints[1], prints[2]) {
			t.Errorf("with a pool of %d, the fingerprints are %q", pool, prints)
		}
	}
}

func TestAResumeChecksEveryDeal(t *testing.T) {
	t.Chdir(t.TempDir())
	game, err := engine.Load("thirty-nine-steps-mini")
	must(t, err)
	write := func(name string, changed int) {
		var text bytes.Buffer
		source, err := deals.Open(game, "shuffled", deals.Train, 0)
		must(t, err)
		for i := range 1002 {
			deal, err := source.Deal(i)
			if i == changed {
				deal, err = source.Deal(5000)
			}
			must(t, errors.Join(err, gamefile.NewWriter(&text).Write(&gamefile.Record{Game: game, Start: deal})))
		}
		must(t, os.WriteFile(name, text.Bytes(), 0o666))
	}
	fingerprint := func() []string {
		jobs, err := Prepare(Request{Overrides: map[string]any{"game": game.Name(), "deals": "t=1,shuffled=1", "validation.deals": "v"}})
		must(t, err)
		parts, err := jobs[0].Fingerprint()
		must(t, err)
		return parts
	}
	write("t", -1)
	write("v", -1)
	then := fingerprint()
	for name, use := range map[string]string{"t": "1002 training", "v": "500 validation"} {
		write(name, 499)
		wantError(t, CheckFingerprint(then, fingerprint()), use+" deals of hash")
		write(name, -1)
	}
}
