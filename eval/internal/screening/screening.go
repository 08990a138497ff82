// Package screening turns a rate on screened deals into the game's win rate, for
// every table that shows one. The shuffles that the screen leaves out cannot be won,
// so the game's rate is the rate on those that pass times their share.
package screening

import (
	"fmt"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval/internal/stats"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/table"
)

// A Share is the share of a game's shuffles that pass the screen. It is measured on
// a sample of its own, so it is the same in every table of the game, and its error
// is independent of a win rate's. A nil Share stands for deals that are not screened.
type Share struct {
	stats.Rate
	game             string
	passed, shuffles int
}

// Of returns the share for the game's deals of a kind, or nil if they are not the screened ones.
func Of(game *engine.Game, kind deals.Kind) *Share {
	if kind != deals.KindScreened {
		return nil
	}
	passed, shuffles := deals.ScreenSample(game)
	return &Share{stats.RateOf(passed, shuffles), game.Name(), passed, shuffles}
}

// OfSuite is [Of] for a suite of a checked manifest.
func OfSuite(s *runs.Suite) *Share {
	game, err := engine.NewGame(s.Rules)
	if err != nil {
		return nil
	}
	return Of(game, s.Kind)
}

// Note returns what must be said beneath a rate on these deals.
func (s *Share) Note() string {
	return fmt.Sprintf("The screened deals of %s are the shuffles that the deadlock test does not prove lost, so a rate on "+
		"them is not the game's win rate. %s pass (%d of a sample of %d; 95%% interval %s). The game's rate is that share "+
		"times the rate on screened deals, and its interval allows for the error of both.",
		s.game, table.Percent(s.Value).Text, s.passed, s.shuffles, table.Interval(s.Low, s.High).Text)
}

// Columns returns the columns that [Share.Cells] fills.
func Columns() []table.Column {
	return append(ShareColumns(),
		table.Column{Title: "game's rate", Key: "game_win_rate", Right: true},
		table.Column{Title: "95% interval", Right: true}, table.Column{Key: "game_ci_low"}, table.Column{Key: "game_ci_high"})
}

// Cells shows the share, and the game's win rate that follows from a rate on screened
// deals. For a nil Share the cells are empty.
func (s *Share) Cells(rate stats.Rate) []table.Cell {
	if s == nil {
		return make([]table.Cell, len(Columns()))
	}
	game := s.Times(rate)
	return append(s.ShareCells(),
		table.Percent(game.Value), table.Interval(game.Low, game.High), table.Cell{Value: game.Low}, table.Cell{Value: game.High})
}

// ShareColumns returns the columns that [Share.ShareCells] fills.
func ShareColumns() []table.Column {
	return []table.Column{{Title: "pass", Key: "pass_share", Right: true}, {Key: "pass_ci_low"}, {Key: "pass_ci_high"}}
}

// ShareCells shows the share alone.
func (s *Share) ShareCells() []table.Cell {
	return []table.Cell{table.Percent(s.Value), {Value: s.Low}, {Value: s.High}}
}
