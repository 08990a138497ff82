package env

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/patience/patience/engine"
)

const snapshotVersion = 1

// A snapshot is the saved form of an Env or a Vector. It holds each episode's deal
// and moves, not its position, so restoring it checks every move by the rules.
type snapshot struct {
	Version int `json:"version"`
	// Config describes the configuration that can restore the snapshot.
	Config string          `json:"config"`
	Slots  json.RawMessage `json:"slots"` // of []savedSlot
	CRC    uint32          `json:"crc32"` // of Slots
	// DealsHash identifies all the deals of a file.
	DealsHash string `json:"deals_hash,omitempty"`
}

type savedSlot struct {
	Seed  *uint64 `json:"seed,omitempty"`
	Next  int     `json:"next"`
	Alone bool    `json:"alone,omitempty"`
	// Shuffled is set if the seed has put a finite source in a random order.
	Shuffled bool `json:"shuffled,omitempty"`
	// Resampled is set if the order of the unseen cards is made up.
	Resampled bool `json:"resampled,omitempty"`
	// Deal is nil before the first reset, and Index is nil if Deal was given.
	Deal  *savedDeal `json:"deal,omitempty"`
	Index *int       `json:"index,omitempty"`
	// Position stands in place of Deal if the episode began later. Its unseen cards are in their order.
	Position *engine.Position `json:"position,omitempty"`
	// Moves has "none" for a step in which nothing moved. Illegal tells whether the last step
	// was an illegal action; if not, a last "none" conceded.
	Moves   []string `json:"moves,omitempty"`
	Illegal bool     `json:"illegal,omitempty"`
	// Actions stands in place of Moves where they are macro moves.
	Actions []int `json:"actions,omitempty"`
}

type savedDeal struct {
	Tableau     [][]engine.Card `json:"tableau"`
	Stock       []engine.Card   `json:"stock"`
	Waste       []engine.Card   `json:"waste"`
	RedealsLeft int             `json:"redeals_left"`
}

// MarshalBinary saves the episode in progress and the place in the deals. The
// result holds the unseen cards' order.
func (e *Env) MarshalBinary() ([]byte, error) { return save([]*Env{e}) }

// UnmarshalBinary restores what [Env.MarshalBinary] saved, in this or an earlier
// release, into an environment of the same Config.
func (e *Env) UnmarshalBinary(data []byte) error { return restore([]*Env{e}, data) }

// MarshalBinary saves every slot as [Env.MarshalBinary] does.
func (v *Vector) MarshalBinary() ([]byte, error) { return save(v.envs()) }

// UnmarshalBinary restores what [Vector.MarshalBinary] saved into a vector of the
// same Config and length. [Vector.Observe] then gives the observations.
func (v *Vector) UnmarshalBinary(data []byte) error { return restore(v.envs(), data) }

func (v *Vector) envs() []*Env {
	envs := make([]*Env, v.Len())
	for i := range envs {
		envs[i] = v.Env(i)
	}
	return envs
}

// describe names all that later results depend on.
func (e *Env) describe() string {
	c := &e.config
	text := fmt.Sprintf("v%d rules=%s deals=%s mask=%s reward=%s bonus=%v gamma=%v steps=%d thoughtful=%t lenient=%t envs=%d",
		Version, c.Game.Hash(), c.Deals.ID(0), c.Mask, c.Reward, c.WinBonus, c.Gamma, c.MaxSteps, c.Thoughtful, c.Lenient,
		e.dealer.slots)
	if c.Shuffle {
		text += " shuffle"
	}
	if c.NextStepReset {
		text += " reset=next-step"
	}
	if c.Actions == ActionsMacro {
		text += fmt.Sprint(" actions=macro ways=", c.Ways)
	}
	return text
}

