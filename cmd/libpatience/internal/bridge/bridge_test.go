package bridge

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

// The Python package's tests cover ordinary use. These cover what it cannot ask.

const openOne = `{"op": "environments", "request": {"game": "thieves-of-egypt", "split": "train", "num_envs": 1}}`

func region[T any](n int) Region {
	s := make([]T, n)
	return Region{unsafe.Pointer(&s[0]), uintptr(n) * unsafe.Sizeof(s[0])}
}

// resetOne returns a library whose handle 1 is an environment that has been reset.
func resetOne(t testing.TB) (*Library, Memory) {
	game, err := engine.Load("thieves-of-egypt")
	if err != nil {
		t.Fatal(err)
	}
	l, m := new(Library), Memory{
		Actions: region[int](1), Outcomes: region[outcome](1),
		Observations: region[float32](env.NewDenseSpace(game).Len()), Masks: region[bool](env.NewActionSpace(game).Len()),
	}
	l.Call(0, []byte(openOne), nil)
	if a := string(l.Call(1, []byte(`{"op": "reset"}`), &m)); a != `{"value":null}` {
		t.Fatal(a)
	}
	return l, m
}

func TestFaultsBecomeAnswers(t *testing.T) {
	l, m := resetOne(t)
	short, odd := m, m
	short.Observations.Size--
	odd.Actions.Data = unsafe.Add(region[int](2).Data, 1)
	broken := l.add(new(environments))
	for want, got := range map[string][]byte{
		`buffer for observations must be`:        l.Quick(1, Step, &short),
		`buffer for actions must be 8 aligned`:   l.Quick(1, Step, &odd),
		`buffer for the picture`:                 l.Call(1, []byte(`{"op": "picture"}`), &m),
		`no environment 1`:                       l.Call(1, []byte(`{"op": "text", "request": {"slot": 1}}`), nil),
		`unknown operation 99`:                   l.Quick(1, 99, &m),
		`unknown operation`:                      l.Call(1, []byte(`{"op": "fly"}`), nil),
		`"pool must be of type int, not string"`: l.Call(0, []byte(`{"op": "environments", "request": {"pool": "x"}}`), nil),
		`"kind":"closed"`:                        l.Quick(9, Step, &m),
		`"kind":"panic"`:                         l.Call(broken, []byte(`{"op": "text"}`), nil),
		`unknown field \"slot\"`:                 l.Call(1, []byte(`{"op": "save", "request": {"slot": 0}}`), nil),
		`is for *bridge.evaluation`:              l.Call(1, []byte(`{"op": "finish"}`), nil),
		`nil pointer dereference`:                l.Quick(1, Step, nil),
	} {
		if !strings.Contains(string(got), want) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if failure := l.Quick(1, Step, &m); failure != nil {
		t.Errorf("after the faults, a step gave %s", failure)
	}
}

func TestAClosedJobClosesWhatItOpened(t *testing.T) {
	var l Library
	j := l.start(0, &message{Op: "environments", Job: -1, Request: []byte(`{"game": "thieves-of-egypt", "split": "train", "num_envs": 1}`)})
	if <-j.done; j.err != nil {
		t.Fatal(j.err)
	}
	l.Quick(-1, Close, nil)
	for _, handle := range []int64{-1, 1} {
		for began := time.Now(); !strings.Contains(string(l.Call(handle, []byte(`{"op": "text"}`), nil)), `"kind":"closed"`); {
			if time.Since(began) > 10*time.Second {
				t.Fatalf("object %d is still open", handle)
			}
			time.Sleep(time.Millisecond)
		}
	}
}

func TestStepDoesNotAllocate(t *testing.T) {
	l, m := resetOne(t)
	if n := testing.AllocsPerRun(40, func() {
		if failure := l.Quick(1, Step, &m); failure != nil { // a draw
			t.Fatal(string(failure))
		}
	}); n > 0 {
		t.Errorf("%v allocations a step", n)
	}
}

func FuzzCall(f *testing.F) {
	f.Add(`{"op": "reset", "request": {"seed": 3, "deal": {"game": "thieves-of-egypt", "tableau": [["AS"]]}}}`)
	f.Add(`{"op": "restore", "request": {"state": "{\"version\": 1}"}}`)
	f.Add(`{"op": "text", "request": {"slot": 0}}`)
	f.Add(`{"op": "reset", "request": {"deal": "shuffled/train/0/1", "moves": -1}}`)
	f.Add(`{"op": "macros", "request": {"valuer": 1}}`)
	f.Fuzz(func(t *testing.T, text string) {
		l, m := resetOne(t)
		var a answer
		if err := json.Unmarshal(l.Call(1, []byte(text), &m), &a); err != nil || a.Kind == "panic" {
			t.Fatal(err, a.Error)
		}
	})
}
