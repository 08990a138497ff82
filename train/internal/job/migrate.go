package job

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/trainrun"
	"github.com/patience/patience/train/internal/checkpoint"
)

// ReadCheckpoint reads the checkpoint of the job's run. It fills in what those of earlier
// releases lack, so that the rest of the program knows one form.
func (j *Job) ReadCheckpoint() (*checkpoint.Checkpoint, error) {
	c, err := checkpoint.Read(j.Path(trainrun.CheckpointFile))
	if err != nil {
		return nil, err
	}
	// Where it is not said how much of a source was dealt without a gap, the nearest that is known is
	// the number of games that had ended.
	if n := j.Source.Len(); c.Whole == 0 {
		c.Whole = min(int(c.Episodes), n)
		for i := range c.Rows {
			c.Rows[i].Whole = min(int(c.Rows[i].Episodes), n)
		}
	}
	c.Identity, err = j.dropSampledHashes(c.Identity)
	return c, err
}

var sampledHash = regexp.MustCompile(`^\d+ deals of hash `)

// dropSampledHashes takes out of a fingerprint of release 4b90c0c the hashes of deals that still hold.
// Any that is left fails the check, since today's have other words.
func (j *Job) dropSampledHashes(parts []string) ([]string, error) {
	if !slices.ContainsFunc(parts, sampledHash.MatchString) {
		return parts, nil
	}
	for _, source := range j.finiteSources() {
		hash, err := sampleDeals(source)
		if err != nil {
			return nil, err
		}
		parts = slices.DeleteFunc(parts, func(part string) bool { return part == hash })
	}
	return parts, nil
}

// sampleDeals describes a finite source as that release did, by some of its deals.
func sampleDeals(source deals.Source) (string, error) {
	const mostDeals = 1000 // spread over a longer list
	n, h := source.Len(), sha256.New()
	for i := 0; i < n; i += 1 + n/mostDeals {
		deal, err := source.Deal(i)
		if err != nil {
			return "", err
		}
		h.Write([]byte(deal.DealHash()))
	}
	return fmt.Sprintf("%d deals of hash %.8x", n, h.Sum(nil)), nil
}
