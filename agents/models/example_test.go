package models_test

import (
	"fmt"
	"log"

	"github.com/patience/patience/agents/models"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/model"
)

// What a shipped model was trained on.
func Example() {
	game, err := engine.Load("thieves-of-egypt")
	if err != nil {
		log.Fatal(err)
	}
	m, err := model.Decode(models.File("value", game))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Algo, m.Deals, m.Split)
	// Output:
	// search shuffled train
}
