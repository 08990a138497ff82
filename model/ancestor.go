package model

import "iter"

// An Ancestor describes a model whose weights the training of another started from.
type Ancestor struct {
	// Name is what it was asked for by: a path, or the name of a shipped model's agent.
	Name string `json:"name"`
	// Hash and the fields after it are as in its own [Model].
	Hash      string `json:"hash"`
	Game      string `json:"game"`
	RulesHash string `json:"rules_hash"`
	Algo      string `json:"algo"`
	Deals     string `json:"deals"`
	Split     string `json:"split"`
	Seed      uint64 `json:"seed"`
	Steps     int64  `json:"steps"`
	// RecordsDeals is set if it had a record of its training deals, which is then part of its
	// descendants' [Info.Seen]. If not, only their names are known.
	RecordsDeals bool `json:"records_deals,omitempty"`
	// Init is what it started from in its turn.
	Init *Ancestor `json:"init,omitempty"`
}

// AsAncestor describes m, which was asked for by name, for the metadata of a model that starts from it.
func (m *Model) AsAncestor(name string) *Ancestor {
	return &Ancestor{name, m.Hash, m.Game, m.RulesHash, m.Algo, m.Deals, m.Split, m.Seed, m.Steps, m.Seen != "", m.Init}
}

// All yields a, unless it is nil, and then each earlier ancestor.
func (a *Ancestor) All() iter.Seq[*Ancestor] {
	return func(yield func(*Ancestor) bool) {
		for at := a; at != nil && yield(at); {
			at = at.Init
		}
	}
}
