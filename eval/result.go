package eval

import (
	"io"

	"github.com/patience/patience/eval/internal/notes"
	"github.com/patience/patience/eval/internal/stats"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/table"
)

// A Result is how the agents of a run did.
type Result struct {
	Manifest *runs.Manifest
	// Rows has one for each agent of each suite, in order, if it played at all.
	Rows []Row
	// Notes are what a reader must know so as not to misread the rows.
	Notes []string
}

// A Row is one agent's result on one game and deal source.
type Row struct {
	Game, Deals, Agent string
	// SuiteIndex and AgentIndex find the agent in the manifest.
	SuiteIndex, AgentIndex int

	Episodes, Wins int
	// WinRate is from 0 to 1, and CILow to CIHigh is Wilson's 95% interval, which deals that
	// repeat do not narrow.
	WinRate, CILow, CIHigh float64
	// MeanCards counts the cards on the foundations at the end.
	MeanCards, MeanSteps, MsPerEpisode float64

	// PassShare is 0 unless the deals are "screened". Then WinRate is not the
	// game's win rate: PassShare is the share of shuffles that pass the screen, and
	// GameWinRate the product of the two. Its 95% interval allows for the error of both.
	PassShare, GameWinRate, GameCILow, GameCIHigh float64

	// Thoughtful is set if the agent saw the stock's order, as the Solver does. Only
	// the solver's row is a bound: another agent may play worse for what it saw.
	Thoughtful, Solver bool
	// Winnable counts the agent's deals that the solver tried and that it or any
	// agent won, and WinnableWon those of them that this agent won.
	Winnable, WinnableWon int
	// Unwinnable counts, in the solver's row, the deals that it proved lost.
	Unwinnable int
	// Census says what the notes say of the deals, in numbers.
	Census runs.Census
	// Pool is nil unless [Result.AddPool] has set it.
	Pool *Pool
	// Gain is nil unless the agent comes after its suite's [Suite.Parent].
	Gain *Gain
}

// rate returns the share that k of the episodes make.
func (r *Row) rate(k int) stats.Rate { return notes.Rate(k, r.Episodes, r.Census) }

// Write writes the rows and notes as "table", "markdown", "csv", "json" or "latex".
func (r *Result) Write(w io.Writer, format string) error {
	return r.table().Write(w, table.Format(format))
}

func (r *Result) suiteOf(row *Row) *runs.Suite { return &r.Manifest.Suites[row.SuiteIndex] }
func (r *Result) agentOf(row *Row) *runs.Agent { return &r.suiteOf(row).Agents[row.AgentIndex] }

// bounds is what the solver's row says of the share of deals that can be won.
type bounds struct {
	unknown      int
	decided      float64
	lower, upper stats.Rate
}

func (r *Row) bounds() bounds {
	return bounds{
		unknown: r.Episodes - r.Wins - r.Unwinnable,
		decided: float64(r.Wins+r.Unwinnable) / float64(r.Episodes),
		lower:   r.rate(r.Winnable),
		upper:   r.rate(r.Episodes - r.Unwinnable),
	}
}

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
