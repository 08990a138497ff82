package gamefile

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/files/userfile"
)

var beginsJSON = regexp.MustCompile(`^\s*(\[\s*)?\{`)

// ReadPosition reads one position, which name stands for in errors: a board as text, the JSON of an
// [engine.Position], or a game after its last move. Cards that a position does not name are unseen, as is
// the stock of a game. docs/hint.md describes the forms.
//
// If neither the text nor game, which may be nil, says what the rules are, the position must fit just one
// built-in game. Unless id is empty, it chooses among the games of a file.
func ReadPosition(name string, r io.Reader, game *engine.Game, id string) (*engine.Game, engine.View, error) {
	text := bufio.NewReader(userfile.NewReader(r))
	d := decoder{fallback: game, positions: true}
	records := func(yield func(*Record, error) bool) { d.read(name, text, yield) }
	start, err := text.Peek(text.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, engine.View{}, userfile.PathError(name, err)
	}
	if !beginsJSON.Match(start) {
		records = func(yield func(*Record, error) bool) { yield(d.board(name, text)) }
	}
	var only *Record
	for record, err := range records {
		switch {
		case err != nil:
			return nil, engine.View{}, err
		case id != "" && record.ID != id:
		case only != nil:
			return nil, engine.View{}, fmt.Errorf("%s:%d: a second game begins here: give one, or an id that only one has", name, record.Line)
		default:
			only = record
		}
	}
	if only == nil {
		return nil, engine.View{}, fmt.Errorf("%s: no game has the id %q", name, id)
	}
	if game != nil && game.Hash() != only.Game.Hash() {
		return nil, engine.View{}, fmt.Errorf("%s: the position is of %s, not %s", name, only.Game.Name(), game.Name())
	}
	end, err := only.Replay(nil)
	if err != nil {
		err = fmt.Errorf("%s:%d: %w", name, only.Line, err)
	}
	return only.Game, end.View, err
}

func (d *decoder) board(name string, text io.Reader) (*Record, error) {
	s, line, err := readBoard(text)
	var r Record
	if err == nil {
		if d.fallback != nil { // a title is only a guess at the game
			s.game = ""
		}
		r.Game, r.Start, err = d.settle(s, &dealFields{Game: s.game})
	}
	if line > 0 {
		name = fmt.Sprint(name, ":", line)
	}
	return &r, userfile.PathError(name, err)
}

// A sketch is a position as a user gives it, which may leave out what follows from the rules.
type sketch struct {
	engine.Position
	game               string
	redeals, stockSize *int
}

func (s *sketch) redealsIn(g *engine.Game) int {
	if s.redeals != nil {
		return *s.redeals
	}
	return g.Rules().Redeals
}

// settle returns the game that f names, or else the one that s fits, and the position in it.
func (d *decoder) settle(s *sketch, f *dealFields) (*engine.Game, engine.State, error) {
	if f.Game != "" || f.Rules != nil || d.fallback != nil {
		g, err := d.game(f)
		if err != nil {
			return nil, engine.State{}, err
		}
		state, err := s.in(g)
		return g, state, err
	}
	var fits, faults []string
	for _, name := range engine.Games() {
		g, _, err := d.settle(s, &dealFields{Game: name})
		if err == nil {
			fits = append(fits, name)
		} else if g != nil && g.NumPiles() == len(s.Tableau) {
			faults = append(faults, fmt.Sprintf("in %s, %v", name, err))
		}
	}
	switch {
	case len(fits) == 1:
		return d.settle(s, &dealFields{Game: fits[0]})
	case fits != nil:
		return nil, engine.State{}, fmt.Errorf("name the game: this could be %s", strings.Join(fits, " or "))
	case faults == nil:
		return nil, engine.State{}, fmt.Errorf(`no built-in game has %d piles; write "--" for an empty one`, len(s.Tableau))
	}
	return nil, engine.State{}, errors.New(strings.Join(faults, "; "))
}

// in returns the position in a game. Its unseen cards are in no order that means anything.
func (s *sketch) in(g *engine.Game) (engine.State, error) {
	p := s.Position
	p.RedealsLeft = s.redealsIn(g)
	// Where no card can be unseen, one that is not named is a fault, and the engine says which.
	if len(p.Stock) == 0 && g.StockSize() > 0 && (s.stockSize == nil || *s.stockSize > 0) {
		unnamed := g.Pack(nil)
		for _, c := range slices.Concat(slices.Concat(p.Tableau...), slices.Concat(p.Foundations...), p.Waste, p.Unseen) {
			if i := slices.Index(unnamed, c); i >= 0 {
				unnamed = slices.Delete(unnamed, i, i+1)
			}
		}
		p.Unseen = append(unnamed, p.Unseen...)
	}
	state, err := g.State(p)
	if err == nil && s.stockSize != nil && *s.stockSize != state.StockLen() {
		err = fmt.Errorf("the stock is said to have %d cards, but these %d are nowhere else: %v; name the whole waste",
			*s.stockSize, state.StockLen(), slices.Concat(p.Stock, p.Unseen))
	}
	return state, err
}
