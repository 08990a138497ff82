package analyze

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/internal/table"
)

// listedThrows is how many of each player's thrown games the tables for people name.
const listedThrows = 3

// Write writes the analysis as "table", "markdown" or "latex", which have the summaries; as
// "csv", which has a row for each game; or as "json", which has both.
func (a *Analysis) Write(w io.Writer, formatName string) error {
	format, err := table.ParseFormat(formatName)
	switch {
	case err != nil:
		return err
	case format == table.CSV:
		games := a.gamesTable()
		games.Notes = a.caveats
		return games.Write(w, format)
	case format == table.JSON:
		return a.writeJSON(w)
	}
	summaries := a.Summaries()
	thrown := slices.DeleteFunc(slices.Clone(summaries), func(s Summary) bool { return s.Moves == nil })
	throws := summaryTable("When and how games were thrown", thrown, throwFields())
	throws.Notes = []string{
		"At move, cards home: the median, and the range of the middle half. Blind: throws made while cards were unseen.",
		"The move went home, from pile to pile, into a space, or from the waste to a pile; or it was a draw or a redeal.",
	}
	return table.WriteAll(w, format, a.notes(), summaryTable("Why games were lost", summaries, lossFields()), throws, a.firstThrows(summaries))
}

// WriteWins writes, as a game file, each lost game that has a winning line: its own moves up to
// the last winnable position, and then the line.
func (a *Analysis) WriteWins(w io.Writer) error {
	out := gamefile.NewWriter(w)
	for _, g := range a.Games {
		if len(g.Line) == 0 {
			continue
		}
		r, err := gamefile.New(g.Game, g.ID, g.Start, g.WinningMoves())
		if err != nil {
			return err
		}
		r.Origin, r.Agent = g.Origin, fmt.Sprintf("%s, then a winning line from move %d", cmp.Or(g.Agent, "a player"), g.LastWinnable+1)
		if err := out.Write(r); err != nil {
			return err
		}
	}
	return nil
}

func (a *Analysis) notes() []string {
	return append([]string{
		"Lost at the deal: no play wins it. Thrown: it could be won before one move, and not after. Unfinished: it stopped " +
			"while it could still be won, given steps enough. Each of these is proved.",
		fmt.Sprintf("Unknown: the solver could not tell with %d nodes a position. These are the hard games, so the "+
			"others are no fair sample of them.", a.nodes),
		"The solver sees the stock's order, so a throw with cards unseen may be bad luck and no mistake.",
	}, a.caveats...)
}

func (a *Analysis) writeJSON(w io.Writer) error {
	games, err := a.gamesTable().Objects()
	if err != nil {
		return err
	}
	agents, err := summaryTable("", a.Summaries(), slices.Concat(lossFields(), throwFields()[1:])).Objects()
	if err != nil {
		return err
	}
	// A game to a line, since indenting would give each move one.
	var b strings.Builder
	b.WriteString("{\n")
	for _, list := range []struct {
		key     string
		objects []json.RawMessage
	}{{"games", games}, {"agents", agents}} {
		var lines []string
		for _, object := range list.objects {
			lines = append(lines, "\n    "+string(object))
		}
		fmt.Fprintf(&b, "  %q: [%s\n  ],\n", list.key, strings.Join(lines, ","))
	}
	notes, err := json.MarshalIndent(a.notes(), "  ", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "%s  \"notes\": %s\n}\n", b.String(), notes)
	return err
}

// A count is a number of moves, or is negative for none: empty in CSV and null in JSON.
type count int

func (c count) String() string {
	if c < 0 {
		return ""
	}
	return fmt.Sprint(int(c))
}

func (c count) MarshalJSON() ([]byte, error) { return []byte(cmp.Or(c.String(), "null")), nil }

// A line is a list in JSON, and words in CSV.
type line []engine.Move

func (l line) String() string { return table.Words(l) }

