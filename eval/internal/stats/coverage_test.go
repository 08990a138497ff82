package stats

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// wantShare simulates an experiment, and checks how often it succeeds. The shares
// that docs/comparing.md gives are those logged here.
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

func TestWilsonCoverage(t *testing.T) {
	for _, rate := range []float64{0.01, 0.5, 0.92} {
		wantShare(t, fmt.Sprint("rate ", rate), 4000, 0.935, 0.975, func(rng *rand.Rand) bool {
			low, high := Wilson(drawPaired(rng, 500, rate, 0).OnlyA, 500)
			return low <= rate && rate <= high
		})
	}
}

func TestPairedCoverage(t *testing.T) {
	// Where only some six trials differ, no interval's coverage can be smooth; Tango's dips to 93%.
	for _, c := range [][3]float64{{0.2, 0.1, 0.935}, {0.5, 0, 0.935}, {0.01, 0.002, 0.92}} {
		wantShare(t, fmt.Sprint("rates ", c[:2]), 4000, c[2], 0.975, func(rng *rand.Rand) bool {
			low, high := drawPaired(rng, 500, c[0], c[1]).Interval()
			return low <= c[0]-c[1] && c[0]-c[1] <= high
		})
	}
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

func TestBootstrapCoverage(t *testing.T) {
	// Differences in cards are lumpy: mostly none, else a win against a loss.
	wantShare(t, "500 deals", 2000, 0.925, 0.975, func(rng *rand.Rand) bool {
		p := drawPaired(rng, 500, 0.2, 0.1)
		counts := make([]int, 111)
		counts[0], counts[50], counts[110] = p.OnlyB, p.N-p.OnlyA-p.OnlyB, p.OnlyA
		e := BootstrapMean(-50, counts)
		return e.Low <= 7 && 7 <= e.High
	})
}

// A world says how outcomes come about. A seed's chance on a deal is its method's rate plus three
// uniform effects of these widths: of the seed, of the deal, and of the deal for that method alone.
type world struct {
	name                string
	seed, deal, ownDeal float64
}

var worlds = []world{
	{"seeds differ", 0.2, 0.4, 0}, {"only luck", 0, 0.4, 0}, {"each method has its own hard deals", 0.03, 0, 0.6},
}

// draw simulates two methods of the given mean win rates on each of some tasks of 200 deals.
func (w world) draw(rng *rand.Rand, tasks, seeds int, means ...float64) []Task {
	effects := func(width float64) []float64 {
		x := make([]float64, 200)
		for i := range x {
			x[i] = width * (rng.Float64() - 0.5)
		}
		return x
	}
	all := make([]Task, tasks)
	for t := range all {
		all[t] = make(Task, len(means))
		shared := effects(w.deal)
		for m, mean := range means {
			own := effects(w.ownDeal)
			for range seeds {
				skill, won := mean+w.seed*(rng.Float64()-0.5), make([]bool, len(shared))
				for i := range won {
					won[i] = rng.Float64() < skill+shared[i]+own[i]
				}
				all[t][m] = append(all[t][m], won)
			}
		}
	}
	return all
}

func covers(r Rate, truth float64) bool { return r.Low <= truth && truth <= r.High }

func TestMethodsCoverage(t *testing.T) {
	for _, w := range worlds {
		for _, c := range []struct{ tasks, seeds int }{{1, 2}, {1, 5}, {1, 10}, {3, 5}} {
			for name, covered := range map[string]func(a, b Scores) bool{
				"mean":           func(a, _ Scores) bool { return covers(a.Mean.Rate(), 0.6) },
				"IQM":            func(a, _ Scores) bool { return covers(a.IQM.Rate(), 0.6) },
				"difference":     func(a, b Scores) bool { d, _ := a.Mean.Minus(b.Mean); return covers(d, 0.1) },
				"IQM difference": func(a, b Scores) bool { d, _ := a.IQM.Minus(b.IQM); return covers(d, 0.1) },
			} {
				wantShare(t, fmt.Sprint(w.name, c, name), 1000, 0.92, 0.985, func(rng *rand.Rand) bool {
					_, s := Methods(w.draw(rng, c.tasks, c.seeds, 0.6, 0.5))
					return covered(s[0], s[1])
				})
			}
		}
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
	simulate := func(name string, w world, difference, least, most float64, test func([]Task) bool) float64 {
		return wantShare(t, w.name+": "+name, 2000, least, most, func(rng *rand.Rand) bool {
			return test(w.draw(rng, 1, 5, 0.5+difference, 0.5))
		})
	}
	for _, w := range worlds {
		simulate("equal methods separated", w, 0, 0.025, Alpha+0.015, separated)
		difference := 0.06 + w.seed/5
		if w.ownDeal > 0 {
			simulate("equal methods separated by Welch", w, 0, 1.4*Alpha, 1, separatedByWelch)
			continue
		}
		welch := simulate("a difference found by Welch", w, difference, 0.4, 0.8, separatedByWelch)
		simulate("a difference found", w, difference, welch-0.05, 1, separated)
	}
}

func TestProductCoverage(t *testing.T) {
	for _, c := range []struct {
		share, rate     float64
		shuffles, games int
	}{
		{0.087, 0.02, 100_000, 2000}, {0.087, 0.65, 100_000, 500}, // the rate's error is the larger
		{0.002, 0.5, 100_000, 2000}, {0.087, 0.99, 100_000, 100_000}, // the share's is
		{0.087, 0.5, 100_000, 10_000}, // they are alike
	} {
		wantShare(t, fmt.Sprint(c), 4000, 0.935, 0.965, func(rng *rand.Rand) bool {
			draw := func(n int, p float64) Rate {
				return RateOf(int(distuv.Binomial{N: float64(n), P: p, Src: rng}.Rand()), n)
			}
			product := draw(c.shuffles, c.share).Times(draw(c.games, c.rate))
			return product.Low <= c.share*c.rate && c.share*c.rate <= product.High
		})
	}
}

func TestProductWithNoWins(t *testing.T) {
	if got := RateOf(87, 1000).Times(RateOf(0, 100)); got.Value != 0 || got.Low != 0 || got.High < 0.003 {
		t.Errorf("%+v", got)
	}
}
