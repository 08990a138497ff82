// Package seen keeps track of the deals that a model was trained on, so that an evaluation can
// count them among its own by their cards, whatever source or file they come from. It also knows
// the test deals, which no model should see. docs/formats.md describes the record.
package seen

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/dealid"
)

// A part is the first Count deals of a source. Those that its name cannot deal again, as a
// file's, are listed by their hashes.
type part struct {
	dealid.Stream
	Count  int    `json:"count"`
	Hashes []byte `json:"hashes,omitempty"`
}

// A hash is a deal's [engine.State.DealHash] in bytes.
type hash [hashSize]byte

const hashSize = 8

func hashOf(deal *engine.State) (h hash) {
	_, _ = hex.Decode(h[:], []byte(deal.DealHash()))
	return h
}

// A Recorder writes the records of one run, whose sources stay the same. The zero value is ready.
type Recorder struct{ hashes map[int][]byte }

// Record returns the record of the first counts[i] deals of each sources[i].
func (r *Recorder) Record(sources []deals.Source, counts []int) (string, error) {
	if r.hashes == nil {
		r.hashes = map[int][]byte{}
	}
	var parts []part
	for i, source := range sources {
		origin := deals.OriginOf(source)
		p := part{Stream: dealid.Stream{Source: source.Name(), Split: origin.Split, Seed: origin.Seed}, Count: counts[i]}
		if n := source.Len(); n > 0 {
			p.Count = min(p.Count, n)
		}
		if !dealid.Fixes(origin.Kind) {
			for at := len(r.hashes[i]) / hashSize; at < p.Count; at++ {
				deal, err := source.Deal(at)
				if err != nil {
					return "", err
				}
				h := hashOf(&deal)
				r.hashes[i] = append(r.hashes[i], h[:]...)
			}
			p.Hashes = r.hashes[i][:p.Count*hashSize]
		}
		parts = append(parts, p)
	}
	text, err := json.Marshal(parts)
	return string(text), err
}

// Join returns the record of the deals of two, either of which may be empty.
func Join(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return strings.TrimSuffix(a, "]") + "," + strings.TrimPrefix(b, "[")
}

// Digest identifies the first n deals of source, and checks that they are deals of game. Runs
// store it, so its values never change.
func Digest(game *engine.Game, source deals.Source, n int) (string, error) {
	sum := sha256.New()
	for i := range n {
		deal, err := source.Deal(i)
		if err != nil {
			return "", err
		}
		if !game.IsDeal(&deal) {
			return "", fmt.Errorf("deal %s is not one of %s before its first move", source.ID(i), game.Name())
		}
		sum.Write([]byte(deal.DealHash()))
	}
	return hex.EncodeToString(sum.Sum(nil)[:8]), nil
}
