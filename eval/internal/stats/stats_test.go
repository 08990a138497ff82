package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The reference values are from SciPy 1.18.1 and statsmodels 0.14.6, by the calls
// that each test names.

func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance }

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// scipy.stats.binomtest(k, n).proportion_ci(method="wilson"), and for the end beyond a count of 1 to 3,
// method="exact" with confidence_level=0.9.
func TestWilson(t *testing.T) {
	for _, c := range []struct {
		k, n      int
		low, high float64
	}{
		{0, 1, 0, 0.95},
		{1, 1, 0.05, 1},
		{0, 2000, 0, 0.00191704728125293},
		{2000, 2000, 0.998082952718747, 1},
		{1, 10, 0.00511619689182, 0.404150026795},
		{81, 263, 0.255288519878274, 0.3662095769828},
		{1567, 2000, 0.76491545862821, 0.80099757556332},
		{3, 1000000, 8.17691930546e-07, 8.82114977431e-06},
		{4, 2000, 0.000778027307051, 0.00513135178508},
		{1998, 2000, 0.996361065731, 0.999822290599},
	} {
		r := RateOf(c.k, c.n)
		low, high := r.Low, r.High
		if !near(low, c.low, 1e-11) || !near(high, c.high, 1e-11) || (low == 0) != (c.k == 0) || (high == 1) != (c.k == c.n) {
			t.Errorf("RateOf(%d, %d) = %v, %v; want %v, %v", c.k, c.n, low, high, c.low, c.high)
		}
	}
}

// The p-value is scipy.stats.binomtest(onlyA, onlyA+onlyB).pvalue. SciPy has no
// Tango interval, so those limits are scipy.optimize.brentq's roots of the score
// statistic, with the constrained likelihood maximised by minimize_scalar and not
// by the closed form that is under test.
func TestPaired(t *testing.T) {
	for _, c := range []struct {
		Paired
		low, high, p float64
	}{
		{Paired{1, 0, 0}, -0.79345073, 0.79345069, 1},
		{Paired{1, 1, 0}, -0.58690136, 1, 1},
		{Paired{21, 1, 7}, -0.51723228, -0.026003034, 0.0703125},
		{Paired{50, 0, 0}, -0.071347603, 0.071347599, 1},
		{Paired{50, 50, 0}, 0.8573048, 1, 1.7763568394e-15},
		{Paired{50, 0, 50}, -1, -0.85730483, 1.7763568394e-15},
		{Paired{100, 12, 12}, -0.099591737, 0.099591737, 1},
		{Paired{1000, 227, 123}, 0.067823679, 0.14013482, 2.93514070416e-08},
		{Paired{2000, 40, 25}, -0.00041261564, 0.015789672, 0.0816815339415},
		{Paired{2000, 900, 3}, 0.4266724, 0.47049128, 3.62959842851e-264},
		{Paired{2000000, 251000, 250000}, -0.00019364502, 0.001193646, 0.158129974692},
	} {
		if low, high := c.Interval(); !near(low, c.low, 1e-7) || !near(high, c.high, 1e-7) {
			t.Errorf("%v: interval %v, %v; want %v, %v", c.Paired, low, high, c.low, c.high)
		}
		if p := c.McNemar(); !near(p/c.p, 1, 1e-8) {
			t.Errorf("%v: p = %v, want %v", c.Paired, p, c.p)
		}
	}
}

func TestADifferenceFromNoWinsIsNoSurerThanTheRate(t *testing.T) {
	for k := range 201 {
		rate := RateOf(k, 200)
		if low, high := (Paired{200, k, 0}).Interval(); low > rate.Low+1e-12 || !near(high, rate.High, 1e-12) {
			t.Errorf("%d wins: %v to %v, beside %+v", k, low, high, rate)
		}
	}
}

