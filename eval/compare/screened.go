package compare

import (
	"slices"

	"github.com/patience/patience/eval/internal/screening"
	"github.com/patience/patience/eval/internal/stats"
	"github.com/patience/patience/internal/table"
)

func anyScreened(contests []*contest) bool {
	return slices.ContainsFunc(contests, func(c *contest) bool {
		return slices.ContainsFunc(c.sheets, func(s *sheet) bool { return s.share() != nil })
	})
}

// ifScreened returns the columns or cells if the comparison has any screened deals.
// CSV joins the tables of all contests, so they must have the same columns.
func ifScreened[T any](c *Comparison, items []T) []T {
	if !c.screened {
		return nil
	}
	return items
}

// gameDifferenceColumns are the columns that [gameDifferenceCells] fills.
func gameDifferenceColumns() []table.Column {
	return append(screening.ShareColumns(), differenceColumns("game's rate, points", "game_difference")...)
}

// gameDifferenceCells shows what a difference on screened deals comes to on all
// shuffles. For a nil share the cells are empty.
func gameDifferenceCells(share *screening.Share, d Estimate) []table.Cell {
	if share == nil {
		return make([]table.Cell, len(gameDifferenceColumns()))
	}
	game := share.Times(stats.Rate(d))
	return append(share.ShareCells(), Estimate(game).cells(100)...)
}
