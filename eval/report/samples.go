package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/patience/patience/agents/solver"
	"github.com/patience/patience/engine/gamefile"
	"github.com/patience/patience/eval/analyze"
	"github.com/patience/patience/eval/runs"
	"github.com/patience/patience/internal/table"
)

// A sample is a game that is shown, by one player or by two.
type sample struct {
	group, title string
	games        []played
}

type played struct {
	*player
	episode *runs.Episode
}

// A sampler chooses the games of a section to show. They are the first of their kind in the
// deals' order, so they are not picked to flatter.
type sampler struct {
	*section
	Options
	findings map[*runs.Episode]*analyze.Game
}

func (s *section) replays(ctx context.Context, o Options) ([]replay, error) {
	// Fair players come first, the strongest leading.
	ranked := slices.SortedStableFunc(slices.Values(s.plotted()), func(a, b *entrant) int {
		if a.lead().Thoughtful != b.lead().Thoughtful {
			return map[bool]int{true: 1, false: -1}[a.lead().Thoughtful]
		}
		return cmp.Or(cmp.Compare(b.rate.Value, a.rate.Value), cmp.Compare(b.lead().MeanCards, a.lead().MeanCards))
	})
	var players []*player
	for _, e := range ranked {
		players = append(players, e.lead())
	}
	chooser := sampler{s, o, map[*runs.Episode]*analyze.Game{}}
	samples, err := chooser.choose(ctx, players)
	if err != nil {
		return nil, err
	}
	lines := map[*runs.Episode]line{} // a game may be in several samples
	var replays []replay
	for _, sample := range samples {
		r := newReplay(sample.group, sample.title, sample.games[0].episode)
		for _, g := range sample.games {
			l, asked := lines[g.episode]
			if !asked {
				l = line{Agent: g.label(), End: g.episode.End, Moves: table.Words(g.episode.Moves), Loss: newLoss(chooser.findings[g.episode])}
				l.Opinions, l.Note = s.ask(ctx, g.spec, g.episode)
				lines[g.episode] = l
			}
			r.Lines = append(r.Lines, l)
		}
		replays = append(replays, r)
	}
	return replays, nil
}

func (s sampler) choose(ctx context.Context, players []*player) ([]sample, error) {
	var disagreements []sample
	var episodes []*runs.Episode
	for i := 1; i < len(players); i++ {
		for _, pair := range [][2]*player{{players[i-1], players[i]}, {players[i], players[i-1]}} {
			winner, loser := pair[0], pair[1]
			for _, games := range disagree(winner, loser, s.Samples) {
				title := fmt.Sprintf("%s wins, %s loses", winner.label(), loser.label())
				disagreements = append(disagreements, sample{"Disagreements", title, []played{{winner, games[0]}, {loser, games[1]}}})
				episodes = append(episodes, games[:]...)
			}
		}
	}
	// Each round takes the next loss of each player that is still short of thrown games.
	for n := range maxLosses {
		for _, p := range players {
			if n < len(p.losses) && len(s.thrown(p.losses[:n])) < s.Samples {
				episodes = append(episodes, p.losses[n])
			}
		}
		if err := s.analyze(ctx, episodes); err != nil {
			return nil, err
		}
		episodes = nil
	}

	// A disagreement says most where the loser's mistake can be shown.
	var shown, unexplained []sample
	for _, d := range disagreements {
		if s.findings[d.games[1].episode].Verdict == analyze.Thrown {
			shown = append(shown, d)
		} else {
			unexplained = append(unexplained, sample{"Disagreements with no losing move", d.title + " (no losing move)", d.games})
		}
	}
	var throws, wins, losses []sample
	add := func(list *[]sample, group, verb string, p *player, episodes []*runs.Episode) {
		for _, e := range episodes {
			*list = append(*list, sample{group, p.label() + " " + verb, []played{{p, e}}})
		}
	}
	for _, p := range players {
		thrown := s.thrown(p.losses)
		thrown = thrown[:min(len(thrown), s.Samples)]
		first := slices.Clone(p.losses[:min(len(p.losses), s.Samples)])
		add(&throws, "Thrown games", "throws it", p, thrown)
		add(&wins, "Wins", "wins", p, p.wins)
		add(&losses, "Other losses", "loses", p, slices.DeleteFunc(first, func(e *runs.Episode) bool { return slices.Contains(thrown, e) }))
	}
	return slices.Concat(throws, shown, unexplained, wins, losses), nil
}

// disagree returns the games of up to n deals that one won and the other lost.
func disagree(winner, loser *player, n int) (pairs [][2]*runs.Episode) {
	for _, won := range winner.opening {
		i, played := slices.BinarySearchFunc(loser.opening, won.Deal, func(e *runs.Episode, deal int) int { return e.Deal - deal })
		if len(pairs) < n && played && won.End == runs.Won && loser.opening[i].End != runs.Won && loser.opening[i].Start == won.Start {
			pairs = append(pairs, [2]*runs.Episode{won, loser.opening[i]})
		}
	}
	return pairs
}

// analyze finds why each of the episodes was lost, unless that has been done.
func (s sampler) analyze(ctx context.Context, episodes []*runs.Episode) error {
	var fresh []*runs.Episode
	var records []*gamefile.Record
	for _, e := range episodes {
		if s.findings[e] == nil && !slices.Contains(fresh, e) {
			fresh, records = append(fresh, e), append(records, &gamefile.Record{Game: s.Game, ID: e.ID, Start: e.Start, Moves: e.Moves})
		}
	}
	a, err := analyze.Records(ctx, records, analyze.Options{Solver: solver.Options{Nodes: s.Nodes}, Workers: s.Workers})
	if err != nil {
		return err
	}
	for i, e := range fresh {
		s.findings[e] = &a.Games[i]
	}
	return nil
}

// thrown returns those of the losses whose losing move has been found.
func (s sampler) thrown(losses []*runs.Episode) []*runs.Episode {
	return slices.DeleteFunc(slices.Clone(losses), func(e *runs.Episode) bool {
		return s.findings[e] == nil || s.findings[e].Verdict != analyze.Thrown
	})
}