// statsmodels.stats.multitest.multipletests(p, method="holm")
func TestHolm(t *testing.T) {
	got := Holm([]float64{0.01, 0.04, 0.03, 0.005, 0.04, 0.6, 0.9})
	for i, want := range []float64{0.06, 0.16, 0.15, 0.035, 0.16, 1, 1} {
		if !near(got[i], want, 1e-12) {
			t.Errorf("adjusted p %d = %v, want %v", i, got[i], want)
		}
	}
}

// scipy.stats.trim_mean(x, 0.25), which is rliable's aggregate_iqm.
func TestIQM(t *testing.T) {
	for want, wins := range map[float64][]int{
		0.4: {10, 90, 20}, 0.5: {70, 10, 90, 30}, 0.81: {81, 20, 79, 85, 83}, 0.05: {5, 1, 9, 3, 7, 2, 8, 100, 4, 6, 0},
	} {
		if _, scores := Methods([]Task{taskOf(1, wins)}); !near(scores[0].IQM.Value, want, 1e-12) {
			t.Errorf("the IQM of %v is %v, want %v", wins, scores[0].IQM.Value, want)
		}
	}
}

// The limits are found as those of TestPaired are, with the likelihood maximised over the chances
// of every value and both bounds by scipy.optimize.minimize.
func TestSampleMean(t *testing.T) {
	for _, c := range []struct {
		counts map[float64]int
		want   Rate
	}{
		{map[float64]int{-60: 6, -3: 9, 0: 50, 2: 20, 70: 15}, Rate{7.03, 1.2526, 13.4690}},
		{map[float64]int{-2: 40, 0: 150, 1: 9, 90: 1}, Rate{0.095, -1.8667, 2.1537}},
		{map[float64]int{1: 9}, Rate{1, -30.4102, 31.8119}},
	} {
		s := Sample{Least: -104, Most: 104}
		for value, n := range c.counts {
			s.Add(value, n)
		}
		if got := s.Mean(); !near(got.Value, c.want.Value, 1e-12) || !near(got.Low, c.want.Low, 1e-3) || !near(got.High, c.want.High, 1e-3) {
			t.Errorf("%v: got %+v, want %+v", c.counts, got, c.want)
		}
	}
}

// passes returns 100 trials of which the first n are passed.
func passes(n int) []bool {
	trials := make([]bool, 100)
	for i := range n {
		trials[i] = true
	}
	return trials
}

func TestMethodsAggregateAsRliableDoes(t *testing.T) {
	byTask, overall := Methods([]Task{
		{{passes(10), passes(20), passes(30), passes(100)}},
		{{passes(0), passes(50), passes(60), passes(70)}},
	})
	for name, c := range map[string][2]float64{
		"first mean":   {byTask[0][0].Mean.Value, 0.40},
		"first IQM":    {byTask[0][0].IQM.Value, 0.25},
		"second IQM":   {byTask[1][0].IQM.Value, 0.55},
		"overall mean": {overall[0].Mean.Value, 0.425},
		"overall IQM":  {overall[0].IQM.Value, (0.2 + 0.3 + 0.5 + 0.6) / 4},
	} {
		if !near(c[0], c[1], 1e-12) {
			t.Errorf("%s = %v, want %v", name, c[0], c[1])
		}
	}
}

// taskOf returns a task of 100 trials, repeated, of which each seed of each method passes the first so many.
func taskOf(repeats int, methods ...[]int) Task {
	task := make(Task, len(methods))
	for m, wins := range methods {
		for _, n := range wins {
			task[m] = append(task[m], slices.Repeat(passes(n), repeats))
		}
	}
	return task
}

