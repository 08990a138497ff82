package eval

import (
	"github.com/patience/patience/eval/internal/stats"
	"github.com/patience/patience/internal/table"
)

// A Gain is how an agent did beside its suite's [Suite.Parent], on the deals that both played.
// A deal that repeats counts once.
type Gain struct {
	// Deals counts those deals, and OnlyOwn and OnlyParent those that just one of the two won.
	Deals, OnlyOwn, OnlyParent int
	// Difference is the agent's win rate less the parent's, Low to High its paired 95% interval,
	// and P the p-value of McNemar's exact test.
	Difference, Low, High, P float64
}

func gainOf(p stats.Paired) *Gain {
	if p.N == 0 {
		return nil
	}
	low, high := p.Interval()
	return &Gain{p.N, p.OnlyA, p.OnlyB, p.Difference(), low, high, p.McNemar()}
}

const gainNote = "Less parent: the win rate less that of the model that training started from, on the same deals, " +
	"in points, with the paired 95% interval."

var gainColumns = []table.Column{
	{Title: "less parent", Key: "difference", Right: true}, {Key: "difference_low"}, {Key: "difference_high"}, {Key: "p"},
}

func (r *Row) gainCells() []table.Cell {
	g := r.Gain
	if g == nil {
		return nil
	}
	return []table.Cell{table.Points(g.Difference, g.Low, g.High), {Value: g.Low}, {Value: g.High}, {Value: g.P}}
}
