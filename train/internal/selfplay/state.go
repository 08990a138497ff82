package selfplay

import (
	"encoding/binary"
	"fmt"
)

// The saved state is little-endian: the rounds done, each worker's deals played, and then the
// algorithm's own parts. Rounds hold whole games and seed their own generators, so there is
// nothing else to save.
func (l *Loop) parts(own []any) []any {
	parts := []any{&l.Rounds}
	for _, w := range l.Workers {
		parts = append(parts, &w.Played)
	}
	return append(parts, own...)
}

// Save returns the state with an algorithm's own parts, which are pointers or slices of fixed size.
func (l *Loop) Save(own ...any) (data []byte, err error) {
	for _, part := range l.parts(own) {
		if data, err = binary.Append(data, binary.LittleEndian, part); err != nil {
			return nil, err
		}
	}
	return data, nil
}

// Restore reads what [Loop.Save] gave into the loop and the same parts.
func (l *Loop) Restore(data []byte, own ...any) error {
	parts, want := l.parts(own), 0
	for _, part := range parts {
		want += binary.Size(part)
	}
	if len(data) != want {
		return fmt.Errorf("the learner's state has %d bytes, but these settings need %d", len(data), want)
	}
	for _, part := range parts {
		n, err := binary.Decode(data, binary.LittleEndian, part)
		if err != nil {
			return err
		}
		data = data[n:]
	}
	return nil
}
