package workspace

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/internal/reading"
)

// draftReader reads the rows of a draft. The line of an expanded step is the number of its row, counted from 1 in
// the order of AllSteps, and so leads from a reading or a problem back to it. The start and the goal have line 0.
type draftReader struct {
	rows   []row
	byLine []*catalog.Reading
	// waiting counts the open suggestions by the path of a skill.
	waiting map[string]int
}

// expand returns what a list of rows is in a run, and a Reading for each that has only its place yet.
func (r *draftReader) expand(written []journey.Step) (steps []journey.Step, readings []catalog.Reading) {
	readings = make([]catalog.Reading, len(written))
	for index, step := range written {
		line, own := len(r.byLine), &readings[index]
		row, counted := r.rows[line-1], map[string]bool{}
		r.byLine, *own = append(r.byLine, own), catalog.Reading{First: len(steps), Count: len(row.steps), Problem: row.problem}
		expanded := project.Replaced(journey.Journey{Steps: row.steps}, func(inner journey.Step) []journey.Step {
			if step.Skill != "" && !counted[inner.Origin.File] {
				counted[inner.Origin.File], own.Suggestions = true, own.Suggestions+r.waiting[inner.Origin.File]
			}
			inner.Origin.Line = line
			return []journey.Step{inner}
		}).Steps
		if step.Form != nil {
			inside := *step.Form
			inside.Steps, own.Steps = r.expand(step.Form.Steps)
			inside.Else, own.Else = r.expand(step.Form.Else)
			for i := range expanded {
				expanded[i].Form = &inside
			}
		}
		steps = append(steps, expanded...)
	}
	return steps, readings
}

func (s scope) read(l library, entry catalog.Entry, recordings map[string]journey.Recording, waiting map[string]int) (readings catalog.Readings, err error) {
	j := project.JourneyOf(entry.Document, entry.Path)
	r := draftReader{rows: l.rows(j), byLine: []*catalog.Reading{nil}, waiting: waiting}
	j.Steps, readings.Steps = r.expand(j.Steps)
	j.After, readings.After = r.expand(j.After)
	j.Expect.Origin.Line = len(r.byLine)
	job, err := s.job(j)
	if err != nil {
		return readings, err
	}
	readings.AllowsScripts = job.AllowScripts
	steps, sentences := reading.ForJob(job, recordings), len(j.Sentences())
	for index := range readings.Steps {
		if row := &readings.Steps[index]; j.IsTask(0) {
			row.First, row.Count = 0, min(row.Count, 1)
		}
	}
	for index := range readings.After {
		readings.After[index].First += sentences
	}
	describeAll(readings.Steps, steps)
	describeAll(readings.After, steps)
	if j.Goal != "" && len(readings.Steps) == 0 {
		readings.Goal = describe(&catalog.Reading{Count: 1}, steps)
	}
	if j.Expect.Text != "" {
		readings.Expect = describe(&catalog.Reading{First: sentences - 1, Count: 1}, steps)
	}
	r.byLine = append(r.byLine, readings.Expect)
	for _, problem := range s.problems(job) {
		// The start has no row of its own, so it borrows the first.
		var own *catalog.Reading
		if problem.line < len(r.byLine) {
			own = r.byLine[problem.line]
		}
		if row := cmp.Or(own, readings.Goal, r.byLine[1]); row != nil {
			row.Problem = cmp.Or(row.Problem, problem.text)
		}
	}
	return readings, nil
}

func describeAll(rows []catalog.Reading, steps []reading.Step) {
	for index := range rows {
		if row := describe(&rows[index], steps); row.Count == 1 {
			describeAll(row.Steps, steps[row.First].Steps)
			describeAll(row.Else, steps[row.First].Else)
		}
	}
}

// describe fills in a row from the costliest of its steps. Those inside an if or a loop speak for themselves, unless a skill hides them.
func describe(row *catalog.Reading, steps []reading.Step) *catalog.Reading {
	byCost := []journey.Source{journey.ByLiteral, journey.ByReplay, journey.ByModel}
	own := steps[row.First : row.First+row.Count]
	if len(row.Steps)+len(row.Else) == 0 {
		own = reading.All(own)
	}
	for _, step := range own {
		row.Stores = append(row.Stores, step.Stores()...)
		by, detail := journey.ByLiteral, ""
		if reason := step.OwnNeed(); reason != nil {
			by, detail = journey.ByModel, reason.Error()
		} else {
			var ops []string
			for _, op := range step.Plan() {
				ops = append(ops, op.String())
			}
			if detail = strings.Join(ops, "; "); step.Recording != nil {
				by = journey.ByReplay
			}
		}
		if step.Form != nil && by != journey.ByModel {
			detail = step.Text
		}
		if len(own) > 1 && by == journey.ByModel {
			detail = journey.Quote(step.Text) + ": " + detail
		} else if len(own) > 1 {
			detail = fmt.Sprint(len(own), " steps")
		}
		if slices.Index(byCost, by) > slices.Index(byCost, row.By) {
			row.By, row.Detail = by, detail
		}
		row.NeedsScripts = row.NeedsScripts || step.UsesHost()
	}
	return row
}

func isBlank(step catalog.Step) bool {
	return step.Form == nil && strings.TrimSpace(step.Text+step.Skill) == ""
}

// rowPattern finds the path of a step in that of a fault.
var rowPattern = regexp.MustCompile(`^(?:steps|after)\.\d+(?:\.(?:then|else|steps)\.\d+)*`)

// spreadOver puts back the blank rows that tidying took out, and adds the faults that it found.
func spreadOver(given catalog.Document, readings catalog.Readings, invalid catalog.Invalid) catalog.Readings {
	faults := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(invalid)) {
		path := rowPattern.FindString(key)
		faults[path] = cmp.Or(faults[path], invalid[key])
	}
	readings.Steps, readings.After = spread("steps", given.Steps, readings.Steps, faults), spread("after", given.After, readings.After, faults)
	return readings
}

func spread(path string, given []catalog.Step, tidied []catalog.Reading, faults map[string]string) []catalog.Reading {
	rows, next := make([]catalog.Reading, len(given)), 0
	if len(tidied) > 0 {
		next = tidied[0].First
	}
	for index, step := range given {
		row, at := catalog.Reading{First: next}, fmt.Sprint(path, ".", index)
		if !isBlank(step) && len(tidied) > 0 {
			row, tidied = tidied[0], tidied[1:]
		}
		for _, list := range step.Form.Lists() {
			inside := &row.Steps
			if list.Key == "else" {
				inside = &row.Else
			}
			*inside = spread(at+"."+list.Key, *list.Steps, *inside, faults)
		}
		row.Problem = cmp.Or(faults[at], row.Problem)
		rows[index], next = row, row.First+row.Count
	}
	return rows
}

// placedAsIn moves the faults of a tidied document's steps to where those were before the blank ones went.
func placedAsIn(given catalog.Document, err error) error {
	invalid, ok := errors.AsType[catalog.Invalid](err)
	if !ok {
		return err
	}
	var paths []string
	for path, step := range given.AllSteps() {
		if !isBlank(step) {
			paths = append(paths, path)
		}
	}
	tidied := given.Replaced(func(step catalog.Step) []catalog.Step { return slices.DeleteFunc([]catalog.Step{step}, isBlank) })
	fields := map[string]string{}
	for path := range tidied.AllSteps() {
		fields[path] = paths[len(fields)]
	}
	placed := catalog.Invalid{}
	for field, fault := range invalid {
		placed[cmp.Or(fields[field], field)] = fault
	}
	return placed
}
