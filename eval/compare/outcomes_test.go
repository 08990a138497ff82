package compare

import (
	"context"
	"fmt"
	"strings"
	"testing"
)

const clean = `agent,game,deal,won,cards,steps
café,thieves-of-egypt,pysol:32001,true,104,1242
café,thieves-of-egypt,pysol:32002,false,39,175
`

func summary(text string) (string, error) {
	sheets, err := parseCSV(context.Background(), "o.csv", []byte(text), newIndex(nil))
	var b strings.Builder
	for _, s := range sheets {
		for _, p := range s.players {
			fmt.Fprintln(&b, s, p.given, s.hashes, p.outcomes, p.longest)
		}
	}
	return b.String(), err
}

func TestCSVsAsSpreadsheetsSaveThem(t *testing.T) {
	// The hashes are those that an evaluation run has for the two deals.
	const want = "thieves-of-egypt, pysol café [2ea80893ced30d91 aa902c9b97324aeb] [{true true 104} {true false 39}] 1242\n"
	for name, edit := range map[string][]string{
		"clean":        {},
		"semicolons":   {",", ";"},
		"tabs":         {",", "\t"},
		"spaces":       {",", " , "},
		"CRLF":         {"\n", "\r\n"},
		"CR":           {"\n", "\r"},
		"empty rows":   {"\n", "\n,,,,,\n\n"},
		"empty column": {"\n", ",\n"},
		"title":        {"agent,", "sep=,\n\"Who won, by deal\",,\n\nagent,"},
		"letter case":  {"won", "Won", "true", "TRUE", "pysol", "PySol", "thieves-of-egypt", "Thieves of Egypt", "1242\ncafé", "1242\nCAFÉ"},
		"German":       {",", ";", "true", "WAHR", "false", "FALSCH", "1242", "1.242", "104", "104,00"},
		"digits":       {"true", "1", "false", "0", "1242", `"1,242"`, "39", "39.0", "104", "1.04E+02"},
		"data frame":   {"true", "1.00", "false", "0E+00", "1242", "1242.0"},
		"joined files": {"1242\n", "1242\n\ufeffagent,game,deal,won,cards,steps\n"},
		"comment":      {"175\n", "175\n# checked\n"},
	} {
		if got, err := summary(strings.NewReplacer(edit...).Replace(clean)); got != want || err != nil {
			t.Errorf("%s: read %q, error %v", name, got, err)
		}
	}
}

func TestCSVFaultsNameTheirLine(t *testing.T) {
	for _, c := range [][3]string{
		{"won,", "result,", "o.csv: neither a run's folder nor a CSV of outcomes: no line is a header with the columns deal and won"},
		{"cards", "won", "o.csv:1: two columns are named won"},
		{"false", "maybe", `o.csv:3: won: expected true or false, found "maybe"`},
		{"false", "NaN", `o.csv:3: won: expected true or false, found "NaN"`},
		{"175", "NaN", `o.csv:3: steps: expected a whole number, found "NaN"`},
		{"café", "NaN", `o.csv:2: agent: the cell is "NaN", which stands for a missing value`},
		{"false", "true", "o.csv:3: won is true, but 39 of the 104 cards are home"},
		{"39", "139", "o.csv:3: cards: 139, but thieves-of-egypt has 104"},
		{"39", "3.9", `o.csv:3: cards: expected a whole number, found "3.9"`},
		{"1242", "1.000", `o.csv:2: steps: "1.000" may be 1 or 1000`},
		{"1242", "1,242", "o.csv:2: the row has 7 cells, but the header 6"},
		{"32002", "32001", "o.csv:3: a second outcome of café on deal pysol:32001"},
		{"32002", "32002-32003", "o.csv:3: deal: \"pysol:32002-32003\" is a range"},
		{"pysol:32002", "32002", `o.csv:3: deal: unknown deal "32002"; write pysol:32001`},
		{"pysol:32002", "", "o.csv:3: deal: the cell is empty"},
		{"egypt", "egipt", `o.csv:2: game: unknown game "thieves-of-egipt"; did you mean "thieves-of-egypt"?`},
		{"game", "other", "o.csv:2: game: missing"},
		{"café", `"café`, `o.csv:2: extraneous or missing " in quoted-field`},
		{clean, "deal,won", "o.csv: holds no outcome"},
	} {
		if _, err := summary(strings.Replace(clean, c[0], c[1], 1)); err == nil || !strings.HasPrefix(err.Error(), c[2]) {
			t.Errorf("with %q: error %v, want %s", c[1], err, c[2])
		}
	}
}

func TestASeedOfOnePointZeroIsOne(t *testing.T) {
	const header = "game,deal,won,seed\nthieves-of-egypt,pysol:1,1,1\nthieves-of-egypt,pysol:2,0,"
	if got, err := summary(header + "1.0"); err != nil || strings.Count(got, " o/1 ") != 1 || strings.Count(got, "\n") != 1 {
		t.Errorf("read %q, error %v", got, err)
	}
	if _, err := summary(header + "nan"); err == nil || !strings.HasPrefix(err.Error(), "o.csv:3: seed: ") {
		t.Errorf("error %v", err)
	}
}

func FuzzOutcomes(f *testing.F) {
	f.Add(clean)
	f.Add("title\nGame;Deal;Won;seed;thoughtful\nthirty-nine-steps-mini;winnable:hard/test/1/2;1;3;no\nthieves-of-egypt;0123456789abcdef;0;3")
	f.Fuzz(func(t *testing.T, text string) {
		if got, err := summary(text); err == nil && got == "" || err != nil && !strings.HasPrefix(err.Error(), "o.csv:") {
			t.Errorf("read %q, error %v", got, err)
		}
	})
}
