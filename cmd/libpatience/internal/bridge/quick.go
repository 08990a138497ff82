package bridge

import (
	"errors"
	"fmt"
)

// A Quick operation is one that a caller may repeat as often as a step. Its request and its answer are
// the numbers of [Memory].
type Quick int

// All but the first are of environments. The Python package mirrors the numbers.
const (
	Close Quick = iota
	Step
	Reset       // every slot, to its next deal
	ResetSeeded // every slot, to the deals of the seed in Number
	// Act repeats the "act" request of the player in Number, whose answer said "quick", and puts the action there.
	Act
	// These open a copy, fill the buffers for it, and put its handle in Number.
	Clone
	Copy     // it knows no more than the player does
	Resample // of a single environment, as by [env.Env.Resample] with the seed in Number
)

// Quick does an operation to the object of a handle. It returns nil, or a failed answer.
func (l *Library) Quick(handle int64, op Quick, m *Memory) []byte {
	_, err := guard(func() (any, error) {
		if op == Close {
			l.close(handle)
			return nil, nil
		}
		return l.with(handle, func(o any) (any, error) { return nil, o.(*environments).quick(l, op, m) })
	})
	if err == nil {
		return nil
	}
	return encode(nil, err)
}

func (e *environments) quick(l *Library, op Quick, m *Memory) (err error) {
	switch op {
	case Step:
		return e.step(m)
	case Reset:
		return e.restart(m, &resetRequest{})
	case ResetSeeded:
		return e.restart(m, &resetRequest{Seed: new(m.Number)})
	case Act:
		action, err := e.players[int(m.Number)].actAlone(e, int(m.MaxSteps))
		m.Number = uint64(action)
		return err
	case Clone:
		e = e.clone()
	case Copy:
		e = e.clone()
		for i := 0; i < e.vector.Len() && err == nil; i++ {
			err = e.vector.Env(i).ForgetUnseen()
		}
	case Resample:
		if e.vector.Len() != 1 {
			return errors.New("a resample is of one environment")
		}
		e = e.clone()
		err = e.vector.ResampleSlot(0, m.Number)
	default:
		return fmt.Errorf("unknown operation %d", op)
	}
	if err == nil {
		err = e.show(m)
	}
	if err == nil {
		m.Number = uint64(l.add(e))
	}
	return err
}
