package bench

import (
	"runtime"
	"testing"
	"time"

	"github.com/patience/patience/engine"
)

// BenchmarkAll runs the command's benchmarks on Thieves of Egypt where a profiler can see them.
// Its figure is the one named after the unit.
func BenchmarkAll(b *testing.B) {
	game, err := engine.Load("thieves-of-egypt")
	if err != nil {
		b.Fatal(err)
	}
	for _, benchmark := range all {
		b.Run(benchmark.name, func(b *testing.B) {
			run, err := benchmark.prepare(b.Context(), game, runtime.GOMAXPROCS(0))
			var s sample
			for err == nil && b.Loop() {
				s, err = run(time.Second)
			}
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(s.perSecond, benchmark.unit+"/s")
		})
	}
}
