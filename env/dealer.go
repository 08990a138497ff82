package env

import (
	"math/bits"
	"math/rand/v2"
	"sync"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/seed"
	"github.com/patience/patience/internal/seen"
)

// A dealer knows which deals come next.
type dealer struct {
	source deals.Source
	seed   *uint64 // nil while source is the configured one
	next   int
	slots  int  // the number of environments that share source, each taking its turn
	alone  bool // set if this one takes every deal all the same
	// shuffle is set while a finite source is gone through in a random order. A seed sets it, unless inOrder is.
	shuffle, inOrder bool
	// digest identifies the deals of a file, and is "" for other sources, which cannot change.
	digest func() (string, error)
}

func newDealer(c Config, slots int) dealer {
	return dealer{source: c.Deals, slots: slots, shuffle: c.Shuffle, inOrder: c.InOrder, digest: sync.OnceValues(func() (string, error) {
		if deals.OriginOf(c.Deals).Kind != deals.KindFile {
			return "", nil
		}
		return seen.Digest(c.Game, c.Deals, c.Deals.Len())
	})}
}

// seeded returns the dealer that starts seed's deals.
func (d dealer) seeded(seed uint64) dealer {
	d.source, d.seed, d.next, d.alone = d.source.WithSeed(seed), &seed, 0, false
	d.shuffle = !d.inOrder
	if n := d.source.Len(); n > 0 && d.inOrder {
		d.next = int(seed % uint64(n))
	}
	return d
}

// skip returns the dealer that starts n deals later.
func (d dealer) skip(n int) dealer {
	d.next += n
	return d
}

// advanced returns the dealer after its next deal.
func (d dealer) advanced() dealer {
	if d.alone {
		return d.skip(1)
	}
	return d.skip(d.slots)
}

func (d dealer) deal(index int) (engine.State, error) { return d.source.Deal(d.place(index)) }

// place returns the index in the source of the dealer's deal at index.
func (d dealer) place(index int) int {
	n := d.source.Len()
	switch {
	case n == 0:
		return index
	case !d.shuffle:
		return index % n
	}
	return permute(index%n, n, seed.Derive(d.key(), uint64(index/n)))
}

func (d dealer) key() uint64 {
	if d.seed == nil {
		return 0
	}
	return *d.seed
}

// shuffler returns the random numbers of a position that takes the next deal's turn.
func (d dealer) shuffler() *rand.Rand {
	const stream = 0x706f_7369_7469_6f6e // apart from other uses of the seed
	return rand.New(rand.NewPCG(seed.Derive(d.key(), uint64(d.next)), stream))
}

// permute returns the place of i in a random order of the numbers below n, which key chooses. It
// needs no memory: it is a Feistel cipher, applied again until the result is below n (Black and
// Rogaway, "Ciphers with arbitrary finite domains", 2002). Its values never change.
func permute(i, n int, key uint64) int {
	const rounds = 8
	half := max(2, (bits.Len(uint(n-1))+1)/2)
	mask := uint64(1)<<half - 1
	for x := uint64(i); ; {
		left, right := x>>half, x&mask
		for round := range uint64(rounds) {
			left, right = right, (left+seed.Derive(key, round, right))&mask
		}
		if x = left<<half | right; x < uint64(n) {
			return int(x)
		}
	}
}
