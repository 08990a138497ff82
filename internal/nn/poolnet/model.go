package poolnet

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/patience/patience/internal/nn/kernel"
	"github.com/patience/patience/model"
)

// Arch names the architecture in model files.
const Arch = "pooled"

// rowsName is the tensor that says which feature each row of the stored table is for.
const rowsName = "table.rows"

// Model returns the weights as a model file holds them, for a version of the features: rounded
// as in a [Net], which lets the file be compressed, and without the table's rows that are zero.
func (w Weights) Model(features int) *model.Model {
	var tensors []model.Tensor
	for i, part := range w.parts() {
		l := layout[i]
		data := make([]float32, len(part.Data))
		for j, x := range part.Data {
			data[j] = float32(kernel.Fixed(x, l.bits)) / float32(int(1)<<l.bits)
			if x != x {
				data[j] = x // a NaN must not pass for a weight
			}
		}
		if i == tablePart {
			var rows []float32
			data, rows = dropZeroRows(data, w.Width)
			tensors = append(tensors, model.Tensor{Name: rowsName, Shape: []int{len(rows)}, Data: rows})
		}
		tensors = append(tensors, model.Tensor{Name: l.name, Shape: []int{len(data) / part.Cols, part.Cols}, Data: data})
	}
	return &model.Model{Info: model.Info{Arch: Arch, Features: features}, Tensors: tensors}
}

// CheckRange reports a weight that is too large for a [Net] to hold.
func (w Weights) CheckRange() error {
	for i, part := range w.parts() {
		most := float32(math.MaxInt16) / float32(int(1)<<layout[i].bits)
		if at := slices.IndexFunc(part.Data, func(x float32) bool { return x > most || x < -most }); at >= 0 {
			return fmt.Errorf("tensor %q holds %v, but the network plays in integers, which reach only ±%.0f there", layout[i].name, part.Data[at], most)
		}
	}
	return nil
}

// dropZeroRows returns the first row of a table and the others that are not zero, with their
// indices. It works in place.
func dropZeroRows(table []float32, width int) (kept, indices []float32) {
	kept = table[:0]
	for i := range len(table) / width {
		if row := table[i*width:][:width]; i == 0 || slices.ContainsFunc(row, func(x float32) bool { return x != 0 }) {
			kept, indices = append(kept, row...), append(indices, float32(i))
		}
	}
	return kept, indices
}

// Width returns that of a model's network, or 0 if it is of none.
func Width(m *model.Model) int {
	bias, _ := m.Tensor(layout[firstBiasPart].name, 1, -1)
	return len(bias.Data)
}

// Load returns the weights of a model for so many features.
func Load(m *model.Model, features int) (none Weights, _ error) {
	rows, err := m.Tensor(rowsName, -1)
	if err := cmp.Or(err, CheckWidth(Width(m))); err != nil {
		return none, err
	}
	w := NewWeights(features, Width(m))
	for i, part := range w.parts() {
		if i == tablePart {
			part.Rows = len(rows.Data)
		}
		t, err := m.Tensor(layout[i].name, part.Rows, part.Cols)
		if err != nil {
			return none, err
		}
		if i != tablePart {
			copy(part.Data, t.Data)
			continue
		}
		for j, index := range rows.Data {
			if index < 0 || index >= float32(features) || index != float32(int(index)) {
				return none, fmt.Errorf("tensor %q holds %v, which is none of the %d features", rowsName, index, features)
			}
			copy(part.Row(int(index)), t.Data[j*w.Width:])
		}
	}
	return w, nil
}
