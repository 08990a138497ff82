package deals

import (
	"strings"

	"github.com/patience/patience/internal/files/userfile"
)

// A Kind says how a source comes by its deals, which decides what a win rate on them means.
type Kind string

// The kinds of source.
const (
	KindShuffled Kind = "shuffled"
	KindScreened Kind = "screened"
	KindWinnable Kind = "winnable"
	KindMined    Kind = "mined"
	KindPySol    Kind = "pysol"
	KindFile     Kind = "file"
	// KindCustom is any source that this package did not make, whatever its name.
	KindCustom Kind = "custom"
)

// Generated reports whether a source of this kind has no end, and has splits and seeds.
func (k Kind) Generated() bool { return k == KindShuffled || k == KindScreened || k == KindWinnable }

// KindOf returns the kind of the source that [Open] would return for spec.
func KindOf(spec string) Kind {
	kind, _ := parseSpec(spec)
	return kind
}

// parseSpec returns the kind that spec names and, unless that is a file, its one spelling.
func parseSpec(spec string) (kind Kind, name string) {
	switch name = strings.ToLower(strings.TrimSpace(userfile.Bare(spec))); name {
	case "", "shuffled":
		return KindShuffled, "shuffled"
	case "screened":
		return KindScreened, name
	case "mined":
		return KindMined, name
	case "winnable":
		return KindWinnable, "winnable:easy"
	case "winnable:easy", "winnable:medium", "winnable:hard":
		return KindWinnable, name
	}
	if strings.HasPrefix(name, pysolPrefix) {
		return KindPySol, name
	}
	return KindFile, spec
}

// An Origin says where a source's deals come from.
type Origin struct {
	Kind Kind
	// Split and Seed are zero unless the kind is [Kind.Generated].
	Split Split
	Seed  uint64
}

// OriginOf returns the origin of a source. A [Pool] has that of the source that it is cut from.
func OriginOf(source Source) Origin {
	switch s := source.(type) {
	case shuffled:
		return Origin{KindShuffled, s.split, s.seed}
	case screened:
		return Origin{KindScreened, s.split, s.seed}
	case winnable:
		return Origin{KindWinnable, s.split, s.seed}
	case mined:
		return Origin{Kind: KindMined}
	case *pysol:
		return Origin{Kind: KindPySol}
	case *file:
		return Origin{Kind: KindFile}
	case pool:
		return OriginOf(s.Source)
	}
	return Origin{Kind: KindCustom}
}

// Selection returns how the deal at index differs from a plain shuffle: [KindScreened],
// [KindWinnable], [KindMined], or "" if it does not or nothing says so. A game file keeps this
// for each of its deals.
func Selection(source Source, index int) Kind {
	switch s := source.(type) {
	case pool:
		return Selection(s.Source, index)
	case *file:
		return s.selection(index)
	}
	if kind := OriginOf(source).Kind; kind != KindCustom {
		return kind.selection()
	}
	return selectionOfID(source.ID(index))
}

// selectionOfID is [Selection] as far as a deal's id tells, which begins with the name of a generated source.
func selectionOfID(id string) Kind {
	if name, _, ok := strings.Cut(id, "/"); ok {
		return KindOf(name).selection()
	}
	return ""
}

func (k Kind) selection() Kind {
	if k == KindScreened || k == KindWinnable || k == KindMined {
		return k
	}
	return ""
}
