package env

import (
	"errors"
	"fmt"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env/internal/dense"
	"github.com/patience/patience/internal/macro"
)

var (
	// ErrIllegalAction is wrapped by the error for an action that the rules forbid.
	ErrIllegalAction = errors.New("illegal action")
	// ErrNeedsReset is the error for a step before the first reset or after the end.
	ErrNeedsReset = errors.New("no episode is in progress; reset the environment")
)

// An Env plays one episode after another, from one goroutine at a time. A call
// that returns an error changes nothing.
type Env struct {
	// What a step touches comes first, and up to the state's order of unseen cards.
	*setting
	offered actionSet     // the moves that the mask allows; none outside an episode
	log     []engine.Move // a move for each step, NoMove where nothing moved; but see macroPlay
	macro   *macroPlay    // nil with ordinary actions
	info    Info
	started bool
	stuck   bool // whether no move is offered
	changes dense.Changes
	encoder *dense.Encoder // made when first needed, since it is several times the size of the rest
	history History
	state   engine.State

	dealer dealer
	// The episode began from given or, if that is nil, from the deal at index.
	given *engine.State
	index int
	// resampled is set if the order of the unseen cards is made up.
	resampled bool
	// replayed, unless it is nil, is how far history has been brought under the legal mask.
	replayed *replayed
}

// A setting is what never changes, and a vector's slots share.
type setting struct {
	config  Config
	actions ActionSpace
	cards   CardsSpace
}

func newSetting(c Config) *setting {
	return &setting{c, c.Actions.Space(c.Game), NewCardsSpace(c.Game)}
}

// New returns an environment, which must be reset before its first step.
func New(c Config) (*Env, error) {
	c, err := c.complete()
	if err != nil {
		return nil, err
	}
	return new(newEnv(newSetting(c), newDealer(c, 1))), nil
}

func newEnv(s *setting, d dealer) Env {
	e := Env{
		setting: s,
		dealer:  d,
		log:     make([]engine.Move, 0, min(s.config.MaxSteps, DefaultMaxSteps)),
		offered: make(actionSet, s.actions.words()),
	}
	if s.config.Actions == ActionsMacro {
		e.macro = &macroPlay{path: macro.Path{Shortlist: s.config.Ways}}
	}
	return e
}

// Config returns the environment's configuration, defaults filled in.
func (e *Env) Config() Config { return e.config }

// SetMaxSteps changes [Config.MaxSteps], for the episode in progress too.
func (e *Env) SetMaxSteps(n int) error {
	c := e.config
	c.MaxSteps = n
	c, err := c.complete()
	if err == nil {
		e.setting = &setting{c, e.actions, e.cards}
	}
	return err
}

// ActionSpace describes the actions.
func (e *Env) ActionSpace() ActionSpace { return e.actions }

// DenseSpace describes the tensor that [Env.Dense] writes.
func (e *Env) DenseSpace() DenseSpace { return NewDenseSpace(e.config.Game) }

// CardsSpace describes the observation that [Env.Cards] writes.
func (e *Env) CardsSpace() CardsSpace { return e.cards }

// Reset begins an episode on the next deal.
func (e *Env) Reset() (*engine.View, error) { return e.resetFrom(e.dealer) }

// ResetSeed begins an episode on the first deal of seed; [Env.Reset] goes on to
// that seed's later deals. A finite source is gone through in a random order, which the seed
// chooses and each pass renews, so that close seeds are independent; but see [Config.InOrder].
func (e *Env) ResetSeed(seed uint64) (*engine.View, error) {
	return e.resetFrom(e.dealer.seeded(seed))
}

func (e *Env) resetFrom(d dealer) (*engine.View, error) {
	s, err := d.deal(d.next)
	if err != nil {
		return nil, err
	}
	e.given, e.index = nil, d.next
	e.dealer = d.advanced()
	e.begin(&s)
	return e.View(), nil
}

// ResetTo begins an episode on the given deal. It uses up none of the source's.
func (e *Env) ResetTo(deal engine.Layout) (*engine.View, error) {
	return e.resetGiven(e.config.Game.Start(deal))
}

