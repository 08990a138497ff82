package value

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/nn/poolnet"
	"github.com/patience/patience/model"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestSigmoidIsTheLibrarys(t *testing.T) {
	for logit := int32(-maxLogit * poolnet.Unit); logit <= maxLogit*poolnet.Unit; logit++ {
		want := 1 / (1 + math.Exp(-float64(logit)/poolnet.Unit))
		if got := float64(sigmoid(logit)); math.Abs(got-want) > 2e-7*want {
			t.Fatalf("sigmoid(%d) = %v, want %v", logit, got, want)
		}
	}
	if low, high := sigmoid(-1<<30), sigmoid(1<<30); low != sigmoid(-maxLogit*poolnet.Unit) || high != sigmoid(maxLogit*poolnet.Unit) {
		t.Errorf("the ends are %v and %v", low, high)
	}
}

func TestOutputsAreWhatIsGainedOfWhatIsLeft(t *testing.T) {
	final, v := Value{Cards: 0.5, Freed: 0.75}, Value{Win: 0.25, Cards: 0.625, Freed: 0.875}
	out := v.Outputs(final)
	if back := final.gain(out[0], out[1], out[2]); out != [...]float32{0.25, 0.25, 0.5} || back != v {
		t.Errorf("the outputs are %v, which stand for %v", out, back)
	}
}

func randomModel(g *engine.Game) (poolnet.Weights, *model.Model) {
	w := poolnet.NewWeights(NumFeatures(), poolnet.MinWidth)
	w.Randomize(rand.New(rand.NewPCG(1, 2)))
	m := w.Model(FeatureVersion)
	m.Game, m.RulesHash = g.Name(), g.Hash()
	return w, m
}

func TestASavedNetworkGivesTheSameValues(t *testing.T) {
	g := must(engine.Load("thieves-of-egypt"))
	w, m := randomModel(g)
	before := Judge{Net: &Net{pooled: poolnet.NewNet(w)}}
	after := Judge{Net: must(FromModel(must(model.Decode(must(m.Encode())))))}
	seen := map[Value]bool{}
	for i := range 10 {
		s := must(must(deals.Open(g, "shuffled", deals.Validation, 0)).Deal(i))
		want, got := before.Value(new(before.Reset(&s.View))), after.Value(new(after.Reset(&s.View)))
		if got != want || seen[got] {
			t.Errorf("deal %d is worth %v, and was worth %v; an earlier one had that value: %t", i, got, want, seen[got])
		}
		seen[got] = true
	}
}

func TestFromModelSaysWhatIsWrong(t *testing.T) {
	g := must(engine.Load("thieves-of-egypt"))
	for want, spoil := range map[string]func(*model.Model){
		`"transformer"`: func(m *model.Model) { m.Arch = "transformer" },
		"version 99":    func(m *model.Model) { m.Features = 99 },
		"heads.bias":    func(m *model.Model) { m.Tensors = m.Tensors[:len(m.Tensors)-1] },
	} {
		_, m := randomModel(g)
		spoil(m)
		if _, err := FromModel(m); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s in it", err, want)
		}
	}
}

func TestEachBuiltInGameIsNearestToItself(t *testing.T) {
	for _, name := range engine.Games() {
		g := must(engine.Load(name))
		if s := must(g.Deal(g.Pack(nil))); Nearest(&s.View) != must(Shipped(g)) {
			t.Errorf("%s is guided by another game's network", name)
		}
	}
	if _, err := Shipped(must(engine.Load("../../engine/testdata/forty-thieves.toml"))); err == nil {
		t.Error("a network is shipped for other rules")
	}
}
