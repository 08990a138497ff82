package poolnet

import (
	"math"

	"github.com/patience/patience/internal/simd"
)

//go:generate go run -C ../../../tools ./poolnet -out ../internal/nn/poolnet/kernels_amd64.s -stubs ../internal/nn/poolnet/kernels_amd64.go -pkg poolnet

// Each kernel runs its assembly where it may, and else its plain Go twin. The integer
// twins wrap and saturate just as the assembly does.

// pool sums the rectified groups of each kind.
func (n *Net) pool(out *[pooled]int16, in Input) {
	if n.avx2 {
		poolAVX2(&out[0], &n.table[0], &in[0])
		return
	}
	for kind, rows := range in.groups() {
		var sum [width]int16
		for _, r := range rows {
			for i, w := range (*[width]int16)(n.table[int(r)*width:]) {
				sum[i] += w
			}
		}
		total := (*[width]int16)(out[kind*width:])
		for i, x := range &sum {
			total[i] = int16(min(int32(total[i])+int32(max(x, 0)), math.MaxInt16))
		}
	}
}

// dense applies a layer and rectifies its output.
func (n *Net) dense(out *[hidden]int16, in []int16, l *layer) {
	if n.avx2 {
		denseAVX2(&out[0], &in[0], &l.weights[0], &l.bias[0], len(in)/2)
		return
	}
	sum := l.bias
	for i := 0; i < len(in); i += 2 {
		a, b, weights := int32(in[i]), int32(in[i+1]), (*[2 * hidden]int16)(l.weights[i*hidden:])
		for unit := range sum {
			sum[unit] += a*int32(weights[2*unit]) + b*int32(weights[2*unit+1])
		}
	}
	for unit, x := range &sum {
		out[unit] = int16(min(max(x>>denseBits, 0), math.MaxInt16))
	}
}

// sumRows sets out to the rectified sum of the listed rows, and adds it to total.
func sumRows(out, total *[width]float32, table []float32, rows []uint16) {
	if simd.Enabled {
		sumRowsFMA(&out[0], &total[0], &table[0], rows)
		return
	}
	var sum [width]float32
	for _, r := range rows {
		for i, w := range (*[width]float32)(table[int(r)*width:]) {
			sum[i] += w
		}
	}
	for i, x := range &sum {
		out[i] = max(x, 0)
		total[i] += out[i]
	}
}

// addRows carries grad back through [sumRows], which gave out, and adds it to the listed rows.
func addRows(table []float32, rows []uint16, grad, out *[width]float32) {
	if simd.Enabled {
		addRowsFMA(&table[0], rows, &grad[0], &out[0])
		return
	}
	var active [width]float32
	for i, x := range out {
		if x > 0 {
			active[i] = grad[i]
		}
	}
	for _, r := range rows {
		row := (*[width]float32)(table[int(r)*width:])
		for i, g := range &active {
			row[i] += g
		}
	}
}

// descend takes a step of RMSProp in a whole number of rows, and clears the gradient.
// Squares holds a decaying sum.
func descend(weights, squares, grad []float32, rate float32) {
	if simd.Enabled {
		descendFMA(&weights[0], &squares[0], &grad[0], len(weights)/8, rate, memory, floor)
		return
	}
	for i, g := range grad {
		squares[i] = memory*squares[i] + g*g + floor
		weights[i] -= rate * g / float32(math.Sqrt(float64(squares[i])))
		grad[i] = 0
	}
}
