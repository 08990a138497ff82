package compare

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/patience/patience/eval/internal/screening"
	"github.com/patience/patience/eval/internal/stats"
	"github.com/patience/patience/internal/table"
)

// addStandings adds each player's win rate, and the head-to-head matrix.
func (c *Comparison) addStandings(contest *contest, pairs []*pair) {
	t := c.newTable("agents", fmt.Sprintf("%v: win rates, and head to head", contest), append(taskColumns(),
		table.Column{Title: "agent", Key: "agent"}, table.Column{Key: "bound"},
		table.Column{Title: "episodes", Key: "episodes", Right: true}, table.Column{Key: "wins"},
		table.Column{Title: "win rate", Key: "win_rate", Right: true},
		table.Column{Title: "95% interval", Right: true}, table.Column{Key: "ci_low"}, table.Column{Key: "ci_high"},
		table.Column{Key: "thoughtful", Flag: true}, table.Column{Key: "test_deals", Flag: true})...)
	t.Columns = append(t.Columns, ifScreened(c, screening.Columns())...)
	c.notes().Add("Head to head: the deals that the row's agent won and the numbered column's agent lost.")
	beat := map[[2]*player]table.Cell{}
	for _, p := range pairs {
		beat[[2]*player{p.a, p.b}], beat[[2]*player{p.b, p.a}] = table.Int(len(p.OnlyA)), table.Int(len(p.OnlyB))
	}
	for i, p := range contest.players {
		number := "(" + strconv.Itoa(i+1) + ")"
		t.Columns = append(t.Columns, table.Column{Title: number, Right: true})
		rate := stats.RateOf(p.wins, p.played)
		c.Agents = append(c.Agents, AgentScore{contest.task(), p.Side, p.played, p.wins, Estimate(rate)})
		row := append(contest.task().cells(), table.Cell{Text: number + " " + p.cell().Text, Value: p.Name}, table.Cell{Value: p.Bound},
			table.Int(p.played), table.Int(p.wins), table.Percent(rate.Value),
			table.Interval(rate.Low, rate.High), table.Cell{Value: rate.Low}, table.Cell{Value: rate.High},
			table.Cell{Value: p.Thoughtful}, table.Cell{Value: p.TestDeals})
		row = append(row, ifScreened(c, p.share().Cells(rate))...)
		for _, q := range contest.players {
			row = append(row, beat[[2]*player{p, q}])
		}
		t.Rows = append(t.Rows, row)
	}
}

// addPairs adds every pair's row, and a sentence for each two that are next to
// each other in the order of win rates.
func (c *Comparison) addPairs(contest *contest, pairs []*pair) {
	t := c.newTable(pairsList, fmt.Sprintf("%v: paired differences", contest), slices.Concat(taskColumns(),
		[]table.Column{
			{Title: "agent", Key: "a"}, {Title: "against", Key: "b"}, {Key: "a_bound"}, {Key: "b_bound"},
			{Title: "deals", Key: "episodes", Right: true}, {Key: "only_a"}, {Key: "only_b"},
		},
		differenceColumns("win rate, points", "difference"), differenceColumns("cards", "cards_difference"),
		[]table.Column{
			{Title: "p", Key: "p", Right: true}, {Title: "Holm", Key: "p_holm", Right: true},
			{Title: "verdict", Key: "verdict"}, {Key: "deals_needed"},
		},
		markColumns(), ifScreened(c, gameDifferenceColumns()))...)
	ranked := slices.Clone(contest.players)
	slices.SortStableFunc(ranked, func(a, b *player) int { return cmp.Compare(b.rate(), a.rate()) })

	for _, p := range pairs {
		c.AgentPairs = append(c.AgentPairs, p.AgentPair)
		cards := make([]table.Cell, 3)
		if p.Cards != nil {
			cards = p.Cards.cells(1)
		}
		var needed table.Cell
		outlook := "They won equally many, so these games give no difference by which to size a fresh run."
		if p.DealsNeeded > 0 {
			needed = table.Float(p.DealsNeeded, 0)
			outlook = fmt.Sprintf("A fresh run would need about %s deals to show a difference of this size.", needed.Text)
		}
		t.Rows = append(t.Rows, slices.Concat(p.cells(),
			[]table.Cell{
				p.A.cell(), p.B.cell(), {Value: p.A.Bound}, {Value: p.B.Bound},
				table.Int(p.Episodes), table.Int(len(p.OnlyA)), table.Int(len(p.OnlyB)),
			},
			p.WinRate.cells(100), cards, []table.Cell{pValue(p.P), pValue(p.PHolm), table.Text(string(p.Verdict)), needed},
			p.marks(), ifScreened(c, gameDifferenceCells(p.fewer().share(), p.WinRate))))

		if gap := slices.Index(ranked, p.a) - slices.Index(ranked, p.b); gap == 1 || gap == -1 {
			evidence := fmt.Sprintf("%s over %s, %s", p.WinRate.points(), plural(p.Episodes, "deal"), pText(p.PHolm))
			c.Sentences = append(c.Sentences, p.sentence(contest.brief(), evidence)+". "+outlook)
		}
	}
}

func (c *Comparison) addDisagreements(contest *contest, pairs []*pair, listed int) {
	columns := []table.Column{
		{Title: "won by", Key: "winner"}, {Title: "lost by", Key: "loser"},
		{Title: "deals", Key: "count", Right: true}, {Title: "the first of them", Key: "ids"},
	}
	if listed == 0 {
		for i := range columns {
			columns[i].Title = ""
		}
	}
	t := c.newTable("disagreements", fmt.Sprintf("%v: deals that one won and the other lost", contest), append(taskColumns(), columns...)...)
	for _, winner := range contest.players {
		for _, p := range pairs {
			loser, ids := p.b, p.OnlyA
			if winner == p.b {
				loser, ids = p.a, p.OnlyB
			}
			if winner != p.a && winner != p.b || len(ids) == 0 {
				continue
			}
			t.Rows = append(t.Rows, append(contest.task().cells(),
				winner.cell(), loser.cell(),
				table.Int(len(ids)), table.Cell{Text: strings.Join(ids[:min(listed, len(ids))], " "), Value: ids}))
		}
	}
}
