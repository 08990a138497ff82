package runs

import (
	"cmp"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/dealid"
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
	if r.Origin != "" {
		return
	}
	stream, _, _ := dealid.Parse(r.ID)
	if kind := deals.KindOf(stream.Source); kind == deals.KindScreened || kind == deals.KindWinnable {
		r.Origin = kind
	}
}
