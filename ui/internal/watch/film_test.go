package watch

import (
	"path"
	"slices"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

var box = &journey.Rect{X: .1, Y: .2, Width: .3, Height: .1}

func clicked(text, before, after string) journey.StepResult {
	return journey.StepResult{Text: text, Status: journey.Passed, Evidence: []journey.Evidence{
		{Op: journey.Click, Caption: text, Status: journey.Passed, Before: before, Picture: after, Box: box},
	}}
}

func broken(text string, op journey.Kind, picture string) journey.StepResult {
	return journey.StepResult{Text: text, Status: journey.Failed, Evidence: []journey.Evidence{
		{Op: op, Caption: text, Status: journey.Failed, Picture: picture, Box: box},
	}}
}

func TestTheBoxLiesOnThePictureThatItWasMeasuredIn(t *testing.T) {
	result := journey.Result{Screenshot: "end", Steps: []journey.StepResult{
		clicked("Click Pay", "before", "after"), broken("See Paid", journey.Expect, "check"), {Status: journey.Skipped},
	}}
	film := filmOf(result)
	var all, boxed []string
	for _, each := range film {
		all = append(all, path.Base(each.Address))
		if each.Box != nil {
			boxed = append(boxed, path.Base(each.Address))
		}
	}
	if !slices.Equal(all, []string{"before", "after", "check", "end"}) || !slices.Equal(boxed, []string{"before", "check"}) {
		t.Errorf("pictures %v, with boxes on %v", all, boxed)
	}
	if keys := keyFrames(result, film); len(keys) != 2 || keys[0] != 1 || keys[1] != 2 {
		t.Errorf("the steps open on %v", keys)
	}
}

func TestTheLastPassIsShownAtTheSameStepWhereverItHasMoved(t *testing.T) {
	passed := journey.Result{Steps: []journey.StepResult{
		clicked("Click Next", "first", "x"), clicked("Click Next", "second", "y"), {Text: "Click Help", Status: journey.Passed},
	}}
	added, next := clicked("Click Accept", "a", "b"), clicked("Click Next", "c", "d")
	for name, test := range map[string]struct {
		steps   []journey.StepResult
		step    int
		picture string
	}{
		"after a new step":  {[]journey.StepResult{added, broken("Click Next", journey.Click, "now")}, 0, "first"},
		"a repeat":          {[]journey.StepResult{added, next, broken("Click Next", journey.Click, "now")}, 1, "second"},
		"one more repeat":   {[]journey.StepResult{next, next, broken("Click Next", journey.Click, "now")}, -1, ""},
		"reworded":          {[]journey.StepResult{broken("Click Onward", journey.Click, "now")}, -1, ""},
		"no picture, then":  {[]journey.StepResult{broken("Click Help", journey.Click, "now")}, 2, ""},
		"no picture, today": {[]journey.StepResult{broken("Click Next", journey.Click, "")}, 0, "x"},
	} {
		found, picture := compare(journey.Result{Steps: test.steps}, passed), ""
		if found.Then != nil {
			picture = path.Base(found.Then.Address)
		}
		if found.Step != test.step || picture != test.picture {
			t.Errorf("%s: step %d with picture %q", name, found.Step, picture)
		}
	}
}

func TestSkippedJourneysAreNotCountedAsRun(t *testing.T) {
	type counts = map[journey.Status]int
	for want, batch := range map[string]catalog.Batch{
		"2 journeys passed":              {Status: journey.Passed, Total: 3, Counts: counts{journey.Passed: 2, journey.Skipped: 1}},
		"1 of 2 journeys failed":         {Status: journey.Failed, Total: 3, Counts: counts{journey.Passed: 1, journey.Failed: 1, journey.Skipped: 1}},
		"0 of 2 journeys done":           {Status: journey.Running, Total: 3, Counts: counts{journey.Running: 1, journey.Queued: 1, journey.Skipped: 1}},
		"No verdict for 1 of 2 journeys": {Status: journey.Indeterminate, Total: 2, Counts: counts{journey.Passed: 1, journey.Indeterminate: 1}},
		"Nothing was run":                {Status: journey.Skipped, Total: 1, Counts: counts{journey.Skipped: 1}},
	} {
		batch.Deciding = batch.Counts
		if got := batchHeadline(batch); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
