package bench

import (
	"runtime"
	"testing"
	"time"

	"github.com/patience/patience/engine"
)

// BenchmarkAll runs the command's benchmarks where a profiler can see them. Its figure is the one
// named after the unit.
func BenchmarkAll(b *testing.B) {
	for _, benchmark := range all {
		for _, name := range []string{"thieves-of-egypt", "thirty-nine-steps"} {
			b.Run(benchmark.name+"/"+name, func(b *testing.B) {
				game, err := engine.Load(name)
				if err != nil {
					b.Fatal(err)
				}
				run, err := benchmark.prepare(b.Context(), game, runtime.GOMAXPROCS(0))
				var s sample
				for err == nil && b.Loop() {
					s, err = run(2 * time.Second)
				}
				if err != nil {
					b.Fatal(err)
				}
				b.ReportMetric(s.perSecond, benchmark.unit+"/s")
			})
		}
	}
}
