// Package simd decides whether the assembly kernels run.
package simd

import (
	"os"

	"golang.org/x/sys/cpu"
)

// Enabled reports whether to use the kernels for AVX2, FMA and BMI. Setting
// PATIENCE_KERNEL=portable chooses their plain Go twins on any processor.
var Enabled = cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI1 && cpu.X86.HasBMI2 && os.Getenv("PATIENCE_KERNEL") != "portable"

// Path names the kernels in use. Results repeat bit for bit on the same path.
func Path() string {
	if Enabled {
		return "fma"
	}
	return "portable"
}
