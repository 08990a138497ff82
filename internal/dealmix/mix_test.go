package dealmix

import (
	"math"
	"strings"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var game = must(engine.Load("thirty-nine-steps"))

func open(text string) (*Mix, error) {
	spec, err := Parse(text)
	if err != nil {
		return nil, err
	}
	return Open(spec, opener)
}

func opener(name string) (deals.Source, error) { return deals.Open(game, name, deals.Train, 5) }

func TestEachMembersDealsComeInOrderAndInProportion(t *testing.T) {
	m := must(open("pysol:1,001-1,007 = 0.1, Winnable=0.3, shuffled=0.6,"))
	if want := "shuffled=0.6,winnable:easy=0.3,pysol:1001-1007=0.1"; m.Name() != want {
		t.Errorf("named %s, want %s", m.Name(), want)
	}
	members := map[string]deals.Source{}
	for _, name := range []string{"shuffled", "winnable", "pysol:1001-1007"} {
		members[name[:5]] = must(deals.Open(game, name, deals.Train, 5))
	}
	count := map[string]int{}
	for index := range 2 * blockLen {
		kind := m.ID(index)[:5]
		member, at := members[kind], count[kind]
		if member.Len() > 0 {
			at %= member.Len()
		}
		if m.ID(index) != member.ID(at) || index%50 == 0 && must(m.Deal(index)) != must(member.Deal(at)) {
			t.Fatalf("deal %d is %s, want %s", index, m.ID(index), member.ID(at))
		}
		count[kind]++
	}
	if count["shuff"] != 1200 || count["winna"] != 600 || count["pysol"] != 200 {
		t.Errorf("the members gave %v", count)
	}
}

func TestEveryWorkerSeesTheSameMixture(t *testing.T) {
	const n = 1000
	m := must(open("shuffled=3,winnable=1"))
	for _, workers := range []int{2, 3, 4, 64, blockLen} {
		for worker := range min(workers, 4) {
			built := 0.0
			for i := range n {
				if strings.HasPrefix(m.ID(worker+i*workers), "winnable") {
					built++
				}
			}
			if math.Abs(built-n/4) > 4*math.Sqrt(n*0.25*0.75) {
				t.Errorf("worker %d of %d has %v built deals in %d", worker, workers, built, n)
			}
		}
	}
}

func TestAMixIsALawfulSource(t *testing.T) {
	m := must(open("shuffled=1,winnable=1"))
	if other := m.WithSeed(6); !strings.Contains(other.ID(3), "/train/6/") || !strings.Contains(m.ID(3), "/train/5/") {
		t.Errorf("after WithSeed the ids are %s and %s", other.ID(3), m.ID(3))
	}
	if n := testing.AllocsPerRun(5, func() { must(m.Deal(math.MaxInt)) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
	if _, err := m.Deal(-1); err == nil {
		t.Error("dealt index -1")
	}
}

func TestFaultsNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"shuffled=3,winnable":        `"winnable" has no weight`,
		"shuffled=lots":              `must be a number, not "lots"`,
		"shuffled=1,winnable=0":      `"winnable" must be above 0`,
		"shuffled=1,winnable=-2":     "not -2",
		"shuffled=NaN":               "not NaN",
		"shuffled=Inf":               "not +Inf",
		"=1":                         "has no source",
		"shuffled=1000,winnable=1":   "less than 1 deal in 1000",
		"winnable=1,winnable:easy=2": "winnable:easy is in the mix twice",
		"shufled=1,winnable=1":       `did you mean "shuffled"?`,
		strings.Repeat("a=1,", 65):   "from 1 to 64 sources",
	} {
		if _, err := open(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestCountsAreThoseOfTheDeals(t *testing.T) {
	m, err := Open(Spec{{"shuffled", 3}, {"winnable", 1}}, opener)
	if err != nil {
		t.Fatal(err)
	}
	shuffles := 0
	for n := range 2100 {
		if got := m.Counts(n); got[0] != shuffles || got[1] != n-shuffles {
			t.Fatalf("the first %d deals have %d shuffles, but are counted as %v", n, shuffles, got)
		}
		if strings.HasPrefix(m.ID(n), "shuffled") {
			shuffles++
		}
	}
}
