package bridge

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/seen"
	"github.com/patience/patience/model"
)

// A lesson is something that the caller's policy has learned from: the first Episodes deals of
// a source, or else what the library has told of a model or of recorded games.
type lesson struct {
	Deals    string      `json:"deals,omitempty"`
	Split    deals.Split `json:"split,omitempty"`
	Seed     uint64      `json:"seed,omitempty"`
	Episodes int         `json:"episodes,omitempty"`

	Known *model.Info `json:"known,omitempty"`
}

// knownOf returns the metadata of a model that was trained on the first n deals of source.
func knownOf(source deals.Source, n int, testDeals bool) (*model.Info, error) {
	record, err := new(seen.Recorder).Record([]deals.Source{source}, []int{n})
	origin := deals.OriginOf(source)
	return &model.Info{Deals: source.Name(), Split: string(origin.Split), Seed: origin.Seed, Seen: record, TestDeals: testDeals}, err
}

func (l *lesson) open(ctx context.Context, game *engine.Game) error {
	source, err := deals.Open(game, l.Deals, l.Split, l.Seed)
	if err != nil {
		return err
	}
	n, err := deals.Count(source, l.Episodes, 0)
	if err != nil {
		return err
	}
	if n < 1 {
		return fmt.Errorf(`%s has no end, so say how many of its deals, as in {"deals": %[1]q, "episodes": 1000}`, source.Name())
	}
	if err = (&seen.Tests{Game: game}).Check(ctx, source, n); err != nil && !errors.Is(err, seen.ErrTestDeals) {
		return err
	}
	l.Known, err = knownOf(source, n, err != nil)
	return err
}

// modelOf describes a policy for game as a model that has had the lessons. Among several, those
// that are models count as its ancestors. Its hash is that of the description.
func modelOf(ctx context.Context, game *engine.Game, lessons []lesson) (*model.Model, error) {
	m := &model.Model{Info: model.Info{Game: game.Name(), RulesHash: game.Hash(), Algo: "python"}}
	var names []string
	for _, l := range lessons {
		if l.Known == nil {
			if err := l.open(ctx, game); err != nil {
				return nil, fmt.Errorf("trained_on: %w", err)
			}
		}
		switch one := (&model.Model{Info: *l.Known}); {
		case one.Algo == "":
			names = append(names, one.Deals)
		case len(lessons) == 1:
			m = one
			continue
		default:
			// The models of earlier lessons follow this one's own ancestors.
			line := one.Summary(one.Name)
			oldest := line
			for oldest.Init != nil {
				oldest = oldest.Init
			}
			oldest.Init, m.Init = m.Init, line
		}
		m.Deals, m.Seen, m.TestDeals = strings.Join(names, "; "), seen.Join(m.Seen, l.Known.Seen), m.TestDeals || l.Known.TestDeals
	}
	text, err := json.Marshal(m.Info)
	m.Hash = fmt.Sprintf("%x", sha256.Sum256(text))
	return m, err
}

// descendant describes a model of its parent's kind that began with the parent's weights, and has had the lessons since.
func descendant(ctx context.Context, game *engine.Game, parent lesson, lessons []lesson) (*model.Model, error) {
	lessons = slices.DeleteFunc(lessons, func(l lesson) bool { return l.Known != nil && l.Known.Hash == parent.Known.Hash })
	m, err := modelOf(ctx, game, append(lessons, parent))
	if err != nil {
		return nil, err
	}
	p := parent.Known
	if len(lessons) == 0 { // modelOf has returned the parent itself
		m.Init, m.Steps = p.Summary(p.Name), 0
	}
	m.Algo, m.Arch, m.Features, m.Mask, m.Actions, m.Ways, m.Teacher = p.Algo, p.Arch, p.Features, p.Mask, p.Actions, p.Ways, p.Teacher
	return m, nil
}
