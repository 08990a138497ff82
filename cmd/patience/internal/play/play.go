// Package play is the game in a terminal: a Bubble Tea program with undo, hints
// from agents, the solver's verdict, and saving.
package play

import (
	"context"
	"errors"
	"iter"
	"os"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/patience/patience/agents"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deadlock"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/internal/files/userfile"
)

// Options say what to play, and who helps.
type Options struct {
	// Games yields the games in turn. Each goes on from the last of its moves.
	Games iter.Seq2[*gamefile.Record, error]
	// Agents are offered for hints ahead of the built-in ones.
	Agents []string
	// Nodes is the solver's budget.
	Nodes int
}

// Run plays on the terminal until the player quits or ctx ends.
func Run(ctx context.Context, opts Options) error {
	next, stop := iter.Pull2(opts.Games)
	defer stop()
	m := newModel(ctx, opts, next)
	m.plain = os.Getenv("NO_COLOR") != ""
	if err := m.deal(); err != nil {
		return err
	}
	_, err := tea.NewProgram(m, tea.WithContext(ctx), tea.WithoutSignalHandler()).Run()
	m.interrupt()
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// A model is the program's state: the game, and what the player is in the middle of.
type model struct {
	ctx  context.Context
	opts Options
	next func() (*gamefile.Record, error, bool)

	game    *game
	helpers []agents.Factory // the first is in use

	picked  engine.Move // the cards picked up, with no destination yet
	hint    engine.Move
	message string
	// confirming is a key that would lose something, and acts if pressed again.
	confirming string
	naming     bool // the player is typing the path to save to
	path       string

	// job numbers the work that an agent or the solver is doing in the background;
	// the result of an earlier job is dropped.
	job      int
	cancel   context.CancelFunc
	watching bool
	pace     time.Duration // the least time that a watched agent takes over a move

	width, height int
	scroll        int
	plain         bool // no colour
}

func newModel(ctx context.Context, opts Options, next func() (*gamefile.Record, error, bool)) *model {
	return &model{ctx: ctx, opts: opts, next: next, cancel: func() {}, pace: time.Second / 4, width: 80, height: 24}
}

// deal goes on to the next game. If it fails, the present one stays.
func (m *model) deal() error {
	r, err, ok := m.next()
	if !ok {
		return errors.New("there is no further game")
	}
	if err != nil {
		return err
	}
	g, err := newGame(r)
	if err != nil {
		return err
	}
	if m.game == nil || m.game.rules != g.rules {
		helpers, err := openHelpers(g.rules, m.opts.Agents)
		if err != nil {
			return err
		}
		m.helpers = helpers
	}
	m.game, m.path, m.scroll = g, g.rules.Name()+".jsonl", 0
	if len(r.Moves) == 0 && deadlock.Dead(&r.Start.View) {
		m.message = "No play can win this deal. Press z for another, or use --deals screened."
	}
	return nil
}

// openHelpers returns the named agents, and then all others that can play the game:
// those that a program registered, and the built-in ones from the strongest.
func openHelpers(game *engine.Game, specs []string) ([]agents.Factory, error) {
	var helpers []agents.Factory
	for _, spec := range specs {
		f, err := agents.Open(game, spec)
		if err != nil {
			return nil, err
		}
		helpers = append(helpers, f)
	}
	for _, name := range slices.Backward(agents.Names()) {
		// A user's own game has no shipped models.
		if f, err := agents.Open(game, userfile.Shipped+name); err == nil && !slices.ContainsFunc(helpers, func(h agents.Factory) bool { return h.Name == name }) {
			helpers = append(helpers, f)
		}
	}
	return helpers, nil
}
