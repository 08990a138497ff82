package team

import "time"

const (
	// A team is judged over so many runs, and rests if one thread did a quarter of them alone.
	trial = 32
	// stallWeight is the runs that a wait for a helper that lost its core counts for.
	stallWeight = 4
	// Helpers no longer wait for the next run once they have so often in a row waited in vain.
	mostVainWaits = 4
	// A rest doubles, from leastRest to mostRest, for as long as the trials between rests fail.
	leastRest = 2 * time.Millisecond
	mostRest  = 256 * time.Millisecond
)

// A pacer finds out whether helpers get the cores that they need, by whether they help.
type pacer struct {
	runs, misses int // of the present trial
	vainWaits    int
	rest         time.Duration
	ended        time.Time // the last shared run
	until        time.Time // the end of the rest
}

// resting reports whether the caller is to do the next run alone.
func (p *pacer) resting() bool { return !p.until.IsZero() && time.Now().Before(p.until) }

// worthLingering reports whether, by the gaps up to a run that begins now, another may soon follow it.
func (p *pacer) worthLingering(now time.Time) bool {
	if p.vainWaits++; now.Sub(p.ended) < linger {
		p.vainWaits = 0
	}
	return p.vainWaits < mostVainWaits
}

// record counts a shared run: whether the caller and a helper both had a part in it, and
// whether a helper held it up.
func (p *pacer) record(shared, stalled bool) {
	p.ended, p.until = time.Now(), time.Time{}
	if stalled {
		p.misses += stallWeight
	} else if !shared {
		p.misses++
	}
	switch p.runs++; {
	case p.misses >= trial/4:
		p.rest = min(max(2*p.rest, leastRest), mostRest)
		p.runs, p.misses, p.until = 0, 0, p.ended.Add(p.rest)
	case p.runs == trial:
		p.runs, p.misses, p.rest = 0, 0, p.rest/2
	}
}
