// Package torch runs the policy networks on libtorch, which finds their gradients.
// It is empty without the build tag torch; scripts/torch.sh sets up that build.
//
// It calls gotch's libtch package rather than the ts package above it, which spends
// 100 KB of heap on every tensor and leaks a little on every operation.
package torch
