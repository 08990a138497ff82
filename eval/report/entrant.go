package report

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/patience/patience/eval/internal/notes"
	"github.com/patience/patience/eval/internal/stats"
	"github.com/patience/patience/internal/chart"
)

// An entrant is what the overview and the plots compare: one player, or all the seeds of a
// method. Players are seeds if they are named as a sweep names them, as in "NAME/seed-3".
type entrant struct {
	name   string
	seeded bool
	seeds  []*player
	colour chart.Colour

	rate     stats.Rate
	episodes int
	best     bool
}

var seedName = regexp.MustCompile(`(?s)^(.+)[/\\]seed-\d+$`)

// lead returns the first seed, whose games are shown.
func (e *entrant) lead() *player { return e.seeds[0] }

// label returns the name, marked if the agent saw the stock's order.
func (e *entrant) label() string { return notes.Name(e.name, e.lead().Thoughtful).Text }

// mean returns the mean of a figure over the seeds.
func (e *entrant) mean(of func(*player) float64) (mean float64) {
	for _, p := range e.seeds {
		mean += of(p) / float64(len(e.seeds))
	}
	return mean
}

// enter sorts the section's players into entrants, and works out how each did.
func (s *section) enter(colours palette) {
	for _, p := range s.Players {
		name, seeded := p.Agent, false
		if parts := seedName.FindStringSubmatch(name); parts != nil {
			name, seeded = parts[1], true
		}
		i := slices.IndexFunc(s.entrants, func(e *entrant) bool {
			return seeded && e.seeded && e.name == name && e.lead().Thoughtful == p.Thoughtful
		})
		if i < 0 {
			i, s.entrants = len(s.entrants), append(s.entrants, &entrant{name: name, seeded: seeded, colour: colours.of(name)})
		}
		p.colour, s.entrants[i].seeds = s.entrants[i].colour, append(s.entrants[i].seeds, p)
	}
	for _, e := range s.entrants {
		p := e.lead()
		e.rate, e.episodes = stats.Rate{Value: p.WinRate, Low: p.CILow, High: p.CIHigh}, p.Episodes
		if len(e.seeds) > 1 {
			if task := shared(e); task != nil {
				_, scores := stats.Methods([]stats.Task{task})
				e.rate, e.episodes = scores[0].Mean.Rate(), len(task[0][0])
			}
		}
		s.joinNotes(e)
	}
	s.markBest()
}

// joinNotes puts a note that each of an entrant's seeds has once, under the entrant's name.
func (s *section) joinNotes(e *entrant) {
	for i := 0; i < len(s.Notes) && len(e.seeds) > 1; i++ {
		before, after, found := strings.Cut(s.Notes[i], e.lead().Agent+" ")
		var others []string
		for _, p := range e.seeds[1:] {
			others = append(others, before+p.Agent+" "+after)
		}
		if found && !slices.ContainsFunc(others, func(note string) bool { return !slices.Contains(s.Notes, note) }) {
			s.Notes[i] = before + e.name + " " + after
			s.Notes = slices.DeleteFunc(s.Notes, func(note string) bool { return slices.Contains(others, note) })
		}
	}
}

// shared returns each seed's wins on the deals that all of them played, or nil if there are none.
func shared(entrants ...*entrant) stats.Task {
	times, players := map[int32]int{}, 0
	for _, e := range entrants {
		for _, p := range e.seeds {
			players++
			for _, o := range p.outcomes {
				times[o.deal]++
			}
		}
	}
	task := make(stats.Task, len(entrants))
	for i, e := range entrants {
		for _, p := range e.seeds {
			var won []bool
			for _, o := range p.outcomes {
				if times[o.deal] == players {
					won = append(won, o.won)
				}
			}
			if task[i] = append(task[i], won); won == nil {
				return nil
			}
		}
	}
	return task
}

// markBest marks the fair entrant with the highest rate, if it is separated from each of the
// others. The correction is over every pair of them, since the rates chose which pairs count.
func (s *section) markBest() {
	fair := slices.DeleteFunc(slices.Clone(s.entrants), func(e *entrant) bool { return e.lead().Thoughtful })
	if len(fair) < 2 || len(fair) > maxEntrants {
		return
	}
	slices.SortStableFunc(fair, func(a, b *entrant) int { return cmp.Compare(b.rate.Value, a.rate.Value) })
	var ps []float64
	for i, a := range fair {
		for _, b := range fair[i+1:] {
			difference, p := separate(a, b)
			if ps = append(ps, p); i == 0 && difference <= 0 {
				return
			}
		}
	}
	fair[0].best = slices.Max(stats.Holm(ps)[:len(fair)-1]) < stats.Alpha
}

// separate tests a's rate against b's on the deals that they share, as package compare does.
func separate(a, b *entrant) (difference, p float64) {
	task := shared(a, b)
	if task == nil {
		return 0, 1
	}
	if len(a.seeds) > 1 || len(b.seeds) > 1 {
		_, scores := stats.Methods([]stats.Task{task})
		d, p := scores[0].Mean.Minus(scores[1].Mean)
		return d.Value, p
	}
	var pair stats.Paired
	for i, won := range task[0][0] {
		pair.Add(won, task[1][0][i])
	}
	return pair.Difference(), pair.McNemar()
}
