package agents

import (
	"github.com/patience/patience/env"
	"github.com/patience/patience/model"
)

// A Factory makes agents of one kind for one game, one for each worker, and says
// what they are. To evaluate your own agent, fill in Name and New; to have it
// known by name, [Register] it.
type Factory struct {
	// Name labels the agent in tables.
	Name string
	// New returns a fresh agent. Goroutines may call it at once.
	New func() Agent
	// Version is the version of the agent's play; 0 means 1. Raise it whenever the
	// agent could come to play other moves: an evaluation that was begun under one
	// version cannot be resumed or merged with another.
	Version int
	// Seed is the agent's own seed, from which each episode's is derived.
	Seed uint64
	// Thoughtful shows the agent the stock's order, so its play is not fair. Its
	// results are no bound either: an agent may play worse for what it sees.
	Thoughtful bool
	// Options holds the value of each option, defaults included.
	Options map[string]string
	// Model describes the agent's network, if it has one.
	Model *model.Info
	// Mask, unless it is empty, is the mask that the agent chooses its moves under. Tables say so.
	Mask env.Mask
	// KeepsToUseful is set if the agent plays only moves that the useful mask allows, and has no
	// other Mask to choose.
	KeepsToUseful bool
	// TestDeals is set if test deals went into its model or weights. Tables say so.
	TestDeals bool
}
