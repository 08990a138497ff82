package runs

import (
	"cmp"

	"github.com/patience/patience/engine/deals"
)

// These fill in what runs of release 4b90c0c lack, so that the rest of the program knows one form.

func (m *Manifest) migrate() {
	for i := range m.Suites {
		s := &m.Suites[i]
		named := deals.KindOf(s.Deals)
		if named.Generated() && s.Split == "" {
			named = deals.KindFile // that has a generated source's name
		}
		s.Kind = cmp.Or(s.Kind, named)
		for j := range s.Agents {
			s.Agents[j].PlayVersion = cmp.Or(s.Agents[j].PlayVersion, 1)
		}
	}
}

// migrate goes by the id where a row has no origin.
func (r *row) migrate() {
	if r.Origin == "" {
		r.Origin = deals.SelectionOfID(r.ID)
	}
}
