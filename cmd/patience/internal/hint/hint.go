// Package hint words the planner's advice.
package hint

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/table"
)

// An option is an [agents.Advice] as JSON has it.
type option struct {
	Move    *engine.Move   `json:"move"` // nil if there is none
	Words   string         `json:"words"`
	Chance  float64        `json:"chance"`
	Verdict solver.Verdict `json:"verdict,omitempty"`
	Moves   []engine.Move  `json:"moves"`
}

// Write writes what [agents.Hint] said of a view, as JSON or for a terminal.
func Write(w io.Writer, format table.Format, game *engine.Game, v *engine.View, advice []agents.Advice) error {
	options := make([]option, len(advice))
	for i, a := range advice {
		o := option{nil, "No move is of any use.", a.Chance, a.Verdict, append([]engine.Move{}, a.Moves...)}
		switch {
		case len(a.Moves) > 0:
			o.Move, o.Words = &a.Moves[0], words(v, a.Moves[0])
		case v.Won():
			o.Words = "The game is won."
		case !v.CanMove():
			o.Words = "No move is left."
		}
		options[i] = o
	}
	if format == table.JSON {
		return json.NewEncoder(w).Encode(struct {
			Game string `json:"game"`
			option
			Rivals []option `json:"rivals"`
			Unseen int      `json:"unseen"`
		}{game.Name(), options[0], options[1:], v.Hidden()})
	}
	if _, err := fmt.Fprintf(w, "%s: cards home %d, unseen %d, redeals left %d\n\n%s\n\n",
		table.Printable(game.Name()), v.Home(), v.Hidden(), v.RedealsLeft(), options[0].Words); err != nil || v.Won() {
		return err
	}
	return sheet(v, options).Write(w, format)
}

// sheet returns the table of the options, with the verdict and the planner's line as its notes.
func sheet(v *engine.View, options []option) *table.Table {
	best := options[0]
	t := &table.Table{Notes: []string{map[solver.Verdict]string{
		"":                "Chances are the network's estimates. There is no verdict while cards are unseen.",
		solver.Winnable:   "Verdict: winnable.",
		solver.Unwinnable: "Verdict: unwinnable. No play gets every card home.",
		solver.Unknown:    "Verdict: unknown. No win and no proof was found; a larger budget may tell.",
	}[best.Verdict]}}
	if best.Move == nil {
		return t
	}
	t.Notes = append(t.Notes, "The line: "+table.Words(best.Moves))
	t.Columns = []table.Column{{Title: "chance", Right: true}, {Title: "moves"}, {Title: "their aim"}}
	for _, o := range options {
		at, n := agents.Advice{Moves: o.Moves}.Aim(v)
		t.Rows = append(t.Rows, []table.Cell{{Text: o.chance()}, {Text: table.Words(o.Moves[:n+1])}, {Text: words(&at, o.Moves[n])}})
	}
	return t
}

// chance words an estimate so that it never reads as a proof.
func (o option) chance() string {
	switch {
	case o.Verdict == solver.Winnable:
		return "wins"
	case o.Verdict == solver.Unwinnable:
		return "loses"
	case o.Chance < 0.01:
		return "<1%"
	case o.Chance > 0.99:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", 100*o.Chance)
}

// words returns a legal move as a sentence.
func words(v *engine.View, m engine.Move) string {
	switch m {
	case engine.Draw:
		return "Draw a card."
	case engine.Redeal:
		return "Turn the waste over."
	}
	cards, from, to := name(v.Moved(m)), "the waste", "its foundation"
	if m.Count() > 1 {
		cards = fmt.Sprintf("the run of %d led by %s", m.Count(), cards)
	}
	if m.From().IsPile() {
		from = fmt.Sprint("pile ", int(m.From())+1)
	}
	if m.To().IsPile() {
		to = fmt.Sprint("pile ", int(m.To())+1)
	}
	return fmt.Sprintf("Move %s from %s to %s.", cards, from, to)
}

func name(c engine.Card) string {
	return fmt.Sprintf("the %s of %v", strings.Fields("Ace 2 3 4 5 6 7 8 9 10 Jack Queen King")[c.Rank()-1], c.Suit())
}