// ResetPosition begins an episode at any position, such as [engine.View.Position] gives. Its unseen cards are
// shuffled in place of the next deal, so the last seed fixes their order. Rewards are for the cards still to go home.
func (e *Env) ResetPosition(p engine.Position) (*engine.View, error) {
	v, err := e.config.Game.View(p)
	if err != nil {
		return nil, err
	}
	if v.Won() {
		return nil, errors.New("the position is won already")
	}
	rng := e.dealer.shuffler()
	e.dealer = e.dealer.advanced()
	return e.resetGiven(v.Sample(rng), nil)
}

func (e *Env) resetGiven(s engine.State, err error) (*engine.View, error) {
	if err != nil {
		return nil, err
	}
	e.given = &s
	e.begin(&s)
	return e.View(), nil
}

func (e *Env) begin(s *engine.State) {
	e.state, e.history, e.info, e.log, e.started = *s, History{}, Info{Cards: s.Home()}, e.log[:0], true
	e.changes, e.resampled, e.replayed = dense.Changes{}, false, nil
	if e.config.Thoughtful {
		e.state.Reveal()
	}
	if e.macro != nil {
		e.beginMacro()
	} else {
		e.offer()
	}
}

// Deal returns the position that the episode began from. It holds the order of the unseen cards,
// so it is for a record or a solver, and not for a player.
func (e *Env) Deal() (engine.State, error) {
	switch {
	case !e.started:
		return engine.State{}, ErrNeedsReset
	case e.given != nil:
		return *e.given, nil
	}
	return e.dealer.deal(e.index)
}

func (e *Env) offer() {
	if e.config.Mask == MaskLegal {
		e.actions.setLegal(e.offered, e.View())
	} else {
		e.actions.setUseful(e.offered, e.View(), &e.history)
	}
	e.stuck = e.offered.empty()
}

func (e *Env) playing() bool { return e.started && e.info.End == Playing }

// Step plays any legal action, whether or not the mask allows it, or gives up with [ActionConcede].
func (e *Env) Step(action int) (r Result, err error) {
	m, illegal, err := e.decode(action)
	if err != nil {
		return r, err
	}
	r.Observation, r.Reward = e.View(), e.play(action, m, illegal)
	// Copying whole what was just written field by field would stall the processor.
	info := &e.info
	r.Info.Return, r.Info.Steps, r.Info.Cards, r.Info.End, r.Info.Illegal = info.Return, info.Steps, info.Cards, info.End, illegal
	r.Terminated, r.Truncated = info.End.terminates(), info.End == StepLimit
	return r, nil
}

// decode returns the move to play for action: NoMove if nothing is to move, or the action is a macro move.
func (e *Env) decode(action int) (m engine.Move, illegal bool, err error) {
	if e.offered.has(action) {
		if e.macro != nil {
			return engine.NoMove, false, nil
		}
		return e.actions.move(e.View(), action), false, nil
	}
	if !e.playing() {
		return m, false, ErrNeedsReset
	}
	m = e.actions.Move(e.View(), action)
	if m != engine.NoMove || action == ActionConcede {
		return m, false, nil
	}
	if !e.config.Lenient || action < 0 || action >= e.actions.Len() {
		err = fmt.Errorf("%w %d (%s)", ErrIllegalAction, action, e.actions.Name(action))
	}
	return m, true, err
}

// play takes a step that decode has allowed, and returns its reward. Only a macro move needs the action.
func (e *Env) play(action int, m engine.Move, illegal bool) float64 {
	if m != engine.NoMove {
		if e.config.Mask != MaskLegal {
			e.history.Record(e.View(), m)
		}
		e.state.Do(m)
		e.changes.Moved(m)
		e.offer()
	}
	conceded := m == engine.NoMove && !illegal
	if e.macro != nil {
		e.playMacro(action)
		conceded = action == ActionConcede
	} else {
		e.log = append(e.log, m)
	}
	info := &e.info
	info.Steps++
	info.End = e.end(conceded)
	if info.End != Playing {
		clear(e.offered)
	}
	reward := e.config.reward(info.Cards, e.state.Home(), info.End)
	info.Return += reward
	info.Cards, info.Illegal = e.state.Home(), illegal
	return reward
}

