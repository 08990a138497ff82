package model_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/patience/patience/agents/models"
	"github.com/patience/patience/engine"
	"github.com/patience/patience/model"
)

func orExit[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A model that starts from another keeps a summary of it.
func ExampleInfo_Lineage() {
	game := orExit(engine.Load("thieves-of-egypt"))
	parent := orExit(model.Decode(models.File("ppo", game)))
	child := model.Model{Info: model.Info{Game: game.Name(), RulesHash: game.Hash(), Algo: "mine", Init: parent.Summary("ppo")}}

	dir := orExit(os.MkdirTemp("", "models"))
	defer os.RemoveAll(dir)
	fmt.Println(child.WriteFile(filepath.Join(dir, "child.safetensors")))
	back := orExit(model.ReadFile(filepath.Join(dir, "child.safetensors")))
	fmt.Println(back.CheckGame(game))
	for info := range back.Lineage() {
		fmt.Println(info.Algo)
	}
	// Output:
	// <nil>
	// <nil>
	// mine
	// ppo
}
