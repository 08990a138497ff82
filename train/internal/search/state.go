package search

import (
	"encoding/binary"
	"fmt"
)

// The saved state is little-endian: the rounds done, each worker's deals played, the
// weights, and the optimizer's state. Rounds hold whole games and seed their own
// generators, so there is nothing else to save.

// parts returns what the state holds, in order.
func (l *learner) parts() []any {
	parts := []any{&l.rounds}
	for _, w := range l.workers {
		parts = append(parts, &w.played)
	}
	return append(parts, []float32(l.trainer.Weights), l.trainer.Squares, &l.trainer.Means)
}

func (l *learner) MarshalBinary() (data []byte, err error) {
	for _, part := range l.parts() {
		if data, err = binary.Append(data, binary.LittleEndian, part); err != nil {
			return nil, err
		}
	}
	return data, nil
}

func (l *learner) UnmarshalBinary(data []byte) error {
	want := 0
	for _, part := range l.parts() {
		want += binary.Size(part)
	}
	if len(data) != want {
		return fmt.Errorf("the search learner's state has %d bytes, but these settings need %d", len(data), want)
	}
	for _, part := range l.parts() {
		n, err := binary.Decode(data, binary.LittleEndian, part)
		if err != nil {
			return err
		}
		data = data[n:]
	}
	l.trainer.Sync()
	return nil
}
