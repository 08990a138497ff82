package sparsenet

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/patience/patience/internal/nn/kernel"
)

// activations are the outputs of the two hidden layers.
type activations struct {
	first  [wide]float32
	second [narrow]float32
}

// everyRow is one bag of all the second layer's rows. With its inputs as gains, their sum is the
// layer's product, which for a single position is quicker than a product of matrices.
var everyRow = func() (b kernel.Bags) {
	for row := range int32(wide) {
		b.Rows = append(b.Rows, row)
	}
	b.Close()
	return b
}()

// Forward returns the output for features.
func (n *Net) Forward(features []uint16) Output {
	var a activations
	var sum [wide]int16
	const usual = 512 // features, for which the list stays on the stack
	list := append(append(make([]uint16, 0, usual), uint16(len(features))), features...)
	kernel.AddRowSums(sum[:], n.coarse, list, 1, math.MinInt16)
	for i, bias := range (*[wide]float32)(n.b1) {
		a.first[i] = bias + float32(sum[i])/(1<<coarseBits)
	}
	return n.finish(&a)
}

// finish completes a forward pass from the first layer's sums.
func (n *Net) finish(a *activations) Output {
	kernel.ReLU(a.first[:], Slope)
	copy(a.second[:], n.b2)
	kernel.SumRows(kernel.Of(1, narrow, a.second[:]), &everyRow, n.w2, a.first[:])
	kernel.ReLU(a.second[:], Slope)
	var win, share float32
	weights := (*[heads * narrow]float32)(n.w3.Data)
	for j, x := range &a.second {
		win, share = win+x*weights[Win*narrow+j], share+x*weights[Share*narrow+j]
	}
	return Output{Win: sigmoid(n.b3[Win] + win), Share: sigmoid(n.b3[Share] + share)}
}

func sigmoid(x float32) float32 { return float32(1 / (1 + math.Exp(-float64(x)))) }

// Learn takes one step of gradient descent on the cross-entropy between the output
// for features and target, summed over the heads. Gains scale the rate of each
// feature's weights. It returns the output before the step.
func (n *Net) Learn(features []uint16, target Output, rate float32, gains []float32) Output {
	var a activations
	n.features.Reset()
	n.features.Add(features)
	n.features.Close()
	copy(a.first[:], n.b1)
	kernel.SumRows(kernel.Of(1, wide, a.first[:]), &n.features, n.w1, nil)
	out := n.finish(&a)

	n.steps = activations{}
	first, second := n.steps.first[:], n.steps.second[:]
	for h := range heads {
		step := rate * (target[h] - out[h])
		weights := (*[narrow]float32)(n.w3.Row(h))
		for j, x := range &a.second {
			second[j] += step * weights[j]
			weights[j] += step * x
		}
		n.b3[h] += step
	}
	rectifyBack(second, a.second[:], n.b2)
	gonum.Implementation{}.Sgemv(blas.NoTrans, wide, narrow, 1, n.w2.Data, narrow, second, 1, 0, first, 1)
	kernel.AddToRows(kernel.Of(1, narrow, second), &everyRow, n.w2, a.first[:])
	rectifyBack(first, a.first[:], n.b1)
	kernel.AddToRows(kernel.Of(1, wide, first), &n.features, n.w1, gains)
	return out
}

// rectifyBack carries a step back through a layer's rectifier, and takes it in the
// layer's bias.
func rectifyBack(step, output, bias []float32) {
	bySign := [2]float32{1, Slope} // a branch on the sign would be mispredicted
	for i, x := range output {
		step[i] *= bySign[math.Float32bits(x)>>31]
		bias[i] += step[i]
	}
}
