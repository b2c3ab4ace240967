// Package heal brings the suggestions of runs to the files of journeys and skills.
//
// A run may come from anywhere, so it only ever picks among the steps of
// journeys that have been loaded. No path in it is opened.
package heal

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"approxima/internal/journey"
	"approxima/internal/literal"
	"approxima/internal/project"
)

// mostSteps is how many steps may take the place of one.
const mostSteps = 100

// Run is a run of a journey, with the journey as its files have it now.
type Run struct {
	Job    journey.Job
	Result journey.Result
}

// Change is one suggestion, with all the places where it applies.
type Change struct {
	journey.Suggestion
	Places []*Place
	Diff   []string
}

// Place is a step in a file.
type Place struct {
	spot
	// Name is the file's path as it was given, and Skill the skill that it holds, if any.
	Name, Skill string
	// Changes has several where runs disagree.
	Changes []*Change
}

type spot struct {
	// Identity is project.Identity of the file.
	Identity string
	Line     int
	text     string
}

func (p *Place) String() string {
	if p.Skill != "" {
		return fmt.Sprintf("%s:%d (skill %s)", p.Name, p.Line, journey.Quote(p.Skill))
	}
	return fmt.Sprintf("%s:%d", p.Name, p.Line)
}

// Offer is what some runs suggest.
type Offer struct {
	Changes []*Change
	// Notes tell of the suggestions that are withdrawn.
	Notes []string
	// Dismissed and Applied count those that need no word.
	Dismissed, Applied int

	changes    map[string]*Change
	places     map[spot]*Place
	files      map[string]*project.File
	identities map[string]string
}

// Gather joins the suggestions of runs, and withdraws those that no longer fit.
func Gather(runs []Run) *Offer {
	o := &Offer{changes: map[string]*Change{}, places: map[spot]*Place{}, files: map[string]*project.File{}, identities: map[string]string{}}
	noted := map[string]bool{}
	for _, run := range runs {
		now := stepsOf(run)
		for _, suggestion := range run.Result.Suggestions {
			step, isThere := now.find(suggestion)
			var err error
			switch {
			case slices.Contains(run.Job.Dismissed, suggestion.ID()):
				o.Dismissed++
			case isThere:
				err = o.add(suggestion, step)
			case now.hasAll(suggestion):
				o.Applied++
			default:
				err = errors.New("the step has changed since the run")
			}
			if err == nil {
				continue
			}
			note := fmt.Sprintf("%s: the suggestion for %s is withdrawn: %v", cmp.Or(step.Origin.File, run.Job.Journey.File), journey.Quote(suggestion.Step), err)
			if !noted[note] {
				noted[note], o.Notes = true, append(o.Notes, note)
			}
		}
	}
	return o
}

func (o *Offer) spotOf(step journey.Step) spot {
	if o.identities[step.Origin.File] == "" {
		o.identities[step.Origin.File] = project.Identity(step.Origin.File)
	}
	return spot{o.identities[step.Origin.File], step.Origin.Line, step.Text}
}

func (o *Offer) add(suggestion journey.Suggestion, step journey.Step) error {
	changesExpectation, err := vet(suggestion)
	if err != nil {
		return err
	}
	at := o.spotOf(step)
	if o.files[at.Identity] == nil {
		if o.files[at.Identity], err = project.OpenFile(step.Origin.File); err != nil {
			return err
		}
	}
	diff, err := o.files[at.Identity].Diff(project.Rewording{Line: at.Line, Step: step.Text, Steps: suggestion.Steps})
	if err != nil {
		return err
	}
	key := fmt.Sprintf("%q%q", suggestion.Step, suggestion.Steps)
	if o.changes[key] == nil {
		o.changes[key] = &Change{Suggestion: suggestion, Diff: diff}
		o.Changes = append(o.Changes, o.changes[key])
	}
	if o.places[at] == nil {
		o.places[at] = &Place{spot: at, Name: step.Origin.File, Skill: step.Origin.Skill}
	}
	change, place := o.changes[key], o.places[at]
	change.ChangesExpectation = change.ChangesExpectation || changesExpectation
	if !slices.Contains(place.Changes, change) {
		change.Places, place.Changes = append(change.Places, place), append(place.Changes, change)
	}
	return nil
}

// vet reads a suggestion for itself, since a report may say anything of it.
func vet(s journey.Suggestion) (changesExpectation bool, err error) {
	if len(s.Steps) == 0 || len(s.Steps) > mostSteps {
		return false, fmt.Errorf("it must have from 1 to %d steps", mostSteps)
	}
	var proposed []journey.Plan
	for _, text := range s.Steps {
		readings, refusal := readingsOf(text)
		if refusal != nil || text != strings.TrimSpace(text) || strings.ContainsFunc(text, func(c rune) bool { return !unicode.IsPrint(c) }) {
			return false, errors.New("it has a step that the built-in reader does not take")
		}
		proposed = append(proposed, readings[0])
	}
	plan := slices.Concat(proposed...)
	checks := checksIn(plan)
	isFlagged := s.ChangesExpectation || s.Kind != journey.Renamed && s.Kind != journey.Precise
	original, refusal := readingsOf(s.Step)
	switch {
	case refusal != nil:
		return isFlagged || len(checks) == len(plan) || len(checks) == 0, nil
	case len(checks) < len(checksIn(original[0])):
		return false, errors.New("it would drop a check")
	default:
		return isFlagged || !slices.ContainsFunc(original, func(reading journey.Plan) bool { return slices.Equal(checksIn(reading), checks) }), nil
	}
}

// readingsOf also takes what only a closing check may say.
func readingsOf(text string) ([]journey.Plan, error) {
	if readings, refusal := literal.Read(text); refusal == nil {
		return readings, nil
	}
	return literal.ReadCheck(text)
}

// checksIn words each check of a plan, and each value that it remembers for one.
func checksIn(plan journey.Plan) []string {
	var checks []string
	for _, op := range plan {
		if op.Check != nil {
			checks = append(checks, fmt.Sprint(op, op.Check.Subject, op.Check.Lapses))
		}
	}
	return checks
}
