package compare

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/patience/patience/engine"
)

// maxCSVPlayers bounds the players of a CSV, counted once for each of their sheets.
const maxCSVPlayers = 1000

// An outcomeReader makes sheets of a CSV of outcomes.
type outcomeReader struct {
	*csvReader
	path    string
	known   *index
	sheets  []*sheet
	players map[playerKey]*player
}

type playerKey struct {
	game                 *engine.Game
	source, stream, name string
}

func parseCSV(ctx context.Context, path string, text []byte, known *index) ([]*sheet, error) {
	rows, err := newCSVReader(text, "deal", "won")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	for _, column := range []string{"agent", "seed", "game", "deal", "won", "cards", "steps", "thoughtful"} {
		if i := slices.Index(rows.header, column); slices.Contains(rows.header[i+1:], column) {
			return nil, fmt.Errorf("%s:%d: two columns are named %s", path, rows.line, column)
		}
	}
	r := &outcomeReader{csvReader: rows, path: path, known: known, players: map[playerKey]*player{}}
	if err := r.each(func() error { return cmp.Or(ctx.Err(), r.addRow()) }); err != nil {
		return nil, fmt.Errorf("%s:%d: %w", path, r.line, err)
	}
	if len(r.sheets) == 0 {
		return nil, fmt.Errorf("%s: holds no outcome", path)
	}
	return r.sheets, nil
}

func (r *outcomeReader) addRow() error {
	for _, column := range []string{"deal", "agent", "seed", "game"} {
		if r.has(column) && r.text(column) == "" {
			return fmt.Errorf("%s: the cell is empty", column)
		}
		if notAValue(r.text(column)) {
			return fmt.Errorf("%s: the cell is %q, which stands for a missing value", column, r.text(column))
		}
	}
	game, err := r.known.game(r.text("game"))
	if err != nil {
		return fmt.Errorf("game: %w", err)
	}
	d, err := r.known.deal(game, r.text("deal"))
	if err != nil {
		return fmt.Errorf("deal: %w", err)
	}
	won, badWon := r.truth("won")
	cards, badCards := r.count("cards")
	steps, badSteps := r.count("steps")
	p, tooMany := r.player(game, d)
	if err := cmp.Or(badWon, badCards, badSteps, tooMany); err != nil {
		return err
	}
	if r.text("thoughtful") != "" {
		thoughtful, err := r.truth("thoughtful")
		if err != nil {
			return err
		}
		p.Thoughtful = p.Thoughtful || thoughtful
	}
	switch all := game.NumCards(); {
	case cards > all:
		return fmt.Errorf("cards: %d, but %s has %d", cards, game.Name(), all)
	case cards >= 0 && won != (cards == all):
		return fmt.Errorf("won is %t, but %d of the %d cards are home", won, cards, all)
	case !p.add(d.hash, d.id, won, max(cards, 0)):
		return fmt.Errorf("a second outcome of %s on deal %s; tell runs of one agent apart by a seed column", p.given, d.id)
	}
	p.noCards = p.noCards || cards < 0
	if won && steps > p.longest {
		p.longest, p.longestAt = steps, r.line
	}
	return nil
}

// player returns the row's player, on the sheet that its deal belongs to.
func (r *outcomeReader) player(game *engine.Game, d deal) (*player, error) {
	name := cmp.Or(r.text("agent"), strings.TrimSuffix(filepath.Base(r.path), filepath.Ext(r.path)))
	if r.has("seed") {
		name += "/" + wholeNumber(r.text("seed"))
	}
	key := playerKey{game, d.source, d.stream, strings.ToLower(name)}
	if p := r.players[key]; p != nil {
		return p, nil
	}
	if len(r.players) == maxCSVPlayers {
		return nil, fmt.Errorf("over the limit of %d agents, counting each once for every game and deal source", maxCSVPlayers)
	}
	i := slices.IndexFunc(r.sheets, func(s *sheet) bool { return s.game == game && s.deals == d.source && s.stream == d.stream })
	if i < 0 {
		i = len(r.sheets)
		r.sheets = append(r.sheets, &sheet{input: r.path, game: game, deals: d.source, stream: d.stream, kind: d.kind, positions: map[string]int{}})
	}
	r.players[key] = r.sheets[i].newPlayer(name)
	return r.players[key], nil
}
