package train_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/patience/patience/model"
	"github.com/patience/patience/train"
)

// A short run, which leaves its model in a folder.
func ExampleRun() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Panic(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	result, err := train.Run(context.Background(), train.Options{Dir: dir, Overrides: map[string]any{
		"game": "thirty-nine-steps-mini", "algo": "td", "steps": 1000, "td.round_steps": 500, "validation.episodes": 10,
	}})
	if err != nil {
		log.Panic(err)
	}
	m, err := model.ReadFile(result.Models[0])
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(m.Game, m.Algo, m.Deals, m.Split)
	// Output:
	// thirty-nine-steps-mini td shuffled train
}
