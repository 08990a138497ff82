package eval

import (
	"fmt"

	"github.com/patience/patience/eval/internal/notes"
	"github.com/patience/patience/internal/table"
)

// A Pool is how an agent did on the deals that it was trained on, beside its row of held-out ones.
type Pool struct {
	Episodes, Wins int
	WinRate        float64
	// Gap is WinRate less the row's, and GapLow to GapHigh is Newcombe's 95% interval.
	Gap, GapLow, GapHigh float64
}

// AddPool sets [Row.Pool] in each row whose game and agent have one in pool, the result of
// playing the training deals. The table then has the gap between the two rates.
func (r *Result) AddPool(pool *Result) {
	caveats := (*notes.List)(&r.Notes)
	for _, p := range pool.Rows {
		for i := range r.Rows {
			row := &r.Rows[i]
			if row.Game != p.Game || row.Agent != p.Agent {
				continue
			}
			gap := p.rate(p.Wins).Minus(row.rate(row.Wins))
			row.Pool = &Pool{p.Episodes, p.Wins, p.WinRate, gap.Value, gap.Low, gap.High}
			caveats.Add("On pool: the rate on the first of the deals that the agent was trained on. The gap is that less its " +
				"held-out rate, in points, with Newcombe's 95%% interval.")
			if p.Deals != row.Deals {
				caveats.Add("The pool of %s is of %s, so its gap to %s also holds the difference between the two sources.", p.Game, p.Deals, row.Deals)
			}
		}
	}
}

var poolColumns = []table.Column{
	{Title: "on pool", Key: "pool_win_rate", Right: true}, {Key: "pool_episodes"}, {Key: "pool_wins"},
	{Title: "gap", Key: "gap", Right: true}, {Key: "gap_low"}, {Key: "gap_high"},
}

func (r *Row) poolCells() []table.Cell {
	p := r.Pool
	if p == nil {
		return nil
	}
	rate := table.Percent(p.WinRate)
	rate.Text += fmt.Sprintf(" of %d", p.Episodes)
	gap := table.Points(p.Gap, p.GapLow, p.GapHigh)
	return []table.Cell{rate, table.Int(p.Episodes), table.Int(p.Wins), gap, {Value: p.GapLow}, {Value: p.GapHigh}}
}
