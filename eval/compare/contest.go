package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/eval/internal/notes"
)

// A contest is the players, of any of the inputs, who played one game on the
// same deals. Of any two, one played every deal that the other did.
type contest struct {
	// sheet names the game and the deals.
	*sheet
	sheets  []*sheet
	players []*player
}

// gather reads the inputs and sorts their players into contests. It refuses
// inputs that cannot be compared fairly, and names the difference.
func (c *Comparison) gather(ctx context.Context, paths []string) ([]*contest, error) {
	sheets, err := load(ctx, paths, c.notes())
	if err != nil {
		return nil, err
	}
	if len(sheets) == 0 {
		return nil, errors.New("nothing to compare")
	}
	c.screened = slices.ContainsFunc(sheets, func(s *sheet) bool { return s.kind == deals.KindScreened })
	for i, a := range sheets {
		for _, b := range sheets[:i] {
			if err := sameTerms(b, a); err != nil {
				return nil, refusal(b, a, err)
			}
		}
	}

	var contests []*contest
	for _, s := range sheets {
		i := slices.IndexFunc(contests, func(earlier *contest) bool { return earlier.admits(s) })
		if i < 0 {
			i, contests = len(contests), append(contests, &contest{sheet: s})
		}
		if err := cmp.Or(ctx.Err(), contests[i].add(s)); err != nil {
			return nil, err
		}
	}
	for _, s := range sheets {
		if err := hasMatch(s.input, sheets, contests); err != nil {
			return nil, err
		}
	}
	return contests, nil
}

func refusal(a, b *sheet, cause error) error {
	if a.input == b.input {
		return fmt.Errorf("%s: %w", a.input, cause)
	}
	return fmt.Errorf("cannot compare %s with %s: %w", a.input, b.input, cause)
}

func sameTerms(a, b *sheet) error {
	sameName, sameRules := a.game.Name() == b.game.Name(), a.game.Hash() == b.game.Hash()
	switch {
	case sameName && !sameRules:
		return fmt.Errorf("the rules of %s differ: %s", a.game.Name(), rulesDifference(a, b))
	case a.run != nil && b.run != nil && a.run.EnvVersion != b.run.EnvVersion:
		return fmt.Errorf("the environment versions differ: %d and %d", a.run.EnvVersion, b.run.EnvVersion)
	case a.run != nil && b.run != nil && a.run.MaxSteps != b.run.MaxSteps:
		return fmt.Errorf("the step limits differ: %d and %d", a.run.MaxSteps, b.run.MaxSteps)
	}
	return nil
}

func rulesDifference(a, b *sheet) string {
	x, y := a.game.Rules(), b.game.Rules()
	for _, rule := range [][3]any{
		{"decks", x.Decks, y.Decks}, {"suits", x.Suits, y.Suits}, {"piles", x.Piles, y.Piles}, {"build", x.Build, y.Build},
		{"run_moves", x.RunMoves, y.RunMoves}, {"fill", x.Fill, y.Fill}, {"redeals", x.Redeals, y.Redeals},
	} {
		if fmt.Sprint(rule[1]) != fmt.Sprint(rule[2]) {
			return fmt.Sprintf("%s is %v and %v", rule[:]...)
		}
	}
	return "their hashes are " + a.game.Hash() + " and " + b.game.Hash()
}

// admits reports whether s shares a deal with the contest. The sources that one input tells apart stay apart.
func (c *contest) admits(s *sheet) bool {
	apart := func(t *sheet) bool { return t.input == s.input && t.String() != s.String() }
	if c.game.Hash() != s.game.Hash() || slices.ContainsFunc(c.sheets, apart) {
		return false
	}
	return slices.ContainsFunc(c.sheets, func(t *sheet) bool {
		return slices.ContainsFunc(s.hashes, func(hash string) bool { _, ok := t.positions[hash]; return ok })
	})
}

func (c *contest) add(s *sheet) error {
	// A run names its deals better than a CSV does.
	if c.run == nil && s.run != nil {
		c.sheet = s
	}
	c.sheets = append(c.sheets, s)
	for _, p := range s.players {
		for _, q := range c.players {
			if err := pairable(q, p); err != nil {
				return refusal(q.sheet, s, err)
			}
			if p.given == q.given && p.input != q.input {
				p.Name, q.Name = p.given+" ("+p.input+")", q.given+" ("+q.input+")"
			}
			if p.Name == q.Name { // of two suites of one run
				p.Name = fmt.Sprintf("%s (%d)", p.Name, len(c.players)+1)
			}
		}
		c.players = append(c.players, p)
	}
	return nil
}

func pairable(a, b *player) error {
	for _, pair := range [][2]*player{{a, b}, {b, a}} {
		if p, run := pair[0], pair[1].run; run != nil && p.longest > run.MaxSteps {
			return fmt.Errorf("the step limits differ: %s:%d is a win in %d steps, and the run allowed %d",
				p.input, p.longestAt, p.longest, run.MaxSteps)
		}
	}
	shared := 0
	for at, o := range a.outcomes {
		if o.played && b.onDealOf(a, at).played {
			shared++
		}
	}
	if shared < min(a.played, b.played) {
		return fmt.Errorf("the deals differ: %s played %d of %v, %s played %d of %v, and they share %d",
			a.given, a.played, a.sheet, b.given, b.played, b.sheet, shared)
	}
	return nil
}

// hasMatch reports an error if there are other inputs, and this one meets none of them.
func hasMatch(input string, sheets []*sheet, contests []*contest) error {
	own := func(s *sheet) bool { return s.input == input }
	other := func(s *sheet) bool { return s.input != input }
	if slices.ContainsFunc(contests, func(c *contest) bool {
		return slices.ContainsFunc(c.sheets, own) && slices.ContainsFunc(c.sheets, other)
	}) {
		return nil
	}
	var err error
	for _, a := range sheets {
		for _, b := range sheets {
			switch {
			case !own(a) || own(b):
			case a.game.Hash() == b.game.Hash() && a.String() == b.String():
				return refusal(a, b, fmt.Errorf("the deals differ: both are of %v, but they begin at %s and %s and share none", a, a.ids[0], b.ids[0]))
			case a.game.Hash() == b.game.Hash():
				return refusal(a, b, fmt.Errorf("the deals differ: %v and %v", a, b))
			case err == nil:
				err = refusal(a, b, fmt.Errorf("the games differ, and so their rules: %s and %s", a.game.Name(), b.game.Name()))
			}
		}
	}
	return err
}

// annotate adds what a reader must know of the player, whom the notes call by name.
func (p *player) annotate(name string, caveats *notes.List) {
	if p.Thoughtful {
		caveats.AddMark(p.Bound)
	}
	if p.suite == nil {
		caveats.AddKind(p.game, p.kind, p.deals)
		caveats.Add("The outcomes in %s are taken as given: a CSV has no moves to replay, nor rules or step limit to check.", p.input)
		return
	}
	census := p.census.Census(p.agent)
	caveats.AddDeals(p.suite, census, "Only the first game on each is counted.")
	caveats.AddAgent(name, &p.suite.Agents[p.agent], p.suite, census)
}

func noteShared(players []*player, caveats *notes.List) {
	if slices.ContainsFunc(players, func(p *player) bool { return p.played != players[0].played }) {
		caveats.Add("Where agents played different numbers of deals, they are compared on those that they share.")
	}
}

func (c *contest) task() Task { return Task{c.game.Name(), c.deals} }

// brief names the contest within a sentence.
func (c *contest) brief() string { return c.game.Name() + " (" + c.deals + ")" }