func (a *Analysis) gamesTable() *table.Table {
	t := &table.Table{Columns: table.Keys(
		"id", "agent", "verdict", "last_winnable", "first_lost", "line", "game", "deals", "moves", "move", "kind", "cards_home", "unseen")}
	for _, g := range a.Games {
		row := table.Values(g.ID, g.Agent, g.Verdict, count(g.LastWinnable), count(g.FirstLost), append(line{}, g.Line...), g.Game.Name(), g.Deals, len(g.Moves))
		thrown := make([]table.Cell, 4)
		if throw, ok := g.Throw(); ok {
			thrown = table.Values(throw.Move, throw.Kind, throw.Home, throw.Unseen)
		}
		t.Rows = append(t.Rows, append(row, thrown...))
	}
	return t
}

// A field is a column of the summaries.
type field struct {
	title, key string
	cell       func(*Summary) table.Cell
}

func verdictField(title string, v Verdict) field {
	return field{title, string(v), func(s *Summary) table.Cell { return table.Int(s.Verdicts[v]) }}
}

func lossFields() []field {
	return []field{
		{"games", "games", func(s *Summary) table.Cell { return table.Int(s.Games) }},
		verdictField("won", Won), verdictField("lost at the deal", LostAtDeal), verdictField("thrown", Thrown),
		verdictField("unfinished", Unfinished), verdictField("unknown", Unknown),
	}
}

func throwFields() []field {
	kind := func(title string, k Kind) field {
		return field{title, string(k), func(s *Summary) table.Cell { return table.Int(s.Kinds[k]) }}
	}
	return []field{
		verdictField("thrown", Thrown),
		{"at move", "median_move", func(s *Summary) table.Cell { return quartiles(s.Moves) }},
		{"cards home", "median_cards_home", func(s *Summary) table.Cell { return quartiles(s.Home) }},
		{"blind", "blind", func(s *Summary) table.Cell { return table.Int(s.Blind) }},
		kind("home", ToFoundation), kind("pile", BetweenPiles), kind("space", ToSpace), kind("waste", FromWaste),
		kind("draw", Draw), kind("redeal", Redeal),
	}
}

// quartiles shows the median of sorted numbers, and the range of their middle half.
func quartiles(sorted []int) table.Cell {
	if len(sorted) == 0 {
		return table.Cell{}
	}
	n := len(sorted)
	median := float64(sorted[(n-1)/2]+sorted[n/2]) / 2
	return table.Cell{Text: fmt.Sprintf("%g (%d–%d)", median, sorted[n/4], sorted[n-1-n/4]), Value: median}
}

// playerTable returns a table whose first columns are those that [Player.cells] fills.
func playerTable(title string) *table.Table {
	return &table.Table{Title: title, Columns: []table.Column{
		{Key: "game"}, {Key: "deals"}, {Title: "game", Heading: true}, {Title: "agent", Key: "agent"},
	}}
}

func (p Player) cells() []table.Cell {
	return []table.Cell{
		table.Text(p.Game), table.Text(p.Deals), {Text: strings.TrimSuffix(p.Game+", "+p.Deals, ", ")},
		{Text: cmp.Or(p.Agent, "(no name)"), Value: p.Agent},
	}
}

func summaryTable(title string, summaries []Summary, fields []field) *table.Table {
	t := playerTable(title)
	for _, f := range fields {
		t.Columns = append(t.Columns, table.Column{Title: f.title, Key: f.key, Right: true})
	}
	for _, s := range summaries {
		row := s.cells()
		for _, f := range fields {
			row = append(row, f.cell(&s))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

func (a *Analysis) firstThrows(summaries []Summary) *table.Table {
	t := playerTable("The first games that each agent threw")
	t.Columns = append(t.Columns, table.Column{Title: "deal"}, table.Column{Title: "at move", Right: true},
		table.Column{Title: "played"}, table.Column{Title: "a win begins"})
	rows := map[Player][][]table.Cell{}
	for i := range a.Games {
		g := &a.Games[i]
		if g.Verdict != Thrown || len(rows[g.player()]) == listedThrows {
			continue
		}
		const shown = 3
		rows[g.player()] = append(rows[g.player()], append(g.player().cells(),
			table.Text(cmp.Or(g.ID, fmt.Sprint("game ", i+1))), table.Int(g.FirstLost),
			table.Text(g.Moves[g.LastWinnable].String()), table.Text(line(g.Line[:min(len(g.Line), shown)]).String())))
	}
	for _, s := range summaries {
		t.Rows = append(t.Rows, rows[s.Player]...)
	}
	return t
}
