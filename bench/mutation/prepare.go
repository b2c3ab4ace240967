package main

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// patientTimeout is for the runs that are not measured.
const patientTimeout = 20 * time.Second

// prepare records each course on the unchanged app, and proves that both its forms pass there with the same requests.
func (p player) prepare(ctx context.Context, courses []*course) error {
	p.timeout = max(p.timeout, patientTimeout)
	model := httptest.NewServer(scriptedModel(courses))
	defer model.Close()
	var lessons, controls []trial
	for _, c := range courses {
		lessons = append(lessons, trial{course: c, form: recorded})
		controls = append(controls, trial{course: c, form: literal}, trial{course: c, form: recorded})
	}
	taught, err := p.play(ctx, lessons, "--lock", "--mode", "auto", "--model", "local/scripted", "--model-url", model.URL)
	for _, result := range taught {
		result.course.unchanged = result.seen
		var lockErr error
		if result.course.lock, lockErr = os.ReadFile(filepath.Join(result.folder, lockFile)); lockErr != nil {
			err = errors.Join(err, fmt.Errorf("%s was not recorded: %s", result.course.Name, result.Reason))
		}
	}
	if err != nil {
		return err
	}
	results, err := p.play(ctx, controls, "--mode", "offline")
	for _, result := range results {
		isOtherwise := slices.ContainsFunc(result.Steps, func(s reportedStep) bool { return s.By != string(result.form) })
		if result.Status != "passed" || result.finding() != noEffect || isOtherwise {
			err = errors.Join(err, fmt.Errorf("on the unchanged app, by %v: %s", result.Steps, result.explanation()))
		}
		if result.form == literal {
			// Requests that were sent together may arrive in any order, and a mutation's place must not depend on that.
			result.course.unchanged = result.seen
			slices.Sort(result.course.unchanged.requests)
		}
	}
	return err
}

// proveJudge runs journeys that are wrong on purpose, so that a judge that sees nothing cannot report a clean result.
func (p player) proveJudge(ctx context.Context, courses []*course) error {
	at := slices.IndexFunc(courses, func(c *course) bool { return c.Name == "rows" })
	if at < 0 {
		return nil
	}
	reworded := func(index int, sentence string) *course {
		c := *courses[at]
		c.Tasks = []task{{Steps: c.steps()}}
		c.Tasks[0].Steps[index].Do = sentence
		return &c
	}
	hidden := mutation{Kind: "hidden-messages", Variant: "display-none", Breaks: true, Place: 2}
	results, err := p.play(ctx, []trial{
		{course: reworded(0, "Click Delete in the row for Anna Berg"), form: literal},
		{reworded(1, `I should see "Ann Berg"`), literal, hidden},
	}, "--mode", "offline")
	if err != nil {
		return err
	}
	for i, want := range []finding{wrongAction, falsePass} {
		if results[i].finding() != want {
			return fmt.Errorf("the judge missed a planted %s: %s", want, results[i].explanation())
		}
	}
	return nil
}
