// Package notes words what a reader must know so as not to misread a win rate.
// Every table that shows one carries the same notes.
package notes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval/internal/screening"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/table"
	"github.com/patience/patience/model"
)

// Name returns the cell of an agent's name, marked for people if it saw the stock's order.
func Name(name string, thoughtful bool) table.Cell {
	cell := table.Text(name)
	if thoughtful {
		cell.Text += " †"
	}
	return cell
}

// List is a list of notes, each of which stands once.
type List []string

// Add adds a note unless the list has it.
func (n *List) Add(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(*n, note) {
		*n = append(*n, note)
	}
}

// IsWarning reports whether a note says that a figure is not what it seems.
func IsWarning(note string) bool { return strings.HasPrefix(note, "Warning: ") }

// AddMark adds what the mark of [Name] means. An agent may play worse for seeing the stock, so
// only the solver's row is called a bound.
func (n *List) AddMark(solver bool) {
	n.Add("† Saw the stock's order, so this is not a result of fair play.")
	if solver {
		n.Add("Only the solver's row gives a bound: no player can win a deal that it proves lost.")
	}
}

// AddKind adds what is to be said of a game's deals of a kind, whose source has the given name.
func (n *List) AddKind(game *engine.Game, kind deals.Kind, name string) {
	switch kind {
	case deals.KindScreened:
		n.Add("%s", screening.Of(game, kind).Note())
	case deals.KindCustom:
		n.Add("The deals of %s come from a program's own source, so a rate on them need not be the game's win rate.", name)
	case deals.KindWinnable, deals.KindMined:
		n.Add("The %s deals are %s, so a rate on them is not the game's win rate.", kind, selections[kind])
	case deals.KindShuffled, deals.KindPySol:
		if game.BuiltIn() == "thirty-nine-steps" {
			n.Add("No player can win much of shuffled thirty-nine-steps: about 91%% of its shuffles are lost at the " +
				"deal, because a King can leave its pile only for a foundation. --deals screened leaves those out.")
		}
	}
}

// selections word how the deals of each kind differ from plain shuffles.
var selections = map[deals.Kind]string{
	deals.KindScreened: "shuffles that the deadlock test does not prove lost",
	deals.KindWinnable: "built backwards from a won game",
	deals.KindMined:    "shuffles that the solver won",
}

// AddDeals adds what is to be said of a suite's deals, of which an agent played those of a census.
// If they repeat, remedy says what was done about it.
func (n *List) AddDeals(s *runs.Suite, c runs.Census, remedy string) {
	game, _ := engine.NewGame(s.Rules)
	n.AddKind(game, s.Kind, s.Deals)
	selected := func(count int, kind deals.Kind) {
		if count > 0 {
			n.Add("Warning: %d of the %d deals of %s in %s are %s deals, %s, so a rate on them is not the game's win rate.",
				count, c.Episodes, s.Rules.Name, s.Deals, kind, selections[kind])
		}
	}
	selected(c.Screened, deals.KindScreened)
	selected(c.Winnable, deals.KindWinnable)
	selected(c.Mined, deals.KindMined)
	if c.Distinct < c.Episodes {
		n.Add("Warning: %s holds some deals more than once: its %d deals of %s repeat %d distinct ones. %s",
			s.Deals, c.Episodes, s.Rules.Name, c.Distinct, remedy)
	}
}

// WiderIntervals is the remedy for repeats of a table whose rates are from [Rate].
const WiderIntervals = "Every game counts in a rate, but the repeats do not narrow its interval."

// AddAgent adds what is to be said of one of a suite's agents, which the table calls by name.
func (n *List) AddAgent(name string, a *runs.Agent, s *runs.Suite, c runs.Census) {
	switch {
	case a.Mask != "" && a.Model != nil && a.Model.Mask != "" && a.Model.Mask != a.Mask:
		n.Add("%s plays under the %s mask, but was trained under %s.", name, a.Mask, a.Model.Mask)
	case a.Mask != "":
		n.Add("%s plays under the %s mask.", name, a.Mask)
	}
	n.AddTestDeals(name, a.TestDeals)
	if c.Illegal > 0 {
		n.Add("On %s, %s chose %d illegal actions. Each moved nothing, and counted towards the step limit.", s.Rules.Name, name, c.Illegal)
	}
	if a.Model != nil {
		n.addModel(name, a.Model, s, c)
	}
}

// AddTestDeals adds that test deals went into an agent, if they did.
func (n *List) AddTestDeals(name string, did bool) {
	if did {
		n.Add("Warning: %s learned from test deals, or was chosen on them, so its rate on test deals is no held-out result.", name)
	}
}

func (n *List) addModel(agent string, m *model.Info, s *runs.Suite, c runs.Census) {
	game := s.Rules.Name
	if m.TrainedFor != "" {
		n.Add("On %s, %s is a transfer: its model was trained under other rules, those of %s.", game, agent, m.TrainedFor)
	}
	if from := m.Init; from != nil {
		n.Add("On %s, the training of %s started from the weights of %s, which had had %d steps on %s.", game, agent, from.Name, from.Steps, from.Game)
	}
	if m.Teacher != "" {
		n.Add("On %s, the training of %s began with the games of %s.", game, agent, m.Teacher)
	}
	// dealsOf names the deals of the model and of its ancestors, of those that have a record or those that lack one.
	dealsOf := func(recorded bool) string {
		var names []string
		for a := range m.Lineage() {
			if a.RecordsDeals == recorded && !slices.Contains(names, a.Deals) {
				names = append(names, a.Deals)
			}
		}
		return strings.Join(names, "; ")
	}
	if sure := c.TrainedOn - c.Unsure; sure > 0 {
		n.Add("Warning: %s was trained on %d of these %d deals of %s (%s), so its rate is no held-out result.", agent, sure, c.Episodes, game, dealsOf(true))
	}
	if c.Unsure > 0 {
		n.Add("Warning: %s may have been trained on %d of these %d deals of %s, and then its rate is no held-out result. "+
			"Its model records only the name of its training deals (%s).", agent, c.Unsure, c.Episodes, game, dealsOf(false))
	}
}

// BuiltIn returns the name by which this program knows an agent of a run, or "" if it played with a
// user's model or weights, or came from elsewhere under whatever label.
func BuiltIn(a *runs.Agent) string {
	name, _, _ := strings.Cut(strings.ToLower(a.Spec), ":")
	_, opened := a.Options["seed"] // which agents.Open gives to every agent
	if a.Solver || opened && slices.Contains(agents.Names(), name) && a.Options["model"] == "" && a.Options["weights"] == "" {
		return name
	}
	return ""
}
