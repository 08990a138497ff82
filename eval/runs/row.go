package runs

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
)

// A row is an episode as it is stored. The deal and the moves are each one text,
// which is half the size of a game file's lists and several times as fast to read.
type row struct {
	Suite int    `json:"suite"`
	Agent string `json:"agent"`
	Index int    `json:"index"`
	ID    string `json:"id"`
	Hash  string `json:"hash"`

	Origin    deals.Kind `json:"origin,omitempty"`
	TrainedOn bool       `json:"trained_on,omitempty"`
	Illegal   int        `json:"illegal,omitempty"`

	End   End     `json:"end"`
	Cards int     `json:"cards"`
	Steps int     `json:"steps"`
	Ms    float64 `json:"ms"`
	Deal  string  `json:"deal"`
	Moves string  `json:"moves"`
}

// maxMs is a time, of some years, that keeps sums of durations from overflowing.
const maxMs = 1e11

// A codec turns a run's episodes into rows and back.
type codec struct {
	manifest *Manifest
	games    []*engine.Game
	words    memo[engine.Move, string]
	moves    memo[string, engine.Move]
	cards    memo[string, engine.Card]
}

func newCodec(m *Manifest) (*codec, error) {
	games, err := m.games()
	return &codec{m, games, memo[engine.Move, string]{}, memo[string, engine.Move]{}, memo[string, engine.Card]{}}, err
}

// A memo remembers how the few hundred cards and moves of a game are spelt.
type memo[K comparable, V any] map[K]V

func (m memo[K, V]) get(key K, compute func(K) (V, error)) (V, error) {
	const most = 4096
	if v, ok := m[key]; ok {
		return v, nil
	}
	v, err := compute(key)
	if err == nil && len(m) < most {
		m[key] = v
	}
	return v, err
}

func (c *codec) encode(e *Episode) ([]byte, error) {
	var moves strings.Builder
	for i, m := range e.Moves {
		if i > 0 {
			moves.WriteByte(' ')
		}
		word, _ := c.words.get(m, func(m engine.Move) (string, error) { return m.String(), nil })
		moves.WriteString(word)
	}
	line, err := json.Marshal(row{
		Suite: e.Suite, Agent: c.manifest.Suites[e.Suite].Agents[e.Agent].Name, Index: e.Deal,
		ID: e.ID, Hash: e.Start.DealHash(), Origin: e.Origin, TrainedOn: e.TrainedOn, Illegal: e.Illegal,
		End: e.End, Cards: e.Cards, Steps: len(e.Moves),
		Ms: float64(e.Elapsed) / float64(time.Millisecond), Deal: dealText(e.Start.Layout()), Moves: moves.String(),
	})
	if err == nil && len(line) >= maxRowBytes {
		err = errRowTooLong
	}
	return append(line, '\n'), err
}

// dealText writes the piles, the waste, the stock and the redeals, parted by "/".
func dealText(l engine.Layout) string {
	var b strings.Builder
	for _, pile := range append(l.Tableau, l.Waste, l.Stock) {
		for _, card := range pile {
			b.WriteString(card.String())
		}
		b.WriteByte('/')
	}
	return b.String() + strconv.Itoa(l.RedealsLeft)
}

// decode reads the row that belongs in slot, and checks it by replay.
func (c *codec) decode(line []byte, slot Slot) (*Episode, error) {
	var r row
	if json.Unmarshal(line, &r) != nil {
		return nil, errors.New("not an episode's row; the file is damaged")
	}
	r.migrate()
	name := c.manifest.Suites[slot.Suite].Agents[slot.Agent].Name
	if r.Suite != slot.Suite || r.Index != slot.Deal || r.Agent != name {
		return nil, fmt.Errorf("expected agent %q on deal %d of suite %d, found %.100q on deal %d of suite %d",
			name, slot.Deal, slot.Suite, r.Agent, r.Index, r.Suite)
	}
	if r.Ms < 0 || r.Ms > maxMs {
		return nil, fmt.Errorf("ms: %g is out of range", r.Ms)
	}
	e := &Episode{
		Slot: slot, ID: r.ID, Origin: r.Origin, TrainedOn: r.TrainedOn, Illegal: r.Illegal,
		End: r.End, Elapsed: time.Duration(math.Round(r.Ms * float64(time.Millisecond))),
	}
	var err error
	if e.Start, err = c.deal(r.Deal, c.games[slot.Suite]); err != nil {
		return nil, fmt.Errorf("deal: %w", err)
	}
	if e.Start.DealHash() != r.Hash {
		return nil, errors.New("the deal does not match its hash")
	}
	e.Moves = make([]engine.Move, 0, len(r.Moves)/5)
	for word := range strings.FieldsSeq(r.Moves) {
		m, err := c.moves.get(word, engine.ParseMove)
		if err != nil {
			return nil, fmt.Errorf("move %d: %w", len(e.Moves)+1, err)
		}
		e.Moves = append(e.Moves, m)
	}
	if err := c.manifest.Settle(e); err != nil {
		return nil, err
	}
	if e.End != r.End || e.Cards != r.Cards || len(e.Moves) != r.Steps {
		return nil, fmt.Errorf("the row says %.20q with %d cards in %d steps, but its moves give %q with %d in %d",
			r.End, r.Cards, r.Steps, e.End, e.Cards, len(e.Moves))
	}
	return e, nil
}

func (c *codec) deal(text string, game *engine.Game) (s engine.State, err error) {
	n := game.NumPiles()
	parts := strings.SplitN(text, "/", n+3)
	redeals, err := strconv.Atoi(parts[len(parts)-1])
	if len(parts) != n+3 || err != nil {
		return s, fmt.Errorf("expected %d piles, the waste, the stock and the redeals, parted by /", n)
	}
	piles := make([][]engine.Card, n+2)
	for i := range piles {
		for rest := parts[i]; rest != ""; rest = rest[min(2, len(rest)):] {
			card, err := c.cards.get(rest[:min(2, len(rest))], engine.ParseCard)
			if err != nil {
				return s, err
			}
			piles[i] = append(piles[i], card)
		}
	}
	return game.Start(engine.Layout{Tableau: piles[:n], Waste: piles[n], Stock: piles[n+1], RedealsLeft: redeals})
}
