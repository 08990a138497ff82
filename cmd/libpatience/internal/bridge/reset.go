package bridge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/dealid"
	"github.com/patience/patience/internal/seen"
)

type resetRequest struct {
	Seed *uint64 `json:"seed"`
	// Seeds and Slots give each slot a seed of its own, and say which slots to reset.
	Seeds []*uint64       `json:"seeds"`
	Slots []bool          `json:"slots"`
	Deal  json.RawMessage `json:"deal"`
	// Moves says how many of the deal's moves to play: -1 for all.
	Moves int `json:"moves"`
	// Position stands in place of Deal. It is an object, or a board as a string.
	Position json.RawMessage `json:"position"`
}

func (e *environments) reset(c call, r *resetRequest) (any, error) {
	return nil, e.restart(c.memory, r)
}

// restart starts a new episode in every slot, or in those that the request names, and shows them. A slot
// takes its own seed or else the common one, and with a deal given, the seed fixes the later deals.
func (e *environments) restart(m *Memory, r *resetRequest) error {
	n := e.vector.Len()
	switch {
	case r.Seeds != nil && len(r.Seeds) != n:
		return fmt.Errorf("%d seeds are given for %d environments", len(r.Seeds), n)
	case r.Slots != nil && len(r.Slots) != n:
		return fmt.Errorf("reset_mask has %d values for %d environments", len(r.Slots), n)
	case r.Slots != nil && slices.Contains(r.Slots, false) && e.episodes[0] == 0:
		return fmt.Errorf("the first reset must be of every slot: %w", env.ErrNeedsReset)
	}
	deal, err := e.readOpening(r)
	for i := 0; i < n && err == nil; i++ {
		switch {
		case r.Slots != nil && !r.Slots[i]:
			continue
		case r.Seeds != nil && r.Seeds[i] != nil:
			err = e.vector.ResetAlone(i, *r.Seeds[i])
		case r.Seed != nil:
			err = e.vector.ResetSlot(i, *r.Seed)
		case deal == nil:
			_, err = e.vector.Env(i).Reset()
		}
		if e.episodes[i]++; err == nil && deal != nil {
			e.indexes[i] = deal.index
			if deal.index < 0 {
				e.indexes[i] = i
			}
			err = deal.play(e.vector.Env(i))
		}
	}
	if err != nil {
		return err
	}
	return e.show(m)
}

// An opening is a deal and the moves to play on it before the caller's first, or else a position.
type opening struct {
	deal     engine.Layout
	moves    []engine.Move
	position *engine.Position
	// index is that of the deal in its source, or -1 if its id does not say.
	index int
}

// play resets e to the position after the moves.
func (o *opening) play(e *env.Env) error {
	if o.position != nil {
		_, err := e.ResetPosition(*o.position)
		return err
	}
	if _, err := e.ResetTo(o.deal); err != nil {
		return err
	}
	actions, whole, err := e.ActionsOf(o.moves)
	if err == nil && !whole {
		err = errors.New("no macro actions follow these moves to their end; use ordinary actions, or fewer of the moves")
	}
	for i := 0; i < len(actions) && err == nil; i++ {
		if end := e.Info().End; end != env.Playing {
			return fmt.Errorf("the episode ends after %d of the %d moves: %s", i, len(actions), whyCut(end))
		}
		_, err = e.Step(actions[i])
	}
	return err
}

// whyCut says what ended an episode in which a move was still legal, and what would not.
func whyCut(end env.End) string {
	if end == env.Stalled {
		return `the useful mask allows no move there; use mask="legal"`
	}
	return "that is the step limit; raise max_steps"
}

// readOpening returns the opening that a reset asks for, if any, which can be played.
func (e *environments) readOpening(r *resetRequest) (*opening, error) {
	if r.Position != nil {
		return e.readPosition(r.Position)
	}
	if r.Deal == nil {
		return nil, nil
	}
	record, index, err := e.readDeal(r.Deal)
	if err != nil {
		return nil, err
	}
	o := &opening{deal: record.Start.Layout(), moves: record.Moves, index: index}
	switch {
	case r.Moves > len(o.moves):
		return nil, fmt.Errorf("%d moves are asked for, but the deal comes with %d", r.Moves, len(o.moves))
	case r.Moves >= 0:
		o.moves = o.moves[:r.Moves]
	}
	trial := e.vector.Env(0).Clone()
	if err = o.play(trial); err == nil && e.autoreset == "SameStep" && trial.Info().End != env.Playing {
		err = errors.New("the moves end the episode, and under SameStep a slot must have one to play")
	}
	return o, err
}

func (e *environments) readPosition(text []byte) (*opening, error) {
	var board string
	if json.Unmarshal(text, &board) == nil {
		text = []byte(board)
	}
	_, v, err := gamefile.ReadPosition("position", bytes.NewReader(text), e.config.Game, "")
	if err != nil {
		return nil, err
	}
	o := &opening{position: new(v.Position()), index: -1}
	return o, o.play(e.vector.Env(0).Clone())
}

// readDeal returns the record that is given as a game file's line, or as a deal's id, and the
// index of an [opening].
func (e *environments) readDeal(line []byte) (*gamefile.Record, int, error) {
	var id string
	if json.Unmarshal(line, &id) == nil && id != "" {
		source, index, err := e.find(id)
		if err != nil {
			return nil, 0, err
		}
		start, err := source.Deal(index)
		return &gamefile.Record{ID: id, Start: start}, index, err
	}
	for record, err := range gamefile.Read("deal", bytes.NewReader(line)) {
		if err == nil && record.Game.Hash() != e.config.Game.Hash() {
			err = fmt.Errorf("the deal is of %s, not %s", record.Game.Name(), e.config.Game.Name())
		}
		if err != nil {
			return nil, 0, err
		}
		if _, index, err := e.find(record.ID); err == nil {
			return record, index, nil
		}
		return record, -1, nil
	}
	return nil, 0, errors.New("no deal is given")
}

// find returns where the deal of an id is: in the environment's own list of deals, or else in the
// source that the id describes.
func (e *environments) find(id string) (source deals.Source, index int, err error) {
	own := e.config.Deals
	if !dealid.Fixes(deals.OriginOf(own).Kind) {
		for i := 0; i < own.Len() && id != ""; i++ {
			if own.ID(i) == id {
				return own, i, nil
			}
		}
	} else if index, ok := seen.IndexOf(id, own); ok && index < own.Len() {
		return own, index, nil
	}
	source, index, err = e.finder.Find(e.config.Game, strings.TrimSpace(id))
	if errors.Is(err, dealid.ErrLabel) {
		err = fmt.Errorf(`no deal of %s has the id %.60q, and it is not one like "shuffled/test/0/17" or "pysol:17"`, own.Name(), id)
	}
	return source, index, err
}