func save(envs []*Env) ([]byte, error) {
	slots := make([]savedSlot, len(envs))
	for i, e := range envs {
		s := &slots[i]
		s.Seed, s.Next, s.Alone, s.Illegal = e.dealer.seed, e.dealer.next, e.dealer.alone, e.info.Illegal
		s.Shuffled, s.Resampled = e.dealer.shuffle && !e.config.Shuffle && e.config.Deals.Len() > 0, e.resampled
		if !e.started {
			continue
		}
		start, err := e.Deal()
		if err != nil {
			return nil, err
		}
		if e.given == nil {
			s.Index = &e.index
		}
		if e.given == nil || e.config.Game.IsDeal(&start) {
			s.Deal = new(savedDeal(start.Layout()))
		} else {
			s.Position = new(start.Position())
			s.Position.Unseen = start.Layout().Stock[:start.Hidden()]
		}
		if e.macro != nil {
			s.Actions = e.macro.actions
			continue
		}
		for _, m := range e.log {
			s.Moves = append(s.Moves, m.String())
		}
	}
	body, err := json.Marshal(slots)
	if err != nil {
		return nil, err
	}
	digest, err := envs[0].dealer.digest()
	if err != nil {
		return nil, err
	}
	return json.Marshal(snapshot{snapshotVersion, envs[0].describe(), body, crc32.ChecksumIEEE(body), digest})
}

func restore(envs []*Env, data []byte) error {
	slots, err := envs[0].openSnapshot(data)
	if err == nil && len(slots) != len(envs) {
		err = fmt.Errorf("it holds %d environments, not %d", len(slots), len(envs))
	}
	if err != nil {
		return fmt.Errorf("saved environment: %w", err)
	}
	restored := slices.Clone(envs)
	for i, e := range envs {
		d := e.dealer
		d.source, d.seed = e.config.Deals, nil
		restored[i] = new(newEnv(e.setting, d))
		if err := restored[i].replay(&slots[i]); err != nil {
			return fmt.Errorf("saved environment %d: %w", i, err)
		}
	}
	for i, e := range envs {
		e.become(restored[i])
	}
	return nil
}

func (e *Env) openSnapshot(data []byte) ([]savedSlot, error) {
	var s snapshot
	config := e.describe()
	switch err := json.Unmarshal(data, &s); {
	case err != nil:
		return nil, err
	case s.Version != snapshotVersion:
		return nil, fmt.Errorf("this release reads version %d, not %d", snapshotVersion, s.Version)
	case s.CRC != crc32.ChecksumIEEE(s.Slots):
		return nil, errors.New("its checksum is wrong")
	case s.Config != config:
		return nil, fmt.Errorf("it is of %.300q, but this one is %q", s.Config, config)
	}
	if digest, err := e.dealer.digest(); err != nil || s.DealsHash != "" && s.DealsHash != digest {
		return nil, cmp.Or(err, fmt.Errorf("the deals of %s have changed since it was saved", e.config.Deals.Name()))
	}
	var slots []savedSlot
	err := json.Unmarshal(s.Slots, &slots)
	return slots, err
}

// replay brings a new environment to the saved state.
func (e *Env) replay(s *savedSlot) error {
	if s.Next < 0 || s.Index != nil && *s.Index < 0 {
		return errors.New("a deal's index is negative")
	}
	if s.Seed != nil {
		e.dealer = e.dealer.seeded(*s.Seed)
	}
	e.dealer.next, e.dealer.alone, e.dealer.shuffle = s.Next, s.Alone, s.Shuffled || e.config.Shuffle
	var err error
	switch {
	case s.Deal != nil:
		_, err = e.ResetTo(engine.Layout(*s.Deal))
	case s.Position != nil:
		_, err = e.resetGiven(e.config.Game.State(*s.Position))
	}
	if !e.started {
		return err
	}
	e.resampled = s.Resampled
	if s.Index != nil {
		if dealt, err := e.dealer.deal(*s.Index); err != nil || dealt != *e.given {
			return fmt.Errorf("its deal is not deal %d of %s", *s.Index, e.dealer.source.Name())
		}
		e.given, e.index = nil, *s.Index
	}
	if e.macro != nil {
		for i, action := range s.Actions {
			if _, err := e.Step(action); err != nil {
				return fmt.Errorf("step %d: %w", i+1, err)
			}
		}
		return nil
	}
	for i, text := range s.Moves {
		m, err := engine.ParseMove(text)
		illegal := m == engine.NoMove && (s.Illegal || i < len(s.Moves)-1)
		idle := text == engine.NoMove.String() && (e.config.Lenient || !illegal)
		if !e.playing() || !idle && (err != nil || !e.state.Legal(m)) {
			return fmt.Errorf("move %d, %.20q, cannot be played", i+1, text)
		}
		e.play(0, m, illegal)
	}
	return nil
}
