package gamefile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/suggest"
)

// dealFields and playFields are a record as the file has it. Cards and moves stay
// text, so that an error can say which one is at fault.
type dealFields struct {
	Version     int             `json:"version"`
	Game        string          `json:"game"`
	ID          json.RawMessage `json:"id"`
	Origin      any             `json:"origin"`
	Rules       json.RawMessage `json:"rules"`
	Tableau     [][]string      `json:"tableau"`
	Stock       []string        `json:"stock"`
	Waste       []string        `json:"waste"`
	RedealsLeft *int            `json:"redeals_left"`
}

type playFields struct {
	Agent string     `json:"agent"`
	Moves []string   `json:"moves"`
	Legal [][]string `json:"legal"`
	Cards *int       `json:"cards"`
	Won   *bool      `json:"won"`
}

// positionFields are what a position has and a deal has not.
type positionFields struct {
	Unseen      []string   `json:"unseen"`
	Foundations [][]string `json:"foundations"`
}

// A decoder turns JSON objects into records.
type decoder struct {
	fallback  *engine.Game // the game of a record that names it, or none
	dealsOnly bool         // moves and outcomes are ignored
	positions bool         // a record with no moves may start from any position
	// games holds the games met, by name and rules, so that records share them.
	games map[[2]string]*engine.Game
	cards memo[engine.Card]
	moves memo[engine.Move]
}

// A memo holds what texts have been read as. A file spells its few cards and moves in few ways.
type memo[T any] map[string]T

// maxSpellings keeps memory flat on a file that does not.
const maxSpellings = 1 << 14

// maxCachedGames keeps memory flat on a file whose every game has its own rules.
const maxCachedGames = 64

func (d *decoder) decode(text []byte) (*Record, error) {
	var all struct {
		dealFields
		playFields
	}
	var fields any = &all
	deal := &all.dealFields
	var later positionFields
	if d.dealsOnly {
		fields = deal
	}
	err := unmarshal(text, fields)
	if d.positions {
		err = cmp.Or(err, unmarshal(text, &later))
	}
	// A later version may have changed any other field.
	if deal.Version < 0 || deal.Version > version {
		return nil, fmt.Errorf("version: this release reads version %d, not %d", version, deal.Version)
	}
	if err != nil {
		return nil, err
	}
	r := &Record{}
	if r.ID, err = label(deal.ID); err != nil {
		return nil, err
	}
	// A file from elsewhere may have a field of this name that means something else.
	if origin, _ := deal.Origin.(string); slices.Contains([]string{"screened", "winnable", "mined"}, origin) {
		r.Origin = origin
	}
	if r.Game, err = d.game(deal); err != nil && !d.positions {
		return nil, err
	}
	s, badCards := d.sketch(deal, &later)
	if err = cmp.Or(badCards, err); err == nil {
		r.Start, err = r.Game.Start(engine.Layout{Tableau: s.Tableau, Stock: s.Stock, Waste: s.Waste, RedealsLeft: s.redealsIn(r.Game)})
	}
	if d.positions && badCards == nil && len(all.Moves) == 0 && (err != nil || later.Unseen != nil || later.Foundations != nil) {
		r.Game, r.Start, err = d.settle(s, deal)
	}
	if err != nil || d.dealsOnly {
		return r, err
	}
	return r, d.fill(&all.playFields, r)
}

// label reads an id, which may be text or a number of any size.
func label(raw json.RawMessage) (string, error) {
	var text string
	if raw == nil || json.Unmarshal(raw, &text) == nil {
		return text, nil
	}
	var number json.Number
	if json.Unmarshal(raw, &number) != nil {
		return "", errors.New("id: expected text in quotes, or a number")
	}
	return number.String(), nil
}

