package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/patience/patience/internal/simd"
)

// random returns a matrix with gap unused numbers after each row.
func random(rng *rand.Rand, rows, cols, gap int) Matrix {
	m := Matrix{rows, cols, cols + gap, make([]float32, rows*(cols+gap))}
	for i := range m.Data {
		m.Data[i] = rng.Float32()*2 - 1
	}
	return m
}

func randomOperand(rng *rand.Rand, rows, cols int, transposed bool) operand {
	if transposed {
		rows, cols = cols, rows
	}
	return operand{random(rng, rows, cols, 1+rng.IntN(3)), transposed}
}

func (o operand) at(i, j int) float64 {
	if o.transposed {
		i, j = j, i
	}
	return float64(o.Row(i)[j])
}

func TestListedRowsEqualProductsWithTheirCounts(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for i, cols := range slices.Repeat([]int{5, rowPanel, 2*rowPanel + 9}, 2) {
		var bags Bags
		gains, factors := []float32(nil), []float32{1, 1, 1, 1}
		if i >= 3 {
			gains = random(rng, 1, 4, 0).Data
			factors = gains
		}
		x, table, counts := random(rng, 7, cols, 3), random(rng, 4, cols, 1), Of(7, 4, make([]float32, 28))
		for i := range x.Rows {
			for range i { // the first is empty, and the last must repeat a row
				row := rng.IntN(table.Rows)
				bags.Rows = append(bags.Rows, int32(row))
				counts.Row(i)[row] += factors[row]
			}
			bags.Close()
		}
		wantX, wantTable := x, table
		wantX.Data, wantTable.Data = slices.Clone(x.Data), slices.Clone(table.Data)
		SumRows(x, &bags, table, gains)
		AddMul(wantX, counts, wantTable)
		AddToRows(x, &bags, table, gains)
		AddTMul(wantTable, counts, wantX)
		if !slices.EqualFunc(append(x.Data, table.Data...), append(wantX.Data, wantTable.Data...),
			func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }) {
			t.Errorf("%d columns: got %v and %v, want %v and %v", cols, x, table, wantX, wantTable)
		}
	}
}

func TestABagOutsideTheTablePanics(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for _, bags := range []Bags{{[]int32{2}, []int{1}}, {[]int32{-1}, []int{1}}, {[]int32{0}, []int{2}}} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("%v is taken", bags)
				}
			}()
			AddToRows(random(rng, 1, rowPanel, 0), &bags, random(rng, 2, rowPanel, 0), nil)
		}()
	}
}

func TestProductsEqualTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	// Every height of tile, part of a panel, more than a block each way, and nothing.
	shapes := [][3]int{{300, 33, 5}, {7, 17, 530}, {0, 4, 4}, {4, 0, 4}, {4, 4, 0}}
	for range 60 {
		shapes = append(shapes, [3]int{1 + rng.IntN(14), 1 + rng.IntN(50), 1 + rng.IntN(20)})
	}
	products := []struct {
		name   string
		add    func(c, a, b Matrix)
		aT, bT bool
	}{{"AddMul", AddMul, false, false}, {"AddTMul", AddTMul, true, false}, {"AddMulT", AddMulT, false, true}}
	for _, shape := range shapes {
		rows, cols, depth := shape[0], shape[1], shape[2]
		for _, p := range products {
			a, b := randomOperand(rng, rows, depth, p.aT), randomOperand(rng, depth, cols, p.bT)
			c := random(rng, rows, cols, 2)
			before, twin := slices.Clone(c.Data), c
			twin.Data = slices.Clone(c.Data)
			p.add(c, a.Matrix, b.Matrix)
			addProductBLAS(twin, a, b)
			for at, x := range before {
				want := float64(x) // the gaps must keep their numbers
				for k := 0; k < depth && at%c.Stride < cols; k++ {
					want += a.at(at/c.Stride, k) * b.at(k, at%c.Stride)
				}
				if !(math.Abs(float64(c.Data[at])-want) < 1e-4 && math.Abs(float64(twin.Data[at])-want) < 1e-4) {
					t.Fatalf("%s %v, number %d: got %v, and %v from BLAS; want %v", p.name, shape, at, c.Data[at], twin.Data[at], want)
				}
			}
		}
	}
}

func TestElementwiseStepsEqualTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for n := range 35 {
		x, y := random(rng, 1, n, 0).Data, random(rng, 1, n, 0).Data
		sum, relu, grad := slices.Clone(x), slices.Clone(y), slices.Clone(x)
		Add(sum, y)
		ReLU(relu, 0)
		ReLUGrad(grad, relu)
		leaky := slices.Clone(y)
		ReLU(leaky, 0.25)
		for i := range n {
			wantReLU, wantLeaky, wantGrad := y[i], y[i], x[i]
			if y[i] < 0 {
				wantReLU, wantLeaky, wantGrad = 0, y[i]/4, 0
			}
			if sum[i] != x[i]+y[i] || relu[i] != wantReLU || leaky[i] != wantLeaky || grad[i] != wantGrad {
				t.Fatalf("%d of %d: x %v and y %v give sum %v, ReLU %v, gradient %v", i, n, x[i], y[i], sum[i], relu[i], grad[i])
			}
		}
	}
}

func TestAnOptimizersStepsEqualTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(7, 8))
	rates := AdamRates{Memory: 0.9, Uptake: 0.1, SquareMemory: 0.7, SquareUptake: 0.3, Floor: 0.01, Epsilon: 0.02, Step: 0.5}
	for n := range 20 {
		x, grad := random(rng, 1, n, 0).Data, random(rng, 1, n, 0).Data
		mean, square := slices.Repeat([]float32{0.2}, n), slices.Repeat([]float32{0.4}, n)
		want, squares := make([]float64, n), 0.0
		for i := range want {
			g := 3 * float64(grad[i])
			want[i], squares = float64(x[i])-0.5*(0.19+0.1*g)/(math.Sqrt(0.29+0.3*g*g)+0.02), squares+g*g
		}
		if Scale(grad, 3); math.Abs(SumSquares(grad)-squares) > 1e-4 {
			t.Errorf("the squares of %d values sum to %v, want %v", n, SumSquares(grad), squares)
		}
		Adam(x, grad, mean, square, &rates)
		for i := range want {
			if math.Abs(float64(x[i])-want[i]) > 1e-5 || math.Abs(float64(mean[i]-0.19-0.1*grad[i])) > 1e-5 {
				t.Errorf("value %d of %d is %v with the mean %v, want %v", i, n, x[i], mean[i], want[i])
			}
		}
	}
}

func TestRMSPropEqualsTheDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 10))
	for n := range 20 {
		x, grad, squares := random(rng, 1, n, 0).Data, random(rng, 1, n, 0).Data, slices.Repeat([]float32{0.4}, n)
		want := make([]float64, n)
		for i, g := range grad {
			want[i] = float64(x[i]) - 0.5*float64(g)/math.Sqrt(0.31+float64(g*g))
		}
		RMSProp(x, grad, squares, 0.5, 0.75, 0.01)
		for i := range want {
			if math.Abs(float64(x[i])-want[i]) > 1e-5 || grad[i] != 0 {
				t.Errorf("value %d of %d is %v with the gradient %v, want %v", i, n, x[i], grad[i], want[i])
			}
		}
	}
}

func TestReLUKeepsNaN(t *testing.T) {
	x := slices.Repeat([]float32{float32(math.NaN())}, 9)
	ReLU(x, 0)
	for i, y := range x {
		if !math.IsNaN(float64(y)) {
			t.Errorf("number %d became %v, which would hide a diverged network", i, y)
		}
	}
}

func TestShortDataPanicsBeforeTheKernelRuns(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("no panic")
		}
	}()
	square := Of(16, 16, make([]float32, 256))
	AddMul(Matrix{16, 16, 16, make([]float32, 255)}, square, square)
}

func TestKernelAllocatesNothing(t *testing.T) {
	if !simd.Networks {
		t.Skip("gonum's BLAS starts goroutines")
	}
	rng := rand.New(rand.NewPCG(5, 6))
	a, b, c := random(rng, 20, 20, 0), random(rng, 20, 20, 0), random(rng, 20, 20, 0)
	if n := testing.AllocsPerRun(10, func() { AddMul(c, a, b) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

// benchmark times a 512×256×256 product. Run it with -cpu 1: gonum and libtorch
// would use every core for one product.
func benchmark(b *testing.B, prepare func(c, x, y Matrix) func()) {
	const rows, cols, depth = 512, 256, 256
	rng := rand.New(rand.NewPCG(7, 8))
	multiply := prepare(random(rng, rows, cols, 0), random(rng, rows, depth, 0), random(rng, depth, cols, 0))
	for b.Loop() {
		multiply()
	}
	b.ReportMetric(2*rows*cols*depth*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
}

func BenchmarkMatmulOurs(b *testing.B) {
	benchmark(b, func(c, x, y Matrix) func() { return func() { AddMul(c, x, y) } })
}

func BenchmarkMatmulGonum(b *testing.B) {
	benchmark(b, func(c, x, y Matrix) func() {
		return func() { addProductBLAS(c, operand{x, false}, operand{y, false}) }
	})
}
