package compare

import (
	"github.com/patience/patience/eval/internal/notes"
	"github.com/patience/patience/eval/internal/stats"
)

// A Comparison holds the figures of [Policies] or [Methods], the notes on them, and the verdicts
// in plain sentences. Rates are from 0 to 1.
type Comparison struct {
	// Agents and AgentPairs are filled by Policies.
	Agents     []AgentScore
	AgentPairs []AgentPair
	// Methods and MethodPairs are filled by Methods. If there is more than one task, those
	// for all tasks together come last.
	Methods     []MethodScore
	MethodPairs []MethodPair

	// Notes are what a reader must know so as not to misread the figures.
	Notes     []string
	Sentences []string

	parts []part
	// screened is set if any deals are, and then every table has the columns for them.
	screened bool
}

// notes returns the Notes as a list in which each stands once.
func (c *Comparison) notes() *notes.List { return (*notes.List)(&c.Notes) }

// A Task is a game and a source of deals, by their names. For all tasks together, both are "all".
type Task struct{ Game, Deals string }

// An Estimate is a figure and its 95% interval.
type Estimate struct{ Value, Low, High float64 }

// A Side is an agent or a method.
type Side struct {
	Name string
	// Thoughtful is set if it saw the stock's order, and Bound if it is the solver.
	Thoughtful, Bound bool
	// TestDeals is set if test deals went into it, or into any of its seeds.
	TestDeals bool
}

// A Verdict says what the first of two sides is to the second.
type Verdict string

// The verdicts.
const (
	Better       Verdict = "better"
	Worse        Verdict = "worse"
	NotSeparable Verdict = "not separable"
)

// A Difference is the win rate of side A less that of side B, and the test of it.
type Difference struct {
	Task
	A, B    Side
	WinRate Estimate
	// PHolm is P with Holm's correction over all of the comparison's pairs, and decides the verdict at 5%.
	P, PHolm float64
	Verdict  Verdict
}

// An AgentScore is how one agent did on a task.
type AgentScore struct {
	Task
	Side
	Episodes, Wins int
	// WinRate has Wilson's interval.
	WinRate Estimate
}

// An AgentPair compares two agents on the deals that both played. The interval of the win
// rate is Tango's, and the test is McNemar's exact one.
type AgentPair struct {
	Difference
	Episodes int
	// OnlyA and OnlyB are the ids of the deals that only that agent won.
	OnlyA, OnlyB []string
	// Cards is the difference in the mean of the cards home, or nil if that is not known.
	Cards *Estimate
	// DealsNeeded is about how many deals a fresh run would need to show a difference of
	// this size, or 0 if there is none.
	DealsNeeded float64
}

// A MethodScore is how a method's seeds did. The intervals allow for the choice of both seeds and deals.
type MethodScore struct {
	Task
	Side
	// Seeds is the least number that it has on any task, and Episodes the deals that all played.
	Seeds, Episodes int
	// Fixed is set for a baseline, which has no training seeds.
	Fixed bool
	// Mean and IQM are the mean and the interquartile mean of the seeds' win rates.
	Mean, IQM Estimate
}

// A MethodPair compares two methods. The win rate is the mean over seeds, and the test is Welch's,
// with what the choice of deals adds to its variance.
type MethodPair struct {
	Difference
	IQM Estimate
}

// decide gives the verdict, by the corrected p-value.
func (d *Difference) decide(pHolm float64) {
	d.PHolm, d.Verdict = pHolm, NotSeparable
	if pHolm < stats.Alpha && d.WinRate.Value > 0 {
		d.Verdict = Better
	} else if pHolm < stats.Alpha && d.WinRate.Value < 0 {
		d.Verdict = Worse
	}
}
