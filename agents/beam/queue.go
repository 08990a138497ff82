package beam

import "container/heap"

// A candidate is a position that has been valued, and waits to be expanded.
type candidate struct {
	link
	score float32
	// index is its place in Search.valued. It breaks ties, so that no result depends on how
	// a library keeps its heap.
	index int32
	// paid is what its score has lost so far to crowding.
	paid float32
}

// A queue is a heap with the best candidate first.
type queue []candidate

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q queue) Less(i, j int) bool {
	return q[i].score > q[j].score || q[i].score == q[j].score && q[i].index < q[j].index
}

// Push and Pop only change the length, which saves putting candidates in interfaces.
func (q *queue) Push(any) {}
func (q *queue) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}

func (q *queue) add(c candidate) {
	*q = append(*q, c)
	heap.Push(q, nil)
}

func (q *queue) dropBest() { heap.Pop(q) }
