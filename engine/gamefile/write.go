package gamefile

import (
	"encoding/json"
	"fmt"
	"io"

	"github.com/patience/patience/engine"
)

// version is the version of the format that this release reads and writes.
const version = 1

// A Writer writes records as JSON Lines, each in one call of the underlying Write.
type Writer struct{ w io.Writer }

// NewWriter returns a Writer to w. It does no buffering of its own.
func NewWriter(w io.Writer) *Writer { return &Writer{w} }

// Write writes r on one line, with its rules unless its game is built in. It
// refuses a record that could not be read back.
func (w *Writer) Write(r *Record) error {
	l := r.Start.Layout()
	if _, err := r.Game.Start(l); err != nil {
		return fmt.Errorf("a record must start from a deal: %w", err)
	}
	var rules *engine.Rules
	if r.Game.BuiltIn() != r.Game.Name() {
		rules = new(r.Game.Rules())
	}
	line, err := json.Marshal(struct {
		Version     int             `json:"version"`
		Game        string          `json:"game"`
		ID          string          `json:"id,omitempty"`
		Origin      string          `json:"origin,omitempty"`
		Agent       string          `json:"agent,omitempty"`
		Rules       *engine.Rules   `json:"rules,omitempty"`
		Tableau     [][]engine.Card `json:"tableau"`
		Stock       []engine.Card   `json:"stock"`
		Waste       []engine.Card   `json:"waste"`
		RedealsLeft int             `json:"redeals_left"`
		Moves       []engine.Move   `json:"moves"`
		Legal       [][]engine.Move `json:"legal,omitempty"`
		Cards       *int            `json:"cards,omitempty"`
		Won         *bool           `json:"won,omitempty"`
	}{
		version, r.Game.Name(), r.ID, r.Origin, r.Agent, rules, l.Tableau, l.Stock, l.Waste, l.RedealsLeft,
		append([]engine.Move{}, r.Moves...), r.Legal, r.Cards, r.Won,
	})
	if err != nil {
		return err
	}
	if len(line) > maxRecordBytes {
		return fmt.Errorf("a game of %d moves: %w", len(r.Moves), errTooLong)
	}
	_, err = w.w.Write(append(line, '\n'))
	return err
}
