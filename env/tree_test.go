package env_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/patience/patience/engine"
	"github.com/patience/patience/env"
	"github.com/patience/patience/internal/macro"
)

func treeOf(envs ...*env.Env) *env.Tree { return must(env.NewTree(envs, env.TreeOptions{})) }

func describe(t *testing.T, tree *env.Tree, kind env.Observation, nodes ...int) ([]env.Node, *env.Observations) {
	t.Helper()
	about, o := make([]env.Node, len(nodes)), kind.Space(tree.Game()).New(len(nodes))
	check(t, tree.Observe(nodes, about, o))
	return about, o
}

func TestTreeLinesLeadToWhatTheirNodesShow(t *testing.T) {
	eachGame(t, func(t *testing.T, g *engine.Game) {
		c := macros(g)
		c.Actions, c.Mask = env.ActionsOrdinary, env.MaskLegal
		rng := newRand(2)
		for range 12 {
			c.Thoughtful = !c.Thoughtful
			e := started(c, rng.Uint64())
			tree := treeOf(e)
			for node, depth := 0, 0; depth < 80; depth++ {
				children := must(tree.Expand(nil, []int{node}))
				if len(children) == 0 {
					break
				}
				parent := node
				node = children[rng.IntN(len(children))]
				v := *e.View()
				for _, action := range must(tree.Line(node)) {
					m := e.ActionSpace().Move(&v, action)
					if m == engine.NoMove {
						t.Fatalf("action %d is illegal in\n%v", action, v)
					}
					v.Do(m)
				}
				for _, kind := range []env.Observation{env.ObservationCards, env.ObservationBuried, env.ObservationSparse} {
					about, got := describe(t, tree, kind, node)
					want := got.Space.New(1)
					if want.Write(0, &v); !reflect.DeepEqual(got, want) {
						t.Fatalf("at depth %d, %s is not that of\n%v", depth, kind, v)
					}
					if n := about[0]; n.Parent != parent || n.Won != v.Won() || n.Cards != v.Home() || n.Blind != (v.WasteTop() == engine.FaceDown) {
						t.Fatalf("%+v does not describe\n%v", n, v)
					}
				}
			}
		}
	})
}

func TestTreeHasEveryChoiceAndTheMacroActionsAmongThem(t *testing.T) {
	eachGame(t, func(t *testing.T, g *engine.Game) {
		e := started(macros(g), 3)
		walk(e, 400, func() {
			if e.Info().End != env.Playing {
				return
			}
			tree, actions := treeOf(e), []int{}
			children := must(tree.Expand(nil, []int{0}))
			if _, root := describe(t, tree, env.ObservationFeatures, 0); !reflect.DeepEqual(root, observe(e, env.ObservationFeatures)) {
				t.Fatal("the root's features are not the environment's")
			}
			for _, child := range children {
				action := must(tree.Action(child))
				if action < 0 {
					continue
				}
				after := e.Clone()
				must(after.Step(action))
				actions = append(actions, action)
				for _, kind := range []env.Observation{env.ObservationCards, env.ObservationFeatures} {
					if about, o := describe(t, tree, kind, child); !about[0].Blind && !reflect.DeepEqual(o, observe(after, kind)) {
						t.Fatalf("%s of the child of %s are not those after that action, in\n%v", kind, e.ActionSpace().Name(action), e.View())
					}
				}
			}
			if slices.Sort(actions); len(children) > 0 && !slices.Equal(actions, e.Actions(nil)) {
				t.Fatalf("the tree has the actions %v, and the mask %v", actions, e.Actions(nil))
			}
			if e.Undecided() {
				if _, err := tree.Line(tree.Len() - 1); err == nil && len(children) > 0 {
					t.Fatal("a line of ordinary actions starts from open suits")
				}
				return
			}
			var plain macro.Tree
			choices := 0
			for range plain.Choices(new(plain.Reset(e.View()))) {
				choices++
			}
			if choices != len(children) {
				t.Fatalf("%d children for %d choices", len(children), choices)
			}
		})
	})
}

