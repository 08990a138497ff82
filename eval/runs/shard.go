package runs

import (
	"fmt"
	"strconv"
	"strings"
)

const maxShards = 100_000

// A Shard is part Index of Count, from 1, of a list of deals. The parts are
// consecutive and of nearly equal size. The zero value is the whole list.
type Shard struct{ Index, Count int }

// Range returns the shard's part of n deals: from first up to, but without, end.
func (s Shard) Range(n int) (first, end int) {
	if s.Count == 0 {
		return 0, n
	}
	bound := func(i int) int { return int(int64(n) * int64(i) / int64(s.Count)) }
	return bound(s.Index - 1), bound(s.Index)
}

// MarshalText writes the shard as "2/8".
func (s Shard) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%d/%d", max(s.Index, 1), max(s.Count, 1)), nil
}

// UnmarshalText reads a shard as [Shard.MarshalText] writes it.
func (s *Shard) UnmarshalText(text []byte) error {
	i, n, _ := strings.Cut(string(text), "/")
	index, _ := strconv.Atoi(strings.TrimSpace(i))
	count, _ := strconv.Atoi(strings.TrimSpace(n))
	switch {
	case index < 1 || index > count || count > maxShards:
		return fmt.Errorf("a shard is I/N, such as 2/8, with I from 1 to N and N at most %d", maxShards)
	case count == 1:
		*s = Shard{}
	default:
		*s = Shard{index, count}
	}
	return nil
}
