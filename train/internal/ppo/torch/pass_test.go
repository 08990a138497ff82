//go:build torch

package torch

import (
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/sugarme/gotch/libtch"
)

func TestAnErrorIsOneLineAndEndsThePass(t *testing.T) {
	reached := false
	err := run(cpu, 1, func(p *pass) {
		p.reshape(upload(p, []float32{1, 2, 3}, 3), 2, 2)
		p.do(func() { reached = true })
	})
	if err == nil || !strings.Contains(err.Error(), "invalid for input of size 3") || strings.Contains(err.Error(), "\n") || reached {
		t.Errorf("got %q; a later call ran: %t", err, reached)
	}
	if err := run(cpu, 1, func(p *pass) { p.reshape(upload(p, []float32{1, 2}, 2), 1, 2) }); err != nil {
		t.Errorf("the next pass: %v", err)
	}
}

// BenchmarkMatmulTorch times the product of internal/gemm's benchmarks.
func BenchmarkMatmulTorch(b *testing.B) {
	const rows, cols, depth = 512, 256, 256
	rng, data := rand.New(rand.NewPCG(7, 8)), make([]float32, rows*cols)
	for i := range data {
		data[i] = rng.Float32()*2 - 1
	}
	err := run(cpu, runtime.GOMAXPROCS(0), func(p *pass) {
		c, x, y := upload(p, data, rows, cols), upload(p, data, rows, depth), upload(p, data, depth, cols)
		for b.Loop() {
			p.result(func(out *tensor) { libtch.AtgAddmm_(out, c, x, y) })
		}
	})
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(2*rows*cols*depth*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
}
