package kernel

//go:noescape
func addFMA(dst, src *float32, n int)

//go:noescape
func gateFMA(grad, y *float32, n int)

//go:noescape
func reluFMA(x *float32, n int, slope float32)

//go:noescape
func scaleFMA(x *float32, n int, by float32)

//go:noescape
func adamFMA(x, grad, mean, square *float32, n int, rates *float32)

//go:noescape
func rmsPropFMA(x, grad, squares *float32, n int, rate, memory, floor float32)
