package job

import (
	"slices"
	"sync"
	"testing"

	"github.com/patience/patience/train/learn"
)

type toyConfig struct {
	Sizes []int `toml:"sizes"`
}

func (c toyConfig) Check() error { return learn.Within("sizes", len(c.Sizes), 1, 2) }

func toyDefaults() toyConfig                               { return toyConfig{Sizes: []int{1, 2}} }
func newToy(learn.Setup, toyConfig) (learn.Learner, error) { return nil, nil }

var registerToy = sync.OnceValue(func() error { return Register("toy", toyDefaults, newToy) })

func TestRegisterRefusesWhatCouldNotWork(t *testing.T) {
	for _, name := range []string{"td", "seed", "test", "games"} {
		wantError(t, Register(name, toyDefaults, newToy), "the name is taken")
	}
	wantError(t, Register("a.b", toyDefaults, newToy), "a name is")
	wantError(t, Register("mine", nil, newToy), "needs a struct of settings")
	wantError(t, Register("mine", func() *toyConfig { return nil }, func(learn.Setup, *toyConfig) (learn.Learner, error) { return nil, nil }),
		"needs a struct of settings")
}

func TestARegisteredAlgorithmHasATableInEachGame(t *testing.T) {
	must(t, registerToy())
	list, err := resolve("algo = 'toy'\n[[games]]\ntoy.sizes = [7]\n[[games]]", nil)
	must(t, err)
	for i, want := range [][]int{{7}, {1, 2}} {
		if got := list[i].tables["toy"].(*toyConfig).Sizes; !slices.Equal(got, want) {
			t.Errorf("game %d has the sizes %v, want %v", i, got, want)
		}
	}
	wantError(t, SameRun(list[:1], list[1:]), "it began with toy.sizes = [7], not toy.sizes = [1, 2]")
	_, err = resolve("algo = 'toy'\n[toy]\nsize = [1]", nil)
	wantError(t, err, `c.toml:3: unknown key "size"; did you mean "sizes"?`)
	_, err = resolve("algo = 'toy'\n[toy]\nsizes = []", nil)
	wantError(t, err, "c.toml:3: toy.sizes: must be from 1 to 2")
	_, err = Prepare(Request{Overrides: map[string]any{"algo": "toy"}})
	wantError(t, err, "no agent plays the models of toy")
}
