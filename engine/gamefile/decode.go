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

// A decoder turns JSON objects into records.
type decoder struct {
	dealsOf *engine.Game // set when moves and outcomes are to be ignored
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
	if d.dealsOf != nil {
		fields = deal
	}
	err := unmarshal(text, fields)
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
	if r.Game, err = d.game(deal); err != nil {
		return nil, err
	}
	if r.Start, err = d.start(deal, r.Game); err != nil {
		return nil, err
	}
	if d.dealsOf != nil {
		return r, nil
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
	case d.dealsOf != nil && (name == "" || strings.EqualFold(name, d.dealsOf.Name())):
		return d.dealsOf, nil
	case name == "":
		return nil, errors.New("game: missing")
	}
	return nil, suggest.Unknown("game", f.Game, engine.Games())
}

func (d *decoder) start(f *dealFields, g *engine.Game) (s engine.State, err error) {
	if f.Tableau == nil {
		return s, errors.New("tableau: missing")
	}
	l := engine.Layout{Tableau: make([][]engine.Card, len(f.Tableau)), RedealsLeft: g.Rules().Redeals}
	if f.RedealsLeft != nil {
		l.RedealsLeft = *f.RedealsLeft
	}
	for i, pile := range f.Tableau {
		if l.Tableau[i], err = d.cards.parseAll("card", pile, engine.ParseCard); err != nil {
			return s, fmt.Errorf("pile %d, %w", i+1, err)
		}
	}
	if l.Stock, err = d.cards.parseAll("card", f.Stock, engine.ParseCard); err != nil {
		return s, fmt.Errorf("stock, %w", err)
	}
	if l.Waste, err = d.cards.parseAll("card", f.Waste, engine.ParseCard); err != nil {
		return s, fmt.Errorf("waste, %w", err)
	}
	return g.Start(l)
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
