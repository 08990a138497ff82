package solver

import (
	"encoding/binary"
	"unsafe"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/internal/seed"
)

// A fingerprint stands for a position. It is wide enough that no search that fits
// in memory will meet two positions that share one.
type fingerprint struct{ a, b uint64 }

func (f fingerprint) with(word uint64) fingerprint {
	return fingerprint{seed.Mix(f.a ^ word + 0x9e3779b97f4a7c15), seed.Mix(f.b + word ^ 0xd1b54a32d192ed03)}
}

// withCards folds in the cards, eight at a time, and where they end.
func (f fingerprint) withCards(cards []engine.Card) fingerprint {
	for ; len(cards) >= 8; cards = cards[8:] {
		c := (*[8]engine.Card)(cards)
		f = f.with(binary.LittleEndian.Uint64([]byte{
			byte(c[0]), byte(c[1]), byte(c[2]), byte(c[3]), byte(c[4]), byte(c[5]), byte(c[6]), byte(c[7]),
		}))
	}
	word := uint64(0xff)
	for _, c := range cards {
		word = word<<8 | uint64(c)
	}
	return f.with(word)
}

// A table maps fingerprints to one bit each, in no more than limit bytes.
type table struct {
	limit int
	// A slot's two lowest bits of b say that it is used, and hold its value.
	slots []fingerprint
	used  int
}

const (
	slotUsed  = 2
	slotValue = 1
	slotBits  = slotUsed | slotValue
	slotBytes = int(unsafe.Sizeof(fingerprint{}))
)

// find returns the slot that holds f, or else the free one that would.
func (t *table) find(f fingerprint) *fingerprint {
	mask := uint64(len(t.slots) - 1)
	for i := f.a; ; i++ {
		if s := &t.slots[i&mask]; s.b == 0 || s.a == f.a && s.b|slotBits == f.b|slotBits {
			return s
		}
	}
}

func (t *table) get(f fingerprint) (value, ok bool) {
	if t.used == 0 {
		return false, false
	}
	s := t.find(f)
	return s.b&slotValue != 0, s.b != 0
}

// put adds f, which must be new. It reports false if the table is full.
func (t *table) put(f fingerprint, value bool) bool {
	if 4*t.used >= 3*len(t.slots) {
		old, size := t.slots, max(2*len(t.slots), 64)
		if (len(old)+size)*slotBytes > t.limit {
			return false
		}
		t.slots = make([]fingerprint, size)
		for _, s := range old {
			if s.b != 0 {
				*t.find(s) = s
			}
		}
	}
	if f.b = f.b&^slotBits | slotUsed; value {
		f.b |= slotValue
	}
	*t.find(f) = f
	t.used++
	return true
}

func (t *table) clear() {
	clear(t.slots)
	t.used = 0
}
