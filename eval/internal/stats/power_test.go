package stats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// wantShare simulates an experiment, and checks how often it succeeds. The shares
// that results/checks.md gives are those logged here.
func wantShare(t *testing.T, name string, rounds int, least, most float64, experiment func(*rand.Rand) bool) float64 {
	t.Helper()
	rng, hits := seeded(), 0
	for range rounds {
		if experiment(rng) {
			hits++
		}
	}
	share := float64(hits) / float64(rounds)
	t.Logf("%s: %.1f%% of %d", name, 100*share, rounds)
	if share < least || share > most {
		t.Errorf("%s: %.3f, want %v to %v", name, share, least, most)
	}
	return share
}

func drawPaired(rng *rand.Rand, n int, onlyA, onlyB float64) Paired {
	p := Paired{N: n}
	for range n {
		if u := rng.Float64(); u < onlyA {
			p.OnlyA++
		} else if u < onlyA+onlyB {
			p.OnlyB++
		}
	}
	return p
}

func TestHolmHoldsFalseAlarmsToAlpha(t *testing.T) {
	wantShare(t, "any of six equal pairs separated", 2000, 0.01, Alpha, func(rng *rand.Rand) bool {
		p := make([]float64, 6)
		for i := range p {
			p[i] = drawPaired(rng, 200, 0.2, 0.2).McNemar()
		}
		least := 1.0
		for _, adjusted := range Holm(p) {
			least = min(least, adjusted)
		}
		return least < Alpha
	})
}

func TestNeededTrialsGiveThePower(t *testing.T) {
	for _, seen := range []Paired{{100, 15, 10}, {100, 30, 2}, {1000, 12, 2}} {
		n := int(seen.Needed(Alpha))
		wantShare(t, fmt.Sprint(seen, " needs ", n), 1000, Power-0.03, Power+0.09, func(rng *rand.Rand) bool {
			return drawPaired(rng, n, float64(seen.OnlyA)/float64(seen.N), float64(seen.OnlyB)/float64(seen.N)).McNemar() < Alpha
		})
	}
	if n := (Paired{100, 7, 7}).Needed(Alpha); n != 0 {
		t.Errorf("no difference needs %v trials", n)
	}
	if n := int(Paired{1, 1, 0}.Needed(Alpha)); (Paired{n, n, 0}).McNemar() >= Alpha {
		t.Errorf("a clean sweep of %d trials is not significant", n)
	}
}

func separated(tasks []Task) bool {
	_, s := Methods(tasks)
	_, p := s[0].Mean.Minus(s[1].Mean)
	return p < Alpha
}

// separatedByWelch is the test of the seeds' rates alone, which takes the deals as fixed.
func separatedByWelch(tasks []Task) bool {
	_, s := Methods(tasks)
	a, b := s[0].Mean.seeds[0], s[1].Mean.seeds[0]
	v := a.variance + b.variance
	t := distuv.StudentsT{Sigma: math.Sqrt(v), Nu: v * v / (a.variance*a.variance/a.freedom + b.variance*b.variance/b.freedom)}
	return 2*t.Survival(math.Abs(s[0].Mean.Value-s[1].Mean.Value)) < Alpha
}

func TestMethodsFalseAlarmsAndPower(t *testing.T) {
	for _, w := range worlds {
		simulate := func(name string, difference, least, most float64, test func([]Task) bool) float64 {
			return wantShare(t, w.name+": "+name, 1000, least, most, func(rng *rand.Rand) bool {
				return test([]Task{w.draw(rng, 200, method{0.5 + difference, 5}, method{0.5, 5})})
			})
		}
		simulate("equal methods separated", 0, 0, Alpha+0.015, separated)
		switch {
		case w.ownDeals:
			simulate("equal methods separated by Welch", 0, 10*Alpha, 1, separatedByWelch)
		case w.byDeal <= 0.5: // the deals add little to a difference, so Welch's test is valid
			difference := 0.06 + w.skill/5
			welch := simulate("a difference found by Welch", difference, 0.4, 0.8, separatedByWelch)
			simulate("a difference found", difference, welch-0.05, 1, separated)
		}
	}
}

func TestVerdictsAgreeWithIntervals(t *testing.T) {
	for a := range 60 {
		for b := range a {
			pair := Paired{120, a, b}
			if low, _ := pair.Interval(); pair.McNemar() < Alpha && low <= 0 {
				t.Errorf("%v is separated, but its interval begins at %v", pair, low)
			}
		}
	}
	rng := seeded()
	for round := range 3000 {
		w, rate := worlds[round%len(worlds)], rates[round%len(rates)]
		_, s := Methods([]Task{w.draw(rng, 200, method{rate, 1 + rng.IntN(5)}, method{0.9 * rate, 1 + rng.IntN(5)})})
		d, p := s[round%2].Mean.Minus(s[1-round%2].Mean)
		// Four or five deals that all go one way can put the interval past 0, and yet be luck.
		if separated := p < Alpha; separated == covers(d, 0) && p != 1.0/8 && p != 1.0/16 {
			t.Errorf("%s at %v: %+v, p = %v", w.name, rate, d, p)
		}
	}
}
