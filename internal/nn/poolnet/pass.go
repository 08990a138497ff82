package poolnet

import (
	"slices"

	"github.com/patience/patience/internal/nn/kernel"
)

// A Pass works out outputs and gradients in floats, for one goroutine.
type Pass struct {
	weights [numParts]kernel.Matrix
	grad    Weights // summed over the calls of Backward since the last step
	grads   [numParts]kernel.Matrix
	touched []bool // by feature, whether its gradient may be other than zero

	// biases is the trainer's. Sums adds up the layers' inputs since the last step.
	biases *biases
	sums   [len(denseParts)][Kinds * MaxWidth]float32
	count  int

	// Each group is a bag of features, and each kind of each input a bag of groups.
	features, members  kernel.Bags
	groups, groupDelta kernel.Matrix
	// The pooled sums and each layer's output, and the gradients there.
	values, deltas [4]kernel.Matrix
}

// denseParts are the weights of the layers, each followed by its bias.
var denseParts = [...]int{firstPart, secondPart, headsPart}

// byKind returns the pooled sums, or their gradient, with a row for each kind of each input.
func byKind(m kernel.Matrix) kernel.Matrix { return kernel.Of(m.Rows*Kinds, m.Cols/Kinds, m.Data) }

// list fills the bags.
func (p *Pass) list(inputs []Input) {
	p.features.Reset()
	p.members.Reset()
	for i, in := range inputs {
		for kind, rows := range in.groups() {
			for len(p.members.Ends) < i*Kinds+kind {
				p.members.Close()
			}
			p.members.Rows = append(p.members.Rows, int32(len(p.features.Ends)))
			p.features.Add(rows)
			p.features.Close()
		}
	}
	for len(p.members.Ends) < len(inputs)*Kinds {
		p.members.Close()
	}
}

// Forward returns a row of logits for each input, and a matrix of zeros in which to put
// the gradient of the loss at them. Both are valid until the next call.
func (p *Pass) Forward(inputs []Input) (logits, grad kernel.Matrix) {
	p.list(inputs)
	p.groups.Zero(len(p.features.Ends), p.grad.Width)
	kernel.SumRows(p.groups, &p.features, p.weights[tablePart], nil)
	kernel.ReLU(p.groups.Data, 0)
	p.values[0].Zero(len(inputs), Kinds*p.grad.Width)
	kernel.SumRows(byKind(p.values[0]), &p.members, p.groups, nil)

	for l, part := range denseParts {
		kernel.AddEachRow(p.sums[l][:], p.values[l])
		out := &p.values[l+1]
		out.Resize(len(inputs), p.weights[part].Cols)
		for i := range inputs {
			copy(out.Row(i), p.biases[l][:])
		}
		kernel.AddMul(*out, p.values[l], p.weights[part])
		if part != headsPart {
			kernel.ReLU(out.Data, 0)
		}
	}
	p.count += len(inputs)
	for l, v := range p.values {
		p.deltas[l].Zero(v.Rows, v.Cols)
	}
	return p.values[len(denseParts)], p.deltas[len(denseParts)]
}

// Backward carries back the gradient that was put in the last Forward's matrix. What all
// of the inputs have in common goes to the biases alone, so it needs several inputs. What is left
// sums to zero over them, so the weights' gradient is the same whether or not the inputs are centred.
func (p *Pass) Backward() {
	for l, part := range slices.Backward(denseParts[:]) {
		delta := p.deltas[l+1]
		if part != headsPart {
			kernel.ReLUGrad(delta.Data, p.values[l+1].Data)
		}
		var common [MaxWidth]float32
		kernel.AddEachRow(common[:], delta)
		kernel.Add(p.grads[part+1].Data, common[:])
		for j := range delta.Cols {
			common[j] /= -float32(delta.Rows)
		}
		for i := range delta.Rows {
			kernel.Add(delta.Row(i), common[:])
		}
		kernel.AddTMul(p.grads[part], p.values[l], delta)
		kernel.AddMulT(p.deltas[l], delta, p.weights[part])
	}
	p.groupDelta.Zero(p.groups.Rows, p.groups.Cols)
	kernel.AddToRows(byKind(p.deltas[0]), &p.members, p.groupDelta, nil)
	kernel.ReLUGrad(p.groupDelta.Data, p.groups.Data)
	kernel.AddToRows(p.groupDelta, &p.features, p.grads[tablePart], nil)
	for _, r := range p.features.Rows {
		p.touched[r] = true
	}
}