func (d *decoder) game(f *dealFields) (*engine.Game, error) {
	key := [2]string{f.Game, string(f.Rules)}
	if g := d.games[key]; g != nil {
		return g, nil
	}
	g, err := d.newGame(f)
	if err != nil {
		return nil, err
	}
	if d.games == nil || len(d.games) == maxCachedGames {
		d.games = map[[2]string]*engine.Game{}
	}
	d.games[key] = g
	return g, nil
}

func (d *decoder) newGame(f *dealFields) (*engine.Game, error) {
	if f.Rules != nil && string(f.Rules) != "null" {
		var rules engine.Rules
		if err := unmarshal(f.Rules, &rules); err != nil {
			return nil, fmt.Errorf("rules: %w", err)
		}
		rules.Name = cmp.Or(f.Game, rules.Name)
		g, err := engine.NewGame(rules)
		if err != nil {
			return nil, fmt.Errorf("rules: %w", err)
		}
		return g, nil
	}
	// A name is never taken as a path: reading one file must not open another.
	switch name := strings.ToLower(strings.TrimSpace(f.Game)); {
	case slices.Contains(engine.Games(), name):
		return engine.Load(userfile.Shipped + name)
	case d.fallback != nil && (name == "" || strings.EqualFold(name, d.fallback.Name())):
		return d.fallback, nil
	case name == "":
		return nil, errors.New("game: missing")
	}
	return nil, suggest.Unknown("game", f.Game, engine.Games())
}

func (d *decoder) sketch(f *dealFields, later *positionFields) (s *sketch, err error) {
	if f.Tableau == nil {
		return nil, errors.New("tableau: missing")
	}
	parse := func(texts []string, place string, number ...any) []engine.Card {
		cards, bad := d.cards.parseAll("card", texts, engine.ParseCard)
		if bad != nil && err == nil {
			err = fmt.Errorf("%s, %w", fmt.Sprintf(place, number...), bad)
		}
		return cards
	}
	s = &sketch{redeals: f.RedealsLeft}
	for i, pile := range f.Tableau {
		s.Tableau = append(s.Tableau, parse(pile, "pile %d", i+1))
	}
	for i, pile := range later.Foundations {
		s.Foundations = append(s.Foundations, parse(pile, "foundation %d", i+1))
	}
	s.Stock, s.Waste, s.Unseen = parse(f.Stock, "stock"), parse(f.Waste, "waste"), parse(later.Unseen, "unseen")
	return s, err
}

func (d *decoder) fill(f *playFields, r *Record) (err error) {
	r.Agent, r.Cards, r.Won = f.Agent, f.Cards, f.Won
	if r.Moves, err = d.moves.parseAll("move", f.Moves, engine.ParseMove); err != nil {
		return err
	}
	if f.Legal != nil {
		r.Legal = make([][]engine.Move, len(f.Legal))
	}
	for i, list := range f.Legal {
		if r.Legal[i], err = d.moves.parseAll("move", list, engine.ParseMove); err != nil {
			return fmt.Errorf("legal, list %d, %w", i+1, err)
		}
	}
	return nil
}

func (m *memo[T]) parseAll(kind string, texts []string, parse func(string) (T, error)) ([]T, error) {
	if *m == nil || len(*m) > maxSpellings {
		*m = memo[T]{}
	}
	items := make([]T, len(texts))
	for i, text := range texts {
		item, known := (*m)[text]
		if !known {
			var err error
			if item, err = parse(text); err != nil {
				return nil, fmt.Errorf("%s %d: %w", kind, i+1, err)
			}
			(*m)[text] = item
		}
		items[i] = item
	}
	return items, nil
}

// unmarshal is [json.Unmarshal] with errors that speak of the file, not of Go.
func unmarshal(text []byte, dst any) error {
	err := json.Unmarshal(text, dst)
	bad, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	err = userfile.Expected(bad.Type, fmt.Sprintf("a JSON %.40s", bad.Value))
	if field := strings.NewReplacer("dealFields.", "", "playFields.", "").Replace(bad.Field); field != "" {
		err = fmt.Errorf("%s: %w", field, err)
	}
	return err
}
