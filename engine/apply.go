package engine

// Do plays m, which must be legal, to look ahead. A draw from a hidden stock
// lays [FaceDown] on the waste: the position before the card is turned.
func (v *View) Do(m Move) {
	switch from, to := m.From(), m.To(); {
	case from == Stock:
		v.draw()
	case to == Stock:
		v.redeal()
	case from == Waste:
		v.wasteLen--
		c := v.talon[v.wasteLen]
		v.talon[v.wasteLen] = NoCard
		v.put(to, c)
	case to == Foundation:
		from %= MaxPiles
		rest := v.height[from] - 1
		v.putHome(v.top[from])
		v.pile[from][rest%MaxHeight] = NoCard
		v.cut(from, rest)
	default:
		v.shift(from%MaxPiles, to%MaxPiles, uint8(m.Count()))
	}
}

// shift moves a run of n cards to a parent or an empty pile.
func (v *View) shift(from, to Place, n uint8) {
	source, target := &v.pile[from%MaxPiles], &v.pile[to%MaxPiles]
	rest, height := v.height[from%MaxPiles]-n, v.height[to%MaxPiles]
	for i := range n {
		target[(height+i)%MaxHeight], source[(rest+i)%MaxHeight] = source[(rest+i)%MaxHeight], NoCard
	}
	v.height[to%MaxPiles] += n
	v.run[to%MaxPiles] += n
	v.setTop(to, v.top[from%MaxPiles])
	v.cut(from, rest)
}

func (v *View) draw() {
	c := FaceDown
	if v.knownLen > 0 {
		next := &v.talon[MaxCards-int(v.knownLen)]
		c, *next = *next, NoCard
		v.knownLen--
	} else {
		v.hiddenLen--
	}
	v.talon[v.wasteLen] = c
	v.wasteLen++
}

func (v *View) redeal() {
	n := int(v.wasteLen)
	copy(v.talon[MaxCards-n:], v.talon[:n])
	clear(v.talon[:MaxCards-n])
	v.wasteLen, v.knownLen = 0, v.wasteLen
	v.redeals--
}

// put lays c on a foundation or a pile. The card need not fit the pile, so that
// [State.Check] can build a position with it.
func (v *View) put(to Place, c Card) {
	if to == Foundation {
		v.putHome(c)
		return
	}
	to %= MaxPiles
	if under := v.top[to]; under != NoCard && v.Fits(c, under) {
		v.run[to]++
	} else {
		v.run[to] = 1
	}
	v.pile[to][v.height[to]%MaxHeight] = c
	v.height[to]++
	v.setTop(to, c)
}

func (v *View) putHome(c Card) {
	f := &v.foundation[c.Suit()]
	v.needed &^= c.Set()
	if rank := uint8(c.Rank()); f[0] == rank-1 {
		f[0] = rank
		if v.decks == 2 && f[1] == rank-1 {
			v.needed |= c.Set()
		}
	} else {
		f[1] = rank
	}
	v.needed |= (c + 1).Set() & v.suits
	v.home++
}

// cut shortens a pile to height, after cards of its top run have left, and finds its new top and run.
func (v *View) cut(i Place, height uint8) {
	i %= MaxPiles
	pile := &v.pile[i]
	run := v.run[i] - (v.height[i] - height)
	top := NoCard
	if height > 0 {
		top = pile[(height-1)%MaxHeight]
		if run == 0 {
			run = 1
			for run < height && v.Fits(pile[(height-run)%MaxHeight], pile[(height-run-1)%MaxHeight]) {
				run++
			}
		}
	}
	v.height[i], v.run[i] = height, run
	v.setTop(i, top)
}

func (v *View) setTop(i Place, c Card) {
	i %= MaxPiles
	bit := uint16(1) << i
	v.parents[v.ChildKey(v.top[i])] &^= bit
	v.top[i] = c
	if c == NoCard {
		v.empty |= bit
		return
	}
	v.empty &^= bit
	v.parents[v.ChildKey(c)] |= bit
}
