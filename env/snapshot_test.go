package env_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"hash/crc32"
	"os"
	"strings"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
)

func TestRestoredEnvironmentPlaysAlike(t *testing.T) {
	eachGame(t, func(t *testing.T, g *engine.Game) {
		for _, c := range []env.Config{{Game: g, MaxSteps: 30}, {Game: g, MaxSteps: 30, Mask: env.MaskLegal, Thoughtful: true}} {
			e := started(c, 11)
			walk(e, 45, func() {
				restored := must(env.New(c))
				check(t, restored.UnmarshalBinary(must(e.MarshalBinary())))
				playAlike(t, e.Clone(), restored, 12)
			})
		}
	})
}

func TestRestoreGivenDealsAndIdleSteps(t *testing.T) {
	lenient, conceded := sorted.env(env.Config{Lenient: true}), dead.env(env.Config{})
	play(lenient, "t1-f draw")
	must(conceded.Step(env.ActionConcede))
	for _, e := range []*env.Env{lenient, conceded} {
		restored := must(env.New(e.Config()))
		check(t, restored.UnmarshalBinary(must(e.MarshalBinary())))
		playAlike(t, e, restored, 30)
	}
}

func TestRestoredVectorPlaysAlike(t *testing.T) {
	c := env.Config{Game: load(thieves), MaxSteps: 10}
	v, restored := must(env.NewVector(c, 3, 1)), must(env.NewVector(c, 3, 2))
	check(t, v.ResetSeed(2, &env.Batch{}))
	for range 15 {
		check(t, v.Step(make([]int, 3), &env.Batch{}))
	}
	check(t, restored.UnmarshalBinary(must(v.MarshalBinary())))
	for i := range v.Len() {
		playAlike(t, v.Env(i), restored.Env(i), 30)
	}
	check(t, restored.Reset(&env.Batch{}))
	check(t, restored.UnmarshalBinary(must(must(env.NewVector(c, 3, 1)).MarshalBinary())))
	if err := restored.Step(make([]int, 3), &env.Batch{}); !errors.Is(err, env.ErrNeedsReset) {
		t.Errorf("a vector restored to before its first reset gave %v", err)
	}
}

// fixture is a saved thirty-nine-steps-mini that every later release must open.
const fixture = "testdata/snapshot-v1.json"

func fixtureEnv() *env.Env { return must(env.New(env.Config{Game: load("thirty-nine-steps-mini")})) }

func TestVersion1StillOpens(t *testing.T) {
	e := fixtureEnv()
	check(t, e.UnmarshalBinary(must(os.ReadFile(fixture))))
	if info := e.Info(); info.Steps != 6 || info.Cards != 0 || info.End != env.Playing {
		t.Errorf("restored %+v", info)
	}
}

// sealed gives an altered snapshot a true checksum, so that later checks are reached.
func sealed(data []byte) []byte {
	var fields map[string]json.RawMessage
	if json.Unmarshal(data, &fields) != nil || fields == nil {
		return data
	}
	fields["crc32"] = must(json.Marshal(crc32.ChecksumIEEE(fields["slots"])))
	return must(json.Marshal(fields))
}

func TestBadSnapshotChangesNothing(t *testing.T) {
	good := must(os.ReadFile(fixture))
	alter := func(from, to string) []byte { return bytes.Replace(good, []byte(from), []byte(to), 1) }
	e := fixtureEnv()
	must(e.Reset())
	before := look(e)
	for want, data := range map[string][]byte{
		"unexpected end":             good[:len(good)/2],
		"reads version 1, not 2":     alter(`"version":1`, `"version":2`),
		"checksum":                   alter(`"next":1`, `"next":2`),
		"mask=legal":                 alter("mask=useful", "mask=legal"),
		"negative":                   sealed(alter(`"next":1`, `"next":-1`)),
		"not deal 5 of shuffled":     sealed(alter(`"index":0`, `"index":5`)),
		"missing AC":                 sealed(alter(`"AC"`, `"AD"`)),
		`move 1, "draw", cannot be`:  sealed(alter(`"moves":[`, `"moves":["draw",`)),
		`move 1, "none", cannot be`:  sealed(alter(`"moves":[`, `"moves":["none",`)),
		"holds 2 environments, not ": sealed(alter(`"slots":[`, `"slots":[{},`)),
	} {
		if err := e.UnmarshalBinary(data); err == nil || !strings.Contains(err.Error(), want) || !look(e).equal(before) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzSnapshot(f *testing.F) {
	blank := fixtureEnv()
	f.Add(must(os.ReadFile(fixture)))
	f.Add(must(blank.MarshalBinary()))
	f.Fuzz(func(t *testing.T, data []byte) {
		e, again := blank.Clone(), blank.Clone()
		if e.UnmarshalBinary(sealed(data)) != nil {
			return
		}
		check(t, again.UnmarshalBinary(must(e.MarshalBinary())))
		must(e.Reset())
		must(again.Reset())
		playAlike(t, e, again, 3)
	})
}
