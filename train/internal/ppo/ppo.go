package ppo

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/patience/patience/internal/nn/policynet"
)

// A network is what PPO asks of a back end; see [policynet.Backend].
type network interface {
	Forward(inputs []policynet.Input, visit func(i int, out policynet.Output)) error
	Gradient(grad []float32, inputs []policynet.Input, loss policynet.Loss) error
}

// A decision is a choice of action, with the forced moves that followed it.
type decision struct {
	policynet.Input
	choice  int     // an index into Actions
	logProb float64 // of the choice, when it was made
	value   float64 // of the position, at that time

	reward   float64 // the discounted sum over the moves
	discount float64 // γ to the number of moves; 0 if the episode terminated
	next     float64 // the value of the position that the moves led to
	last     bool    // the episode ended, either way

	advantage, target float64
}

// gae, generalized advantage estimation, sets the advantages and value targets of one
// environment's decisions, by equations 11 and 12. The step limit cuts the sum but keeps the
// last value.
func gae(trajectory []decision, lambda float64) {
	advantage := 0.0
	for t := len(trajectory) - 1; t >= 0; t-- {
		d := &trajectory[t]
		if d.last {
			advantage = 0
		}
		delta := d.reward + d.discount*d.next - d.value
		advantage = delta + d.discount*lambda*advantage
		d.advantage, d.target = advantage, d.value+advantage
	}
}

// normalize gives the advantages a mean of 0 and a standard deviation of 1.
func normalize(batch []decision) {
	advantages := make([]float64, len(batch))
	for i := range batch {
		advantages[i] = batch[i].advantage
	}
	mean, deviation := stat.PopMeanStdDev(advantages, nil)
	for i := range batch {
		batch[i].advantage = (advantages[i] - mean) / (deviation + 1e-8)
	}
}

// terms are the parts of one decision's loss, and how far the policy has moved.
type terms struct{ policy, value, entropy, kl, clipped float64 }

// An objective gives the policy's term of the loss, and its derivative by the
// logarithm of the chosen action's probability.
type objective func(d *decision, logProb float64, t *terms) (dLogProb float64)

// clipped is the negative of equation 7.
func (c *Config) clipped(d *decision, logProb float64, t *terms) float64 {
	ratio := math.Exp(logProb - d.logProb)
	t.kl = ratio - 1 - (logProb - d.logProb)
	plain, bounded := ratio*d.advantage, min(max(ratio, 1-c.Clip), 1+c.Clip)*d.advantage
	t.policy = -min(plain, bounded)
	if bounded < plain {
		t.clipped = 1
		return 0
	}
	return -plain
}

// loss is the negative of equation 9 for one decision. It returns the terms and,
// as a [policynet.Loss] does, the derivatives.
func (l *learner) loss(policy objective, d *decision, out policynet.Output, dLogits []float32) (t terms, dValue float32) {
	logProbs := out.Logits
	policynet.LogSoftmax(logProbs)
	probs := dLogits // until each is replaced by its derivative
	for a, logProb := range logProbs {
		probs[a] = float32(math.Exp(float64(logProb)))
		t.entropy -= float64(probs[a] * logProb)
	}
	dLogProb := policy(d, float64(logProbs[d.choice]), &t)
	for a, logProb := range logProbs {
		dLogits[a] = probs[a] * float32(l.entropy*(float64(logProb)+t.entropy)-dLogProb)
	}
	dLogits[d.choice] += float32(dLogProb)

	miss := float64(out.Value) - d.target
	t.value = miss * miss / 2
	return t, float32(l.ValueWeight * miss)
}

// update is the inner loop of Algorithm 1: some epochs of steps on minibatches.
// It returns the mean of the terms.
func (l *learner) update(batch []decision, policy objective, rate float64) (mean terms, err error) {
	inputs, parts := make([]policynet.Input, l.Minibatch), make([]terms, l.Minibatch)
	minibatches := (len(batch) + l.Minibatch - 1) / l.Minibatch
	for range l.Epochs {
		order := l.rng.Perm(len(batch))
		for m := range minibatches {
			chosen := order[m*len(batch)/minibatches : (m+1)*len(batch)/minibatches]
			for i, at := range chosen {
				inputs[i] = batch[at].Input
			}
			err = l.network.Gradient(l.grad, inputs[:len(chosen)], func(i int, out policynet.Output, dLogits []float32) (dValue float32) {
				parts[i], dValue = l.loss(policy, &batch[chosen[i]], out, dLogits)
				return dValue
			})
			if err != nil {
				return mean, err
			}
			if err = l.descend(len(chosen), rate); err != nil {
				return mean, err
			}
			mean.add(parts[:len(chosen)], 1/float64(l.Epochs*len(batch)))
		}
	}
	return mean, nil
}

func (t *terms) add(parts []terms, weight float64) {
	for _, p := range parts {
		t.policy += weight * p.policy
		t.value += weight * p.value
		t.entropy += weight * p.entropy
		t.kl += weight * p.kl
		t.clipped += weight * p.clipped
	}
}
