// Package simd decides whether the assembly kernels run.
package simd

import (
	"os"
	"runtime"

	"golang.org/x/sys/cpu"
)

// PATIENCE_KERNEL=portable chooses the kernels' plain Go twins on any processor.
var wanted = os.Getenv("PATIENCE_KERNEL") != "portable"

// Enabled reports whether to use the kernels for AVX2, FMA and BMI.
var Enabled = wanted && cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI1 && cpu.X86.HasBMI2

// Networks reports whether to use those for sums of rows and for products, which are also written for
// NEON. Every arm64 has that.
var Networks = Enabled || wanted && runtime.GOARCH == "arm64"

// Path names the kernels in use. Results repeat bit for bit on the same path.
func Path() string {
	switch {
	case Enabled:
		return "fma"
	case Networks:
		return "neon"
	}
	return "portable"
}
