package engine

import (
	"reflect"
	"testing"
	"unsafe"
)

// midGame returns a position with cards in every place.
func midGame(t *testing.T) State {
	t.Helper()
	g, err := Load("thieves-of-egypt")
	if err != nil {
		t.Fatal(err)
	}
	s, err := g.Deal(g.Pack(nil))
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range []Move{NewMove(0, Foundation, 1), Draw, Draw} {
		if err := s.Apply(m); err != nil {
			t.Fatal(err)
		}
	}
	if err := s.Check(); err != nil {
		t.Fatal(err)
	}
	return s
}

// Every field is damaged in turn, so one that is added later is covered too.
func TestCheckCatchesAnyDamagedByte(t *testing.T) {
	good := midGame(t)
	fields := reflect.VisibleFields(reflect.TypeFor[State]())
	for _, f := range fields {
		// The rules, and the redeals left, cannot be told from the cards.
		if f.Anonymous || len(f.Index) > 2 || f.Name == "redeals" {
			continue
		}
		for i := range f.Type.Size() {
			for _, flip := range []byte{0x01, 0x10, 0x80, 0xff} {
				s := good
				field := reflect.ValueOf(&s).Elem().FieldByIndex(f.Index).Addr().UnsafePointer()
				*(*byte)(unsafe.Add(field, i)) ^= flip
				if s.Check() == nil {
					t.Errorf("byte %d of %s, flipped by %#x, passes", i, f.Name, flip)
				}
			}
		}
	}
}

func TestCheckCatchesAnIllegalDo(t *testing.T) {
	s := midGame(t)
	s.Do(NewMove(5, Foundation, 1))
	if s.Check() == nil {
		t.Error("a card that went home out of turn passes")
	}
	if new(State).Check() == nil {
		t.Error("the zero State passes")
	}
}

// A copy is a clone only as long as this holds.
func TestStateHoldsNoPointers(t *testing.T) {
	for _, f := range reflect.VisibleFields(reflect.TypeFor[State]()) {
		typ := f.Type
		for typ.Kind() == reflect.Array {
			typ = typ.Elem()
		}
		if !f.Anonymous && typ.Kind() > reflect.Uint64 {
			t.Errorf("%s is a %v", f.Name, f.Type)
		}
	}
}
