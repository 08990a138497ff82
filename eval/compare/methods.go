package compare

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/patience/patience/eval/internal/notes"
	"github.com/patience/patience/eval/internal/stats"
)

// fewSeeds is the number of training seeds below which a comparison is warned of.
const fewSeeds = 5

// A Method is a way to train. The agents that its pattern matches are its seeds.
type Method struct {
	name, pattern string
	matches       *regexp.Regexp
	baseline      bool
}

// ParseMethod reads "NAME=PATTERN", or a pattern that is its own name. In the
// pattern, * stands for any text and ? for any character.
func ParseMethod(text string) (Method, error) {
	name, pattern, named := strings.Cut(text, "=")
	// An agent's options have = too, but after a colon.
	if !named || strings.Contains(name, ":") {
		name, pattern = text, text
	}
	if name == "" || pattern == "" {
		return Method{}, errors.New("write a method as NAME=PATTERN, such as 'td=runs/td-*'")
	}
	matches, err := regexp.Compile("^(?s)" + strings.NewReplacer(`\*`, ".*", `\?`, ".").Replace(regexp.QuoteMeta(pattern)) + "$")
	return Method{name: name, pattern: pattern, matches: matches}, err
}

// NewMethod returns the method whose seeds are the agents of exactly these names.
func NewMethod(name string, agents ...string) Method {
	var quoted []string
	for _, agent := range agents {
		quoted = append(quoted, regexp.QuoteMeta(strings.ToValidUTF8(agent, "\ufffd")))
	}
	return Method{name: name, pattern: strings.Join(agents, ", "), matches: regexp.MustCompile("^(?:" + strings.Join(quoted, "|") + ")$")}
}

// Baseline returns a fixed policy to set beside the methods. It has no training seeds to be
// short of. A built-in agent is known for one without this.
func Baseline(agent string) Method {
	m := NewMethod(agent, agent)
	m.baseline = true
	return m
}

// A trial is a contest in which every method has seeds.
type trial struct {
	*contest
	seeds [][]*player // by method
	// shared is the player with the fewest deals, which all the others played too.
	shared *player
}

// Methods compares training methods, taking their seeds as a sample, as well as the deals.
func Methods(ctx context.Context, paths []string, methods []Method) (*Comparison, error) {
	if len(methods) == 0 || slices.ContainsFunc(methods, func(m Method) bool { return m.matches == nil }) {
		return nil, errors.New("a comparison of methods needs some, each from ParseMethod, NewMethod or Baseline")
	}
	c := &Comparison{Sentences: []string{}}
	contests, err := c.gather(ctx, paths)
	if err != nil {
		return nil, err
	}
	tasks, err := findTasks(contests, methods, c.notes())
	if err != nil {
		return nil, err
	}
	wins := make([]stats.Task, len(tasks))
	for i, t := range tasks {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		wins[i] = t.wins()
		t.annotate(methods, c.notes())
	}
	byTask, overall := stats.Methods(wins)

	var groups []group
	for i := range tasks {
		groups = append(groups, group{tasks[i : i+1], byTask[i]})
	}
	if len(tasks) > 1 {
		groups = append(groups, group{tasks, overall})
	}
	c.addScores(groups, methods)
	c.addMethodPairs(groups, methods)
	return c, nil
}

func findTasks(contests []*contest, methods []Method, caveats *notes.List) ([]trial, error) {
	var tasks []trial
	var names []string
	matched := make([]bool, len(methods))
	for _, c := range contests {
		t := trial{contest: c, seeds: make([][]*player, len(methods))}
		for _, p := range c.players {
			if !slices.Contains(names, p.given) {
				names = append(names, p.given)
			}
			if err := t.enter(p, methods); err != nil {
				return nil, err
			}
		}
		for m, seeds := range t.seeds {
			matched[m] = matched[m] || seeds != nil
		}
		if m := slices.IndexFunc(t.seeds, func(seeds []*player) bool { return seeds == nil }); m >= 0 {
			caveats.Add("Left out: no agent of %s played %v.", methods[m].name, c)
		} else {
			tasks = append(tasks, t)
		}
	}
	for m, method := range methods {
		if slices.ContainsFunc(methods[:m], func(other Method) bool { return other.name == method.name }) {
			return nil, fmt.Errorf("two methods are named %s", method.name)
		}
		if !matched[m] {
			return nil, fmt.Errorf("method %s: no agent matches %q; the agents are %.300s", method.name, method.pattern, strings.Join(names, ", "))
		}
	}
	if len(tasks) == 0 {
		return nil, errors.New("nothing to compare: there are no deals that every method played")
	}
	return tasks, nil
}

// enter makes p a seed of the method that matches it, if any does.
func (t *trial) enter(p *player, methods []Method) error {
	found := -1
	for m, method := range methods {
		if !method.matches.MatchString(p.given) && !method.matches.MatchString(p.Name) {
			continue
		}
		if found >= 0 {
			return fmt.Errorf("agent %s matches both method %s and method %s", p.Name, methods[found].name, method.name)
		}
		for _, q := range t.seeds[m] {
			if p.model != nil && q.model != nil && p.model.Hash == q.model.Hash {
				return fmt.Errorf("method %s: %s and %s are the same model, not two training seeds", method.name, q.Name, p.Name)
			}
		}
		found, t.seeds[m] = m, append(t.seeds[m], p)
		if t.shared == nil || p.played < t.shared.played {
			t.shared = p
		}
	}
	return nil
}

// annotate adds the notes on the trial's players. Where a method's seeds have the same, they stand once, under its name.
func (t *trial) annotate(methods []Method, caveats *notes.List) {
	for m, seeds := range t.seeds {
		under := func(p *player) (list notes.List) {
			p.annotate(methods[m].name, &list)
			return list
		}
		alike := len(seeds) > 1 && !slices.ContainsFunc(seeds, func(p *player) bool { return !slices.Equal(under(p), under(seeds[0])) })
		for _, p := range seeds {
			if alike {
				p.annotate(methods[m].name, caveats)
			} else {
				p.annotate(p.Name, caveats)
			}
		}
	}
	noteShared(slices.Concat(t.seeds...), caveats)
}

func (t *trial) wins() stats.Task {
	wins := make(stats.Task, len(t.seeds))
	for m, seeds := range t.seeds {
		for _, p := range seeds {
			var won []bool
			for at, o := range t.shared.outcomes {
				if o.played {
					won = append(won, p.onDealOf(t.shared, at).won)
				}
			}
			wins[m] = append(wins[m], won)
		}
	}
	return wins
}
