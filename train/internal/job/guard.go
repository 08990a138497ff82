package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/patience/patience/engine/deals"
	"github.com/patience/patience/internal/files/userfile"
	"github.com/patience/patience/internal/seen"
)

// guardTests refuses a job that would learn from test deals, or choose its model on them, unless
// its config allows that. Its models are then marked.
func (j *Job) guardTests() error {
	err := j.findTests()
	bad, found := errors.AsType[*userfile.KeyError](err)
	switch {
	case !found || !errors.Is(err, seen.ErrTestDeals):
		return err
	case j.AllowTestDeals:
		j.UsesTests = true
		return nil
	}
	return userfile.InKey(bad.Key, fmt.Errorf("%w; use deals that were made with --split train or validation, "+
		"or allow these with --allow-test-deals (allow_test_deals = true), which every table of the model will say", bad.Err))
}

// findTests reports the first key by which test deals would come in. The deals of the closing
// table are test deals, whatever their source.
func (j *Job) findTests() error {
	ctx, tests := context.Background(), &seen.Tests{Game: j.Game}
	for _, source := range j.TestDeals {
		if err := tests.Add(source, j.Test.Episodes); err != nil {
			return err
		}
	}
	training := j.members
	if j.mix == nil {
		training = []deals.Source{j.Source}
	}
	for _, source := range training {
		key := "deals"
		if deals.OriginOf(source).Split == deals.Test {
			key = "split"
		}
		if err := tests.Check(ctx, source, 0); err != nil {
			return userfile.InKey(key, err)
		}
	}
	// A sweep ranks its settings on these deals even if its runs do not validate, and may take more of them.
	validated := cmp.Or(j.Validation.Episodes, Defaults().Validation.Episodes)
	if deals.OriginOf(j.ValidationDeals).Kind == deals.KindFile {
		validated = j.ValidationDeals.Len()
	}
	if err := tests.Check(ctx, j.ValidationDeals, validated); err != nil {
		return userfile.InKey("validation.deals", err)
	}
	if j.teacher.TestDeals {
		return userfile.InKey(j.Algo+".teacher", errTaught(j.teacher.Name))
	}
	if j.Parent == nil {
		return nil
	}
	taught, err := tests.Taught(j.Parent)
	if taught {
		err = errTaught(j.Init)
	}
	return userfile.InKey("init", err)
}

func errTaught(name string) error {
	return fmt.Errorf("%w, and %s has learned from some", seen.ErrTestDeals, name)
}
