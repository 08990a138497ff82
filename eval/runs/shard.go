package runs

import (
	"fmt"
	"strconv"
	"strings"
)

const maxShards = 10_000

var errShard = fmt.Errorf("a shard is I/N, such as 2/8, with I from 1 to N and N at most %d", maxShards)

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

func (s Shard) valid() bool { return s.Index >= 1 && s.Index <= s.Count && s.Count <= maxShards }

// String returns the shard as "2/8".
func (s Shard) String() string { return fmt.Sprintf("%d/%d", max(s.Index, 1), max(s.Count, 1)) }

// MarshalText writes the shard as [Shard.String] does.
func (s Shard) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads a shard as [Shard.String] writes it.
func (s *Shard) UnmarshalText(text []byte) error {
	i, n, _ := strings.Cut(string(text), "/")
	index, _ := strconv.Atoi(strings.TrimSpace(i))
	count, _ := strconv.Atoi(strings.TrimSpace(n))
	switch {
	case !Shard{index, count}.valid():
		return errShard
	case count == 1:
		*s = Shard{}
	default:
		*s = Shard{index, count}
	}
	return nil
}
