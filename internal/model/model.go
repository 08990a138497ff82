// Package model is the model file: a network's tensors in the safetensors format,
// with what the network is for and where it came from.
package model

// A Model is a trained network.
type Model struct {
	Info
	Tensors []Tensor
}

// Info is a model's metadata.
type Info struct {
	Game      string // the game's name
	RulesHash string // as engine.Game.Hash gives it
	Algo      string // "td" or "ppo"
	Arch      string // the network's architecture; its sizes follow from the tensors
	Features  int    // the version of the features or observation that it reads

	// Deals, Split, Seed and Steps say what it was trained on, and for how long.
	Deals string
	Split string
	Seed  uint64
	Steps int64
	// Teacher names the agent whose games began its training, if one did.
	Teacher string
}

// A Tensor is a named array in row-major order.
type Tensor struct {
	Name  string
	Shape []int
	Data  []float32
}