func (e *Env) end(conceded bool) End {
	switch {
	case !e.stuck && conceded:
		return GaveUp
	case !e.stuck && e.info.Steps < e.config.MaxSteps:
		return Playing
	case !e.stuck:
		return StepLimit
	case e.state.Won():
		return Won
	case e.state.CanMove():
		return Stalled
	}
	return NoMoves
}

// View returns what the player knows. It changes with the environment; copy it to
// keep it or to look ahead.
func (e *Env) View() *engine.View { return &e.state.View }

// Info describes the episode so far.
func (e *Env) Info() Info { return e.info }

// DealIndex returns the index of the episode's deal in its source, or -1 if the deal was
// given. An agent may draw its randomness from it, as in an evaluation.
func (e *Env) DealIndex() int {
	if e.given != nil {
		return -1
	}
	return e.dealer.place(e.index)
}

// Moves appends to dst the legal moves that lead from the deal to the view. With macro actions, a later step
// may change those since the last unseen card was drawn, to have other suits frozen.
func (e *Env) Moves(dst []engine.Move) []engine.Move {
	for _, m := range e.log {
		if m != engine.NoMove {
			dst = append(dst, m)
		}
	}
	if e.macro != nil && e.started {
		dst = e.macro.path.Moves(dst)
	}
	return dst
}

// History returns what the useful mask remembers, for an agent's turn. Under [MaskLegal] none is
// kept up, so it replays the moves since it was last asked. With macro actions it is empty.
func (e *Env) History() (History, error) {
	if e.config.Mask != MaskLegal || !e.started || e.macro != nil {
		return e.history, nil
	}
	if e.replayed == nil {
		s, err := e.Deal()
		if err != nil {
			return History{}, err
		}
		e.replayed, e.history = &replayed{State: s}, History{}
	}
	for r := e.replayed; r.steps < len(e.log); r.steps++ {
		if m := e.log[r.steps]; m != engine.NoMove {
			e.history.Record(&r.View, m)
			r.Do(m)
		}
	}
	return e.history, nil
}

// replayed is the position after some of an episode's steps.
type replayed struct {
	engine.State
	steps int
}

// Dense writes the dense tensor into dst, which must hold [DenseSpace.Len] values.
func (e *Env) Dense(dst []float32) {
	if e.encoder == nil {
		e.encoder = new(dense.Encoder)
	}
	e.encoder.Write(dst, e.View(), &e.changes)
}

// Cards writes the cards observation into dst, which must hold [CardsSpace.Len] values.
func (e *Env) Cards(dst []uint8) { e.cards.write(dst, e.View()) }

// Features appends the sparse features to dst; see the function [Features].
func (e *Env) Features(dst []uint16) []uint16 { return Features(dst, e.View()) }

// Mask writes the configured mask into dst, which must hold [ActionSpace.Len]
// values. It allows at least one action until the episode ends, and then none.
func (e *Env) Mask(dst []bool) { e.mask(dst, e.offered) }

// LegalMask is like [Env.Mask], but allows every legal action.
func (e *Env) LegalMask(dst []bool) {
	if e.macro != nil {
		e.Mask(dst)
		return
	}
	var buf [maxWords]uint64
	legal := buf[:len(e.offered)]
	e.actions.setLegal(legal, e.View())
	e.mask(dst, legal)
}

func (e *Env) mask(dst []bool, allowed actionSet) {
	dst = dst[:e.actions.Len()]
	if !e.playing() {
		clear(dst)
		return
	}
	allowed.expand(dst)
	dst[ActionConcede] = e.stuck
}

// Actions appends to dst the actions that [Env.Mask] allows, in ascending order.
func (e *Env) Actions(dst []int) []int {
	switch {
	case !e.playing():
		return dst
	case e.stuck:
		return append(dst, ActionConcede)
	}
	return e.offered.list(dst)
}

// Render draws the player's view as text.
func (e *Env) Render() string { return e.state.String() }
