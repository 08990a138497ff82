package kernel

import "math"

// AdamRates are the constants of [Adam].
type AdamRates struct{ Memory, Uptake, SquareMemory, SquareUptake, Floor, Epsilon, Step float32 }

// Adam takes the gradient into its running mean and that of its square, and moves x against their
// quotient. The kernel fuses nothing, so it gives what the plain Go does on amd64.
func Adam(x, grad, mean, square []float32, r *AdamRates) {
	grad, mean, square = grad[:len(x)], mean[:len(x)], square[:len(x)]
	n := vectorized(len(x))
	if n > 0 {
		adamFMA(&x[0], &grad[0], &mean[0], &square[0], n, &r.Memory)
	}
	for i := n; i < len(x); i++ {
		g := grad[i]
		mean[i] = r.Memory*mean[i] + r.Uptake*g + r.Floor
		square[i] = r.SquareMemory*square[i] + r.SquareUptake*g*g + r.Floor
		x[i] -= r.Step * mean[i] / (float32(math.Sqrt(float64(square[i]))) + r.Epsilon)
	}
}

// RMSProp takes the gradient into a decaying sum of its squares, which floor keeps from zero, moves x
// against their quotient, and clears the gradient.
func RMSProp(x, grad, squares []float32, rate, memory, floor float32) {
	grad, squares = grad[:len(x)], squares[:len(x)]
	n := vectorized(len(x))
	if n > 0 {
		rmsPropFMA(&x[0], &grad[0], &squares[0], n, rate, memory, floor)
	}
	for i := n; i < len(x); i++ {
		g := grad[i]
		squares[i] = memory*squares[i] + g*g + floor
		x[i] -= rate * g / float32(math.Sqrt(float64(squares[i])))
		grad[i] = 0
	}
}
