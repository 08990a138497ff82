package compare

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval/internal/notes"
	"github.com/patience/patience/eval/internal/screening"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/model"
)

// A sheet is the outcomes that one input holds for one game and deal source.
type sheet struct {
	input string
	game  *engine.Game
	// deals names the source, and stream the split and seed of a generated one.
	deals, stream string
	kind          deals.Kind
	// run, suite and census are nil for a CSV.
	run    *runs.Manifest
	suite  *runs.Suite
	census *notes.Counter

	// A deal's position is its index in these two lists and in a player's outcomes.
	hashes, ids []string
	positions   map[string]int // by hash
	players     []*player
}

type player struct {
	*sheet
	// given is its name as the input has it. That of its Side also tells it from others so named.
	given string
	Side
	agent        int // its index in a run's suite
	model        *model.Info
	outcomes     []outcome
	played, wins int
	// noCards is set if the cards home are not known for every deal.
	noCards bool
	// longest is the most steps that a win took in a CSV, and longestAt its line.
	longest, longestAt int
}

type outcome struct {
	played, won bool
	cards       uint8
}

func (s *sheet) String() string {
	if s.stream == "" {
		return s.game.Name() + ", " + s.deals
	}
	return fmt.Sprintf("%s, %s (%s)", s.game.Name(), s.deals, s.stream)
}

// share returns the share of shuffles that pass, or nil if the deals are not screened.
func (s *sheet) share() *screening.Share { return screening.Of(s.game, s.kind) }

func stream(split string, seed uint64) string { return fmt.Sprintf("%s split, seed %d", split, seed) }

func (s *sheet) newPlayer(name string) *player {
	p := &player{sheet: s, given: name, Side: Side{Name: name}}
	s.players = append(s.players, p)
	return p
}

// add stores the outcome on a deal, unless the player has one already.
func (p *player) add(hash, id string, won bool, cards int) (added bool) {
	if p.on(hash).played {
		return false
	}
	at, known := p.positions[hash]
	if !known {
		at = len(p.hashes)
		p.positions[hash], p.hashes, p.ids = at, append(p.hashes, hash), append(p.ids, id)
	}
	for len(p.outcomes) <= at {
		p.outcomes = append(p.outcomes, outcome{})
	}
	p.outcomes[at] = outcome{true, won, uint8(cards)}
	p.played++
	if won {
		p.wins++
	}
	return true
}

func (p *player) on(hash string) outcome {
	if at, ok := p.positions[hash]; ok && at < len(p.outcomes) {
		return p.outcomes[at]
	}
	return outcome{}
}

// onDealOf returns the outcome on the deal that another player has at a position.
func (p *player) onDealOf(other *player, at int) outcome {
	// Most inputs have their deals in the same order.
	if at < len(p.outcomes) && p.hashes[at] == other.hashes[at] {
		return p.outcomes[at]
	}
	return p.on(other.hashes[at])
}

// load returns the sheets of run folders and CSV files, in the order of paths.
func load(ctx context.Context, paths []string, caveats *notes.List) ([]*sheet, error) {
	infos := make([]os.FileInfo, len(paths))
	byPath := make([][]*sheet, len(paths))
	for i, path := range paths {
		var err error
		if infos[i], err = os.Stat(path); err != nil {
			return nil, userfile.PathError(path, err)
		}
		if slices.ContainsFunc(infos[:i], func(other os.FileInfo) bool { return os.SameFile(other, infos[i]) }) {
			return nil, fmt.Errorf("%s is given twice", path)
		}
		if infos[i].IsDir() {
			if byPath[i], err = loadRun(ctx, filepath.Clean(path), caveats); err != nil {
				return nil, err
			}
		}
	}
	// A CSV may name games and deals that only the runs know.
	known := newIndex(slices.Concat(byPath...))
	for i, path := range paths {
		if infos[i].IsDir() {
			continue
		}
		text, err := userfile.Read(path, maxCSVBytes)
		if err != nil {
			return nil, err
		}
		if byPath[i], err = parseCSV(ctx, path, text, known); err != nil {
			return nil, err
		}
	}
	return slices.Concat(byPath...), nil
}

func loadRun(ctx context.Context, dir string, caveats *notes.List) ([]*sheet, error) {
	run, err := runs.Open(dir)
	if err != nil {
		return nil, err
	}
	sheets := make([]*sheet, len(run.Suites))
	for i := range run.Suites {
		suite := &run.Suites[i]
		s := &sheet{
			input: dir, game: run.Game(i), deals: suite.Deals, kind: suite.Kind,
			run: &run.Manifest, suite: suite, census: notes.NewCounter(suite), positions: map[string]int{},
		}
		if suite.Split != "" {
			s.stream = stream(suite.Split, suite.Seed)
		}
		for j, a := range suite.Agents {
			p := s.newPlayer(a.Name)
			p.agent, p.Side, p.model, p.noCards = j, Side{a.Name, a.Thoughtful, a.Solver, a.TestDeals}, a.Model, a.Solver
		}
		sheets[i] = s
	}
	if err := run.Each(ctx, "episodes of "+dir+" replayed", func(e *runs.Episode) error {
		s := sheets[e.Suite]
		s.census.Add(e)
		s.players[e.Agent].add(e.Start.DealHash(), e.ID, e.End == runs.Won, e.Cards)
		return nil
	}); err != nil {
		return nil, err
	}
	if run.Shard.Count > 1 {
		caveats.Add("%s is only shard %v of its run.", dir, run.Shard)
	}
	for _, s := range sheets {
		s.players = slices.DeleteFunc(s.players, func(p *player) bool { return p.played == 0 })
	}
	if sheets = slices.DeleteFunc(sheets, func(s *sheet) bool { return len(s.players) == 0 }); len(sheets) == 0 {
		return nil, fmt.Errorf("%s: holds no episode", dir)
	}
	return sheets, nil
}
