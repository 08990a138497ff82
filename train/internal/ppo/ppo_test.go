package ppo

import (
	"math"
	"slices"
	"testing"

	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/nn/policynet"
	"github.com/patience/patience/train/learn"
)

func near(a, b, tolerance float64) bool { return math.Abs(a-b) <= tolerance }

func TestTruncationBootstrapsAndTerminationDoesNot(t *testing.T) {
	// With γ = λ = ½. The first decision is followed by a forced move, so it earns
	// 1 + ½·2 = 2 and discounts by ¼. The third begins another episode.
	//
	//	third:             δ = 8 + ½·6 − 1 = 10
	//	second, truncated: δ = 3 + ½·10 − 4 = 4
	//	second, stalled:   δ = 3 − 4 = −1
	//	first:             δ = 2 + ¼·4 − 1 = 2, plus ¼·½ of the second's
	for end, want := range map[env.End][]float64{
		env.StepLimit: {2.5, 4, 10},
		env.Stalled:   {1.875, -1, 10},
		env.NoMoves:   {1.875, -1, 10},
		env.Won:       {1.875, -1, 10},
	} {
		trajectory := []decision{{value: 1, next: 4, discount: 1}, {value: 4, next: 10, discount: 1}, {value: 1, next: 6, discount: 1}}
		var stats learn.Stats
		trajectory[0].credit(1, env.Info{}, 0.5, &stats)
		trajectory[0].credit(2, env.Info{}, 0.5, &stats)
		trajectory[1].credit(3, env.Info{End: end}, 0.5, &stats)
		trajectory[2].credit(8, env.Info{}, 0.5, &stats)
		gae(trajectory, 0.5)
		for i, d := range trajectory {
			if d.advantage != want[i] || d.target != want[i]+d.value {
				t.Errorf("%v, decision %d: advantage %v and target %v, want %v and %v", end, i, d.advantage, d.target, want[i], want[i]+d.value)
			}
		}
	}
}

func TestNormalize(t *testing.T) {
	batch := []decision{{advantage: 1}, {advantage: 5}}
	if normalize(batch); !near(batch[0].advantage, -1, 1e-6) || !near(batch[1].advantage, 1, 1e-6) {
		t.Errorf("got %v and %v", batch[0].advantage, batch[1].advantage)
	}
	if normalize(batch[:1]); batch[0].advantage != 0 {
		t.Errorf("a batch of one has the advantage %v", batch[0].advantage)
	}
}

func TestClippingStopsOnlyAMoveThatHasGoneFarEnough(t *testing.T) {
	c := Config{Clip: 0.2}
	for _, test := range []struct{ ratio, advantage, loss, slope float64 }{
		{1.1, 2, -2.2, -2.2}, {1.5, 2, -2.4, 0}, {0.5, 2, -1, -1},
		{0.9, -2, 1.8, 1.8}, {0.5, -2, 1.6, 0}, {1.5, -2, 3, 3},
	} {
		var got terms
		slope := c.clipped(&decision{logProb: -1, advantage: test.advantage}, math.Log(test.ratio)-1, &got)
		if !near(got.policy, test.loss, 1e-9) || !near(slope, test.slope, 1e-9) {
			t.Errorf("%+v: got the loss %v and the slope %v", test, got.policy, slope)
		}
	}
}

func TestLossDerivativesMatchFiniteDifferences(t *testing.T) {
	c := learner{Config: Config{Clip: 0.2, Entropy: 0.3, ValueWeight: 0.7}, entropy: 0.3}
	point := []float32{0.2, -0.5, 1, 0.4} // three logits and a value
	for name, policy := range map[string]objective{"clipped": c.clipped, "imitation": imitation} {
		for _, d := range []decision{
			{choice: 0, logProb: -1.3, advantage: 1.5, target: 1},
			{choice: 1, logProb: -3, advantage: 1, target: -1},
			{choice: 2, logProb: -1.5, advantage: -1},
		} {
			at := func(i int, by float32) (float64, []float32) {
				x, slopes := slices.Clone(point), make([]float32, 3)
				x[i] += by
				parts, dValue := c.loss(policy, &d, policynet.Output{Logits: x[:3], Value: x[3]}, slopes)
				return c.total(parts), append(slopes, dValue)
			}
			_, slopes := at(0, 0)
			for i, got := range slopes {
				const h = 0.01
				above, _ := at(i, h)
				below, _ := at(i, -h)
				if want := (above - below) / (2 * h); !near(float64(got), want, 1e-3) {
					t.Errorf("%s, choice %d: derivative %d is %v, want %v", name, d.choice, i, got, want)
				}
			}
		}
	}
}

func TestLossSurvivesHugeLogitsAndASingleAction(t *testing.T) {
	c := learner{Config: Defaults(), entropy: 0.1}
	for _, logits := range [][]float32{{3e38}, {-3e38}, {1e30, -1e30, 0}, {3e38, -3e38}} {
		slopes := make([]float32, len(logits))
		parts, _ := c.loss(c.clipped, &decision{advantage: 1}, policynet.Output{Logits: slices.Clone(logits)}, slopes)
		if parts.policy != -1 || parts.entropy != 0 || slices.ContainsFunc(slopes, func(x float32) bool { return x != 0 }) {
			t.Errorf("%v: a sure choice gives %+v and the derivatives %v", logits, parts, slopes)
		}
	}
}

func TestSampleFollowsTheProbabilities(t *testing.T) {
	logProbs := []float32{float32(math.Log(0.25)), -1e30, float32(math.Log(0.7499)), -1e30}
	for chance, want := range map[float64]int{0: 0, 0.24: 0, 0.26: 2, 0.99999: 2} {
		if got := policynet.Sample(logProbs, chance); got != want {
			t.Errorf("the chance %v gives %d, want %d", chance, got, want)
		}
	}
}
