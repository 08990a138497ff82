package stats

import (
	"fmt"
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// rates are the true rates at which every interval is tried.
var rates = []float64{0.001, 0.003, 0.01, 0.03, 0.1, 0.5, 0.9, 0.97, 0.99, 0.997, 0.999}

func covers(r Rate, truth float64) bool { return r.Low <= truth && truth <= r.High }

// A survey holds, by kind of interval and then by case, how often the interval covers the truth.
type survey map[string][]finding

type finding struct {
	coverage, rate float64
	setting        []any
}

func (s survey) add(kind string, coverage, rate float64, setting ...any) {
	s[kind] = append(s[kind], finding{coverage, rate, setting})
}

// check fails where an interval covers too little, or at rates of 10% to 90% so much that it must
// be needlessly wide. It logs the figures that results/checks.md gives.
func (s survey) check(t *testing.T) {
	t.Helper()
	for _, kind := range slices.Sorted(maps.Keys(s)) {
		var all, middle, inMiddle float64
		least := s[kind][0]
		for _, f := range s[kind] {
			all += f.coverage
			if f.rate >= 0.1 && f.rate <= 0.9 {
				middle, inMiddle = middle+f.coverage, inMiddle+1
			}
			if f.coverage < least.coverage {
				least = f
			}
		}
		t.Logf("%s, %d cases: least %.1f%% (at %.4g, %v), mean %.1f%%, at 10%% to 90%% %.1f%%",
			kind, len(s[kind]), 100*least.coverage, least.rate, least.setting, 100*all/float64(len(s[kind])), 100*middle/inMiddle)
		if least.coverage < 0.92 || middle/inMiddle > 0.98 {
			t.Errorf("%s covers too little or too much", kind)
		}
	}
}

// simulate adds a case for each kind of interval that the experiment tries. It runs 300 rounds, and
// up to 4,000 while any coverage is low, so that chance does not decide the least.
func (s survey) simulate(experiment func(rng *rand.Rand, try func(kind string, r Rate, truth float64)), rate float64, setting ...any) {
	rng, misses := rand.New(rand.NewPCG(uint64(1000*rate), uint64(s.cases()))), map[string]float64{}
	rounds, most := 0.0, 0.0
	for ; rounds < 300 || rounds < 4000 && most > 0.065*rounds; rounds++ {
		experiment(rng, func(kind string, r Rate, truth float64) {
			missed := misses[kind]
			if !covers(r, truth) {
				missed++
			}
			misses[kind], most = missed, max(most, missed)
		})
	}
	for kind, missed := range misses {
		s.add(kind, 1-missed/rounds, rate, setting...)
	}
}

func (s survey) cases() (n int) {
	for _, findings := range s {
		n += len(findings)
	}
	return n
}

// binomial yields the counts of n trials that are not out of the question, with their chances.
func binomial(n int, rate float64) iter.Seq2[int, float64] {
	counts, chances := []int{int(rate) * n}, []float64{1}
	if n > 0 && rate > 0 && rate < 1 {
		counts, chances = nil, nil
		for k := range n + 1 {
			if chance := (distuv.Binomial{N: float64(n), P: rate}).Prob(float64(k)); chance > 1e-6 {
				counts, chances = append(counts, k), append(chances, chance)
			}
		}
	}
	return func(yield func(int, float64) bool) {
		for i := 0; i < len(counts) && yield(counts[i], chances[i]); i++ {
		}
	}
}

// coverage returns the exact chance that the interval made from one of the counts covers the truth.
func coverage(counts iter.Seq2[int, float64], truth float64, interval func(k int) Rate) (sum float64) {
	for k, chance := range counts {
		if covers(interval(k), truth) {
			sum += chance
		}
	}
	return sum
}

func difference(p Paired) Rate {
	low, high := p.Interval()
	return Rate{p.Difference(), low, high}
}

// weaker returns the rate of a rival that wins half as often, or above 50% loses half as often again.
func weaker(rate float64) float64 { return rate - min(rate, 1-rate)/2 }

// The solver's bounds are the outer ends of two such intervals, and so cover at least as often.
func TestRateCoverage(t *testing.T) {
	s := survey{}
	for _, n := range []int{200, 500, 1000, 2000} {
		// Coverage dips in narrow ranges, which steps of 2% in the odds do not pass over.
		for odds := 0.001; odds < 1000; odds *= 1.02 {
			rate := odds / (1 + odds)
			wins := binomial(n, rate)
			s.add("a rate", coverage(wins, rate, func(k int) Rate { return RateOf(k, n) }), rate, n)
			s.add("a paired difference from no wins", coverage(wins, rate, func(k int) Rate { return difference(Paired{n, k, 0}) }), rate, n)
		}
	}
	s.check(t)
}

func TestPolicyCoverage(t *testing.T) { surveyPolicies(200, 500).check(t) }

// surveyPolicies tries the intervals of fixed policies on each number of deals.
func surveyPolicies(sizes ...int) survey {
	s := survey{}
	for _, n := range sizes {
		for _, rate := range rates {
			for _, rival := range []float64{0, weaker(rate), rate} {
				s.addPair(n, rate, rate-rival, 0)                  // the first wins all that its rival does
				s.addPair(n, rate, rate*(1-rival), rival*(1-rate)) // their wins are independent
				s.addGap(n, rate, rival)
			}
			s.addScreened(n, rate)
			s.addRepeats(n, rate)
			s.addCards(n, rate)
		}
	}
	return s
}

func (s survey) addPair(n int, rate, onlyA, onlyB float64) {
	sum := 0.0
	for a, chance := range binomial(n, onlyA) {
		sum += chance * coverage(binomial(n-a, onlyB/(1-onlyA)), onlyA-onlyB, func(b int) Rate { return difference(Paired{n, a, b}) })
	}
	s.add("a paired difference", sum, rate, n, onlyA, onlyB)
}

func (s survey) addGap(n int, rate, rival float64) {
	sum, heldOut := 0.0, binomial(2000, rival)
	for a, chance := range binomial(n, rate) {
		onPool := RateOf(a, n)
		sum += chance * coverage(heldOut, rate-rival, func(b int) Rate { return onPool.Minus(RateOf(b, 2000)) })
	}
	s.add("the gap to 2,000 other deals", sum, rate, n, rival)
}

func (s survey) addScreened(n int, rate float64) {
	const shuffles = 100_000
	for _, share := range []float64{0.002, 0.087} {
		s.simulate(func(rng *rand.Rand, try func(string, Rate, float64)) {
			passed := RateOf(int(distuv.Binomial{N: shuffles, P: share, Src: rng}.Rand()), shuffles)
			try("a game's rate from screened deals", passed.Times(RateOf(drawPaired(rng, n, rate, 0).OnlyA, n)), share*rate)
			rival := weaker(rate)
			pair := drawPaired(rng, n, rate*(1-rival), rival*(1-rate))
			try("a difference in that", passed.Times(difference(pair)), share*(rate-rival))
		}, rate, n, share)
	}
}

// addRepeats plays a tenth of the deals five times each, with Kish's effective sample size.
func (s survey) addRepeats(n int, rate float64) {
	once, repeated := n-n/10, n/10
	games := float64(once + 5*repeated)
	sum, others := 0.0, binomial(once, rate)
	for r, chance := range binomial(repeated, rate) {
		sum += chance * coverage(others, rate, func(k int) Rate {
			return RateOfSample(float64(k+5*r)/games, games*games/float64(once+25*repeated))
		})
	}
	s.add("a rate with repeated deals", sum, rate, n)
}

// addCards gives a win 104 cards, and a loss 24 or up to so many more.
func (s survey) addCards(n int, rate float64) {
	for _, more := range []int{0, 4, 40} {
		for _, rival := range []float64{0, weaker(rate)} {
			s.simulate(func(rng *rand.Rand, try func(string, Rate, float64)) {
				cards := func(rate float64) float64 {
					if rng.Float64() < rate {
						return 104
					}
					return float64(24 + rng.IntN(more+1))
				}
				sample := Sample{Least: -104, Most: 104}
				for range n {
					sample.Add(cards(rate)-cards(rival), 1)
				}
				try("a difference in cards", sample.Mean(), (rate-rival)*(80-float64(more)/2))
			}, rate, n, more, rival)
		}
	}
}

// addMethods tries a method against one that wins nothing, an equal one, and a weaker fixed policy.
// Its seeds' rates lie symmetrically about its own, so that is also their IQM.
func (s survey) addMethods(w world, rate float64, tasks, deals, seeds int) {
	methods := []method{{rate, seeds}, {0, seeds}, {rate, seeds}, {weaker(rate), 1}}
	s.simulate(func(rng *rand.Rand, try func(string, Rate, float64)) {
		all := make([]Task, tasks)
		for i := range all {
			all[i] = w.draw(rng, deals, methods...)
		}
		_, scores := Methods(all)
		try("a method's mean", scores[0].Mean.Rate(), rate)
		try("a method's IQM", scores[0].IQM.Rate(), rate)
		for i, rival := range []string{"no wins", "an equal", "a fixed policy"} {
			mean, _ := scores[0].Mean.Minus(scores[i+1].Mean)
			iqm, _ := scores[0].IQM.Minus(scores[i+1].IQM)
			try("means, against "+rival, mean, rate-methods[i+1].rate)
			try("IQMs, against "+rival, iqm, rate-methods[i+1].rate)
		}
	}, rate, w.name, tasks, deals, seeds)
}

// Each rate and each world meets every number of seeds. The soak has all their combinations.
func TestMethodsCoverage(t *testing.T) {
	s, seeds := survey{}, []int{1, 2, 3, 5, 10}
	for i, w := range worlds {
		for j, rate := range rates {
			s.addMethods(w, rate, 1, 200, seeds[(i+j)%len(seeds)])
		}
		s.addMethods(w, rates[i], 3, 200, 3)
	}
	s.addMethods(worlds[1], 0.997, 1, 200, 2) // the seeds often tie
	s.check(t)
}

// The coverage is exact: the methods differ by one binomial count.
func TestSeedsThatWinTheSameFewDealsAgainstNoWins(t *testing.T) {
	for _, rate := range []float64{0.003, 0.01, 0.03} {
		got := coverage(binomial(500, rate), rate, func(k int) Rate {
			won, lost := make([]bool, 500), make([]bool, 500)
			for deal := range k {
				won[deal] = true
			}
			_, s := Methods([]Task{{slices.Repeat([][]bool{won}, 5), slices.Repeat([][]bool{lost}, 5)}})
			d, _ := s[0].Mean.Minus(s[1].Mean)
			return d
		})
		if got < 0.95 {
			t.Errorf("at %v the interval covers %.1f%%", rate, 100*got)
		}
	}
}

// These are the cases in which results/checks.md says that an interval covers too little.
func TestKnownLimits(t *testing.T) {
	wantShare(t, "two seeds that vary against ten that vary less", 1000, 0.87, 0.93, func(rng *rand.Rand) bool {
		task := append(world{skill: 0.3}.draw(rng, 1000, method{0.5, 2}), world{skill: 0.1}.draw(rng, 1000, method{0.5, 10})...)
		_, s := Methods([]Task{task})
		d, _ := s[0].Mean.Minus(s[1].Mean)
		return covers(d, 0)
	})
	wantShare(t, "five seeds, each with a chance of one in five to learn nothing", 1000, 0.6, 0.75, func(rng *rand.Rand) bool {
		seeds := world{}.draw(rng, 1000, method{0.5, 5})[0]
		for _, won := range seeds {
			if rng.IntN(5) == 0 {
				clear(won)
			}
		}
		_, s := Methods([]Task{{seeds}})
		return covers(s[0].Mean.Rate(), 0.4)
	})
	for _, seeds := range []int{2, 5} {
		wantShare(t, fmt.Sprint("the IQM of ", seeds, " seeds on two tasks far apart"), 1000, 0.75, 0.93, func(rng *rand.Rand) bool {
			_, s := Methods([]Task{world{}.draw(rng, 200, method{0.01, seeds}), world{}.draw(rng, 200, method{0.5, seeds})})
			return covers(s[0].IQM.Rate(), 0.255)
		})
	}
}
