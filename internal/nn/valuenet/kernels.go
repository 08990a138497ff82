package valuenet

//go:generate go run -C ../../../tools ./valuenet -out ../internal/nn/valuenet/kernels_amd64.s -stubs ../internal/nn/valuenet/kernels_amd64.go -pkg valuenet

// Each kernel runs its assembly if n.fma is set, and else its plain Go twin. The
// assembly checks no bounds: rows must be below the network's number of features.

// sumRows adds the listed rows of the first layer to sum.
func (n *Net) sumRows(sum *[wide]float32, rows []uint16) {
	if n.fma {
		sumRowsFMA(sum, &n.w1[0], rows)
		return
	}
	for _, r := range rows {
		for i, w := range (*[wide]float32)(n.w1[int(r)*wide:]) {
			sum[i] += w
		}
	}
}

// sumCoarseRows is sumRows on the rounded first layer.
func (n *Net) sumCoarseRows(sum *[wide]float32, rows []uint16) {
	if n.fma {
		sumCoarseRowsFMA(sum, &n.coarse[0], rows, coarseUnit)
		return
	}
	var total [wide]int16
	for _, r := range rows {
		for i, w := range (*[wide]int16)(n.coarse[int(r)*wide:]) {
			total[i] += w
		}
	}
	for i, t := range total {
		sum[i] += float32(t) * coarseUnit
	}
}

// addRows adds step, times the row's gain, to each listed row of the first layer.
func (n *Net) addRows(rows []uint16, step *[wide]float32, gains []float32) {
	if n.fma {
		addRowsFMA(&n.w1[0], rows, step, &gains[0])
		return
	}
	for _, r := range rows {
		row := (*[wide]float32)(n.w1[int(r)*wide:])
		for i, s := range step {
			row[i] += gains[r] * s
		}
	}
}

// dense rectifies in, adds its product with the second layer to out, and
// rectifies that.
func (n *Net) dense(out *[narrow]float32, in *[wide]float32) {
	if n.fma {
		denseFMA(out, in, n.w2, slope)
		return
	}
	for i, x := range in {
		x = max(x, x*slope)
		in[i] = x
		for j, w := range (*[narrow]float32)(n.w2[i*narrow:]) {
			out[j] += x * w
		}
	}
	for j, x := range out {
		out[j] = max(x, x*slope)
	}
}

// heads returns the products of in with the heads' weights.
func (n *Net) heads(in *[narrow]float32) (win, share float32) {
	if n.fma {
		return headsFMA(in, n.w3)
	}
	for j, x := range in {
		win += x * n.w3[Win*narrow+j]
		share += x * n.w3[Share*narrow+j]
	}
	return win, share
}

// denseBack carries a step at the second layer's output back to inStep at its
// input, and takes the step in the layer's weights.
func (n *Net) denseBack(inStep, in *[wide]float32, step *[narrow]float32) {
	if n.fma {
		denseBackFMA(inStep, in, n.w2, step)
		return
	}
	for i, x := range in {
		row := (*[narrow]float32)(n.w2[i*narrow:])
		var dot float32
		for j, s := range step {
			dot += row[j] * s
			row[j] += x * s
		}
		inStep[i] = dot
	}
}