func TestSingleSeedsAreComparedOnTheirTrials(t *testing.T) {
	_, s := Methods([]Task{taskOf(1, []int{50}, []int{50}, []int{54}, []int{0})})
	if r, want := s[0].Mean.Rate(), RateOf(50, 100); !near(r.Low, want.Low, 0.003) || !near(r.High, want.High, 0.003) {
		t.Errorf("one seed has %+v, want about %+v", r, want)
	}
	if r := s[3].Mean.Rate(); r.Low != 0 || !near(r.High, RateOf(0, 100).High, 1e-12) {
		t.Errorf("no wins give %+v", r)
	}
	if d, p := s[0].Mean.Minus(s[1].Mean); d.Value != 0 || !near(d.High, RateOf(0, 100).High, 1e-12) || p != 1 {
		t.Errorf("equal methods differ by %+v, p = %v", d, p)
	}
	if _, p := s[2].Mean.Minus(s[0].Mean); !near(p, Paired{100, 4, 0}.McNemar(), 1e-12) {
		t.Errorf("four trials give p = %v", p)
	}
	_, s = Methods([]Task{{{{true}}, {{false}}}})
	if _, p := s[0].Mean.Minus(s[1].Mean); p != 1 {
		t.Errorf("one trial gives p = %v", p)
	}
}

// With so many trials only the seeds matter. The values are those of scipy.stats.ttest_ind with
// equal_var=False, and for the IQM with trim=0.25.
func TestWithManyTrialsTheTestsAreWelchsAndYuens(t *testing.T) {
	_, s := Methods([]Task{taskOf(500, []int{50, 60, 90, 70, 64}, []int{30, 50, 45, 41, 10, 52})})
	if d, p := s[0].Mean.Minus(s[1].Mean); !near(p, 0.012835, 1e-4) || !near(d.Low, 0.07783, 1e-3) {
		t.Errorf("the means differ by %+v, p = %v", d, p)
	}
	if d, p := s[0].IQM.Minus(s[1].IQM); !near(p, 0.024298, 1e-4) || !near(d.Low, 0.04532, 1e-3) {
		t.Errorf("the IQMs differ by %+v, p = %v", d, p)
	}
}

// The values are those that Newcombe's method 10 is known by.
func TestDifferenceOfIndependentRates(t *testing.T) {
	for _, c := range []struct {
		a, m, b, n int
		low, high  float64
	}{{56, 70, 48, 80, 0.0524, 0.3339}, {5, 56, 0, 29, -0.0381, 0.1926}, {0, 10, 0, 20, -0.1611, 0.2775}} {
		if got := RateOf(c.a, c.m).Minus(RateOf(c.b, c.n)); math.Abs(got.Low-c.low) > 1e-4 || math.Abs(got.High-c.high) > 1e-4 {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestNoWinsLeaveAnIntervalOpen(t *testing.T) {
	// No more can be said of deals that nobody won than of one policy's, however many seeds lost them.
	none := RateOf(0, 100)
	for seeds := 1; seeds <= 10; seeds++ {
		_, s := Methods([]Task{taskOf(1, make([]int, seeds), make([]int, seeds))})
		mean, _ := s[0].Mean.Minus(s[1].Mean)
		iqm, _ := s[0].IQM.Minus(s[1].IQM)
		for _, r := range []Rate{s[0].Mean.Rate(), s[0].IQM.Rate(), mean, iqm} {
			if r.Value != 0 || r.Low > 0 || !near(r.High, none.High, 1e-12) {
				t.Errorf("%d seeds: %+v, want up to %v", seeds, r, none.High)
			}
		}
	}
	if got := RateOf(87, 1000).Times(none); got.Value != 0 || got.Low != 0 || got.High < 0.003 {
		t.Errorf("on screened deals: %+v", got)
	}
}

func TestProductKeepsTheSignOfADifference(t *testing.T) {
	share := RateOf(200, 100_000)
	if got := share.Times(Rate{0.1, 0.0001, 0.2}); got.Low <= 0 {
		t.Errorf("a gain became %+v", got)
	}
	if got := share.Times(Rate{-0.1, -0.2, -0.0001}); got.High >= 0 {
		t.Errorf("a loss became %+v", got)
	}
}
