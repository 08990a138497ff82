package model

import "iter"

// Info says what a model is for and where it came from. It is a model file's metadata, and in
// JSON it describes a model's ancestors and the models of an evaluation run.
type Info struct {
	Game      string `json:"game"`       // the game's name
	RulesHash string `json:"rules_hash"` // as engine.Game.Hash gives it
	Algo      string `json:"algo"`       // the training algorithm, such as "search", "td" or "ppo"
	Arch      string `json:"arch"`       // the network's architecture; its sizes follow from the tensors
	Features  int    `json:"features"`   // the version of the features or observation that it reads

	// Deals, Split, Seed and Steps say what it was trained on, and for how long.
	Deals string `json:"deals"`
	Split string `json:"split"`
	Seed  uint64 `json:"seed"`
	Steps int64  `json:"steps"`
	// Pool, unless it is 0, says that it was trained on only the first so many of those deals.
	Pool int `json:"pool,omitempty"`
	// TestDeals is set if it, an ancestor or a teacher learned from test deals, or was chosen on them.
	TestDeals bool `json:"test_deals,omitempty"`
	// Seen is the record of its training deals, by which an evaluation counts those that it plays
	// too. Those of its ancestors are in it. It is JSON, and a model may lack it.
	Seen string `json:"seen,omitempty"`
	// Teacher names the agent whose games began its training, if one did.
	Teacher string `json:"teacher,omitempty"`
	// Mask names the mask that a policy was trained under, if that is known.
	Mask string `json:"mask,omitempty"`
	// Actions is "macro" for a policy of macro actions, and else empty.
	Actions string `json:"actions,omitempty"`
	// Ways, unless it is 0, is the number of ways to freeze cards that each move had in training, and has in play.
	Ways int `json:"ways,omitempty"`
	// Init is the [Info.Summary] of the model whose weights its training started from, if one did.
	Init *Info `json:"init,omitempty"`

	// The rest is no part of a model's own file.

	// Hash is the SHA-256, in hexadecimal, of the file that the model was read from.
	Hash string `json:"hash,omitempty" file:"-"`
	// Name is what an ancestor was asked for by: a path, or the name of a shipped model's agent.
	Name string `json:"name,omitempty" file:"-"`
	// RecordsDeals stands in a summary for a Seen that is not empty. Without either, only the names
	// of its training deals are known.
	RecordsDeals bool `json:"records_deals,omitempty" file:"-"`
	// TrainedFor is Game, where the model is played under other rules than its own.
	TrainedFor string `json:"trained_for,omitempty" file:"-"`
}

// Summary returns a copy to keep in another file, which leaves out the long record of deals. Name
// is its [Info.Name].
func (i Info) Summary(name string) *Info {
	i.Name, i.RecordsDeals, i.Seen = name, i.RecordsDeals || i.Seen != "", ""
	return &i
}

// Lineage yields i, unless it is nil, and then each of its ancestors, the latest first.
func (i *Info) Lineage() iter.Seq[*Info] {
	return func(yield func(*Info) bool) {
		for at := i; at != nil && yield(at); {
			at = at.Init
		}
	}
}