func TestTreeKnowsNothingOfTheUnseenCards(t *testing.T) {
	e := started(env.Config{Game: load(thieves), Mask: env.MaskLegal}, 4)
	var seen []*env.Observations
	for _, tree := range []*env.Tree{treeOf(e), treeOf(must(e.Resample(1)))} {
		var all []int
		for level := []int{0}; len(level) > 0 && len(all) < 2000; all = append(all, level...) {
			level = must(tree.Expand(nil, level))
		}
		about, o := describe(t, tree, env.ObservationCards, all...)
		if seen = append(seen, o); !slices.ContainsFunc(about, func(n env.Node) bool { return n.Blind }) {
			t.Fatal("no card was drawn")
		}
	}
	if !reflect.DeepEqual(seen[0], seen[1]) {
		t.Error("the trees differ")
	}
}

func TestTreeKeysJoinTranspositionsAlone(t *testing.T) {
	tree, level := treeOf(started(macros(load(steps39)), 5)), []int{0}
	for range 4 {
		level = must(tree.Expand(nil, level))
	}
	about, _ := describe(t, tree, env.ObservationCards, level...)
	prints, keys := map[macro.Fingerprint]uint64{}, map[uint64]bool{}
	for i, node := range level {
		owner, p, _ := tree.At(node)
		if key, ok := prints[owner.Fingerprint(p)]; ok && key != about[i].Key {
			t.Fatal("one position has two keys")
		}
		prints[owner.Fingerprint(p)], keys[about[i].Key] = about[i].Key, true
	}
	if len(keys) != len(prints) || len(keys) == len(level) {
		t.Errorf("%d nodes are %d positions, with %d keys", len(level), len(prints), len(keys))
	}
}

func TestFullTreeRefusesAndStaysAsItWas(t *testing.T) {
	e := started(macros(load(steps39)), 6)
	tree, roomy := must(env.NewTree([]*env.Env{e}, env.TreeOptions{MaxNodes: 300})), treeOf(e)
	level := []int{0}
	for {
		size := tree.Len()
		next, err := tree.Expand(nil, level)
		if err != nil {
			if !errors.Is(err, env.ErrTreeFull) || !strings.Contains(err.Error(), "300") || tree.Len() != size {
				t.Fatalf("with %d nodes, and %d before: %v", tree.Len(), size, err)
			}
			break
		}
		must(roomy.Expand(nil, level))
		level = next
	}
	last := level[len(level)-1:]
	got, want := must(tree.Expand(nil, last)), must(roomy.Expand(nil, last))
	if again := must(tree.Expand(nil, last)); !slices.Equal(got, want) || !slices.Equal(again, got) {
		t.Errorf("the children are %v and then %v, not %v", got, again, want)
	}
	for _, node := range []int{-1, tree.Len()} {
		if _, err := tree.Expand(nil, []int{node}); err == nil {
			t.Errorf("node %d was expanded", node)
		}
	}
	if _, err := env.NewTree([]*env.Env{must(env.New(e.Config()))}, env.TreeOptions{}); !errors.Is(err, env.ErrNeedsReset) {
		t.Errorf("before a reset: %v", err)
	}
}

func TestTreeRefusesALineThatTheUsefulMaskWouldCut(t *testing.T) {
	c, rng, refused := macros(load(steps39)), newRand(7), 0
	c.Actions = env.ActionsOrdinary
	for seed := range uint64(150) {
		e := started(c, seed)
		tree, node := treeOf(e), 0
		for children := []int{0}; len(children) > 0; children = must(tree.Expand(nil, []int{node})) {
			node = children[rng.IntN(len(children))]
		}
		line, err := tree.Line(node)
		if err != nil {
			refused++
		}
		for _, action := range line {
			must(e.Step(action))
		}
	}
	if refused == 0 {
		t.Error("no line was refused")
	}
}

func TestTokensFrameTheirGroupsWithinTheSpace(t *testing.T) {
	eachGame(t, func(t *testing.T, g *engine.Game) {
		c := macros(g)
		c.Thoughtful = true
		e := started(c, 8)
		walk(e, 1000, func() {
			o := observe(e, env.ObservationFeatures)
			row := o.Tokens
			end := slices.Index(row, env.TokenEnd)
			piles := 0
			for _, token := range row {
				if token == env.TokenGroup {
					piles++
				}
			}
			if int(row[0]) != env.TokenHome+e.Info().Cards || row[2] != env.TokenGroup || piles != g.NumPiles() ||
				slices.Contains(row[:end], env.TokenPad) || slices.Max(row[end:]) != env.TokenEnd || int(slices.Max(row)) >= o.Space.Limit() {
				t.Fatalf("the row is %v", row)
			}
		})
	})
}
