package report

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/eval/analyze"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/table"
)

// A replay is a deal, and one or two agents' games on it, as viewer.js reads it.
// Lists of cards and moves are texts parted by spaces.
type replay struct {
	Group   string   `json:"group"`
	Title   string   `json:"title"`
	Tableau []string `json:"tableau"`
	Stock   string   `json:"stock"`
	Waste   string   `json:"waste"`
	Lines   []line   `json:"lines"`
}

// A line is one agent's game.
type line struct {
	Agent string   `json:"agent"`
	End   runs.End `json:"end"`
	Moves string   `json:"moves"`
	// Opinions holds one for each move, if the agent could be asked; Note says
	// why it could not.
	Opinions []opinion `json:"opinions,omitempty"`
	Note     string    `json:"note,omitempty"`
	Loss     *loss     `json:"loss,omitempty"`
}

// A loss is what is proved of a lost game; see [analyze.Game] and [analyze.Throw].
type loss struct {
	Verdict      analyze.Verdict `json:"verdict"`
	LastWinnable int             `json:"lastWinnable"`
	FirstLost    int             `json:"firstLost"`
	Line         string          `json:"line"`
	Unseen       int             `json:"unseen"`
}

// An opinion is the scores that an agent gave its best few moves, best first.
type opinion struct {
	Measure string    `json:"measure,omitempty"` // left out while it stays the same
	Moves   string    `json:"moves,omitempty"`
	Scores  []float64 `json:"scores,omitempty"`
}

const maxOpinionMoves = 5

func newReplay(group, title string, e *runs.Episode) replay {
	l := e.Start.Layout()
	r := replay{Group: group, Title: title + " · " + e.ID, Stock: table.Words(l.Stock), Waste: table.Words(l.Waste)}
	for _, pile := range l.Tableau {
		r.Tableau = append(r.Tableau, table.Words(pile))
	}
	return r
}

// newLoss returns nil for a game that was won.
func newLoss(g *analyze.Game) *loss {
	if g == nil || g.Verdict == analyze.Won {
		return nil
	}
	throw, _ := g.Throw()
	return &loss{g.Verdict, g.LastWinnable, g.FirstLost, table.Words(g.Line), throw.Unseen}
}

// ask has an agent play its game again, and returns its opinion at each move of e, or else a
// sentence on why there is none. Scores are shown only if the agent repeats every move.
func (s *section) ask(ctx context.Context, spec *runs.Agent, e *runs.Episode) ([]opinion, string) {
	if spec.Solver {
		return nil, "The solver's winning line, found with every card in sight."
	}
	factory, err := userfile.OpenNamed(spec.Spec, false, func(spec string) (agents.Factory, error) { return agents.Open(s.Game, spec) })
	switch {
	case err != nil:
		return nil, "No scores: the agent could not be opened where this report was made."
	case spec.PlayVersion != factory.Version:
		return nil, "No scores: another version of the agent played this game."
	case spec.Model != nil && (factory.Model == nil || factory.Model.Hash != spec.Model.Hash):
		return nil, "No scores: the model has changed since it played this game."
	}
	agent, ok := factory.New().(agents.Explainer)
	if !ok {
		return nil, "This agent gives no scores."
	}
	game := agents.Episode{State: e.Start, StepsLeft: s.MaxSteps}
	if spec.Thoughtful {
		game.State.Reveal()
	}
	agent.Reset(spec.EpisodeSeed(e.Deal))
	var opinions []opinion
	var turn agents.Turn
	stoppable := agents.WithContext(ctx, agent)
	measure := ""
	for _, m := range e.Moves {
		if stoppable.Act(game.Turn(&turn)) != m || game.Apply(m) != nil {
			return nil, "No scores: asked again, the agent played differently."
		}
		o := newOpinion(agent.Explain(), m)
		if o.Measure == measure || o.Scores == nil {
			o.Measure = ""
		} else {
			measure = o.Measure
		}
		opinions = append(opinions, o)
	}
	return opinions, ""
}

// newOpinion keeps the best moves of why, and the one played if it has a score.
func newOpinion(why agents.Explanation, played engine.Move) opinion {
	var order []int
	for i, score := range why.Scores[:min(len(why.Scores), len(why.Moves))] {
		if !math.IsNaN(score) && !math.IsInf(score, 0) {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(why.Scores[j], why.Scores[i]) })
	if at := slices.IndexFunc(order, func(i int) bool { return why.Moves[i] == played }); at >= maxOpinionMoves {
		order[maxOpinionMoves-1] = order[at]
	}
	o := opinion{Measure: why.Measure}
	var moves []engine.Move
	for _, i := range order[:min(len(order), maxOpinionMoves)] {
		moves, o.Scores = append(moves, why.Moves[i]), append(o.Scores, math.Round(1000*why.Scores[i])/1000)
	}
	o.Moves = table.Words(moves)
	return o
}
