package team

import "testing"

func TestRestsGrowWhileHelpersFailAndShrinkWhenTheyHelp(t *testing.T) {
	var p pacer
	runs := func(n int, shared, stalled bool) {
		for range n {
			p.record(shared, stalled)
		}
	}
	for range 10 { // a helper that is late now and then
		runs(trial-3, true, false)
		runs(3, false, false)
	}
	if p.rest != 0 || p.resting() {
		t.Errorf("a team that works well rests for %v", p.rest)
	}
	if runs(trial/4, false, false); p.until.Sub(p.ended) != leastRest {
		t.Errorf("with no help, the first rest is %v", p.until.Sub(p.ended))
	}
	if runs(40, true, true); p.until.Sub(p.ended) != mostRest {
		t.Errorf("after many stalls, the rest is %v", p.until.Sub(p.ended))
	}
	if runs(2*trial, true, false); p.rest != mostRest/4 || p.resting() {
		t.Errorf("after two good trials, the rest is %v", p.rest)
	}
}

func TestHelpersLingerOnlyWhileRunsFollowClosely(t *testing.T) {
	var p pacer
	for i := 1; i <= mostVainWaits; i++ {
		if got := p.worthLingering(p.ended.Add(2 * linger)); got != (i < mostVainWaits) {
			t.Errorf("after %d long gaps: %t", i, got)
		}
	}
	if !p.worthLingering(p.ended.Add(linger / 2)) {
		t.Error("a short gap changed nothing")
	}
}
