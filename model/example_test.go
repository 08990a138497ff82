package model_test

import (
	"fmt"
	"log"

	"github.com/patience/patience/model"
)

// A tensor comes back from a model's file by its name and shape.
func Example() {
	m := &model.Model{Tensors: []model.Tensor{{Name: "weights", Shape: []int{2, 2}, Data: []float32{1, 2, 3, 4}}}}
	file, err := m.Encode()
	if err != nil {
		log.Fatal(err)
	}
	read, err := model.Decode(file)
	if err != nil {
		log.Fatal(err)
	}
	t, err := read.Tensor("weights", -1, 2)
	fmt.Println(t.Shape, t.Data, err)
	// Output:
	// [2 2] [1 2 3 4] <nil>
}
