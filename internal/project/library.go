package project

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/skills"
)

// library is a folder of skills. A faulty file in it matters only once it is used.
type library struct {
	folder         string
	byName, byFile map[string][]written
	names          []string
	// unreadable has the first problem of each faulty file, any of which may hide a name.
	unreadable []Problem
}

func newLibrary(folder string) *library {
	return &library{folder: folder, byName: map[string][]written{}, byFile: map[string][]written{}}
}

func readLibrary(files tree, folder string) *library {
	l := newLibrary(folder)
	if folder == "" || !files.isFolder(folder) {
		return l
	}
	var found []string
	found, l.unreadable = files.walk(folder, map[string]bool{})
	for _, file := range found {
		l.add(readJourney(files, file))
	}
	return l
}

func (l *library) add(skill written) {
	if len(skill.problems) > 0 {
		l.unreadable = append(l.unreadable, skill.problems[0])
	} else if len(skill.Sentences()) == 0 && skill.Start == "" {
		// A journey that went on without it could pass with the skill's work undone.
		skill.problems = []Problem{{skill.File, 1, "the skill has no steps", "Add steps, a goal or an expect"}}
	}
	skill.Journey = skill.asSkill()
	name, fileName := skills.Key(skill.Name), SkillFileKey(stem(skill.File))
	l.byName[name], l.byFile[fileName] = append(l.byName[name], skill), append(l.byFile[fileName], skill)
	l.names = append(l.names, skill.Name)
}

// SkillFileKey lets "Sign in" find sign-in.yaml, when no skill has that name.
func SkillFileKey(name string) string {
	return skills.Key(strings.NewReplacer("-", " ", "_", " ").Replace(name))
}

// asSkill turns the start and the goal into steps, so that neither is lost in expansion.
func (w written) asSkill() journey.Journey {
	skill := w.Journey
	// Only the journey that uses it decides whether steps become one task.
	skill.AsTask = false
	skill.Expect.Closing = skill.Expect.Text != ""
	if skill.Goal != "" {
		skill.Steps = []journey.Step{{Text: skill.Goal, Origin: journey.Origin{File: w.File, Line: w.goalLine}, Implied: true}}
	}
	if skill.Start != "" {
		path := skill.Start
		if !webPattern.MatchString(path) && !strings.ContainsAny(path[:1], "/${") {
			path = "/" + path
		}
		skill.Steps = slices.Insert(skill.Steps, 0, journey.Step{Text: "Go to " + path, Origin: journey.Origin{File: w.File, Line: w.startLine}, Implied: true})
	}
	return skill
}

func (l *library) find(reference string) []written {
	if found := l.byName[skills.Key(reference)]; len(found) > 0 {
		return found
	}
	return l.byFile[SkillFileKey(reference)]
}

func (l *library) expand(steps []journey.Step) ([]journey.Step, []Problem) {
	var problems []Problem
	expanded, err := skills.Expand(steps, func(key string) (journey.Journey, bool) {
		found := l.find(key)
		if len(found) == 0 {
			return journey.Journey{}, false
		}
		for _, twin := range found[1:] {
			problems = append(problems, Problem{twin.File, 1,
				"this skill and " + found[0].File + " are both called " + journey.Quote(key), "Rename one of them"})
		}
		problems = append(problems, found[0].problems...)
		return found[0].Journey, true
	})
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, each := range joined.Unwrap() {
			if fault, ok := errors.AsType[*skills.Error](each); ok {
				problems = append(problems, Problem{fault.Step.Origin.File, fault.Step.Origin.Line, fault.Error(), l.remedy(fault)})
			}
		}
	}
	return expanded, problems
}

// usable lists the skills that a journey could use, each expanded.
func (l *library) usable() []journey.Journey {
	var usable []journey.Journey
	for _, name := range l.names {
		if steps, problems := l.expand([]journey.Step{{Skill: name}}); len(problems) == 0 {
			usable = append(usable, journey.Journey{Name: name, Description: l.find(name)[0].typed.Description, Steps: steps})
		}
	}
	return usable
}

func (l *library) remedy(fault *skills.Error) string {
	switch {
	case errors.Is(fault, skills.ErrCycle):
		return "Remove one of these references"
	case errors.Is(fault, skills.ErrAfter):
		return ""
	case errors.Is(fault, skills.ErrTooDeep):
		return "Use fewer ifs, loops and skills inside one another"
	case errors.Is(fault, skills.ErrTooLong):
		return "Split it into several journeys"
	}
	remedy := "Add it as a file in a skills folder beside or above the journey, or name its project with --project or APPROXIMA_PROJECT"
	if len(l.names) > 0 {
		remedy = suggest(fault.Step.Skill, l.names, "skills in "+l.folder)
	} else if l.folder != "" {
		remedy = "Add it as a file in " + l.folder
	}
	if len(l.unreadable) == 0 {
		return remedy
	}
	var files []string
	for _, problem := range l.unreadable {
		files = append(files, problem.place()+": "+problem.Cause)
	}
	return remedy + " (It may be in a file that cannot be read: " + strings.Join(files, "; ") + ")"
}

func usesSkills(steps []journey.Step) bool {
	return slices.ContainsFunc(steps, func(step journey.Step) bool {
		return step.Skill != "" || step.Form != nil && (usesSkills(step.Form.Steps) || usesSkills(step.Form.Else))
	})
}

// unexpanded gives each reference to a skill a text under which it can be reported.
func unexpanded(steps []journey.Step) []journey.Step {
	steps = slices.Clone(steps)
	for i, step := range steps {
		steps[i].Text = cmp.Or(step.Text, "skill: "+step.Skill)
	}
	return steps
}

// Skills are a project's skills, held in memory.
type Skills struct{ library *library }

// NewSkills takes checked documents by path.
func NewSkills(documents map[string]catalog.Document) Skills {
	l := newLibrary(skillsFolder)
	for _, file := range slices.Sorted(maps.Keys(documents)) {
		l.add(written{Journey: JourneyOf(documents[file], file)})
	}
	return Skills{l}
}

// Expand is JourneyOf with the skills expanded. With an error it gives the journey unexpanded.
func (s Skills) Expand(document catalog.Document, file string) (journey.Journey, error) {
	j := JourneyOf(document, file)
	steps, problems := s.library.expand(j.Steps)
	after, faults := s.library.expand(j.After)
	if problems = append(problems, faults...); len(problems) == 0 {
		j.Steps, j.After = steps, after
	}
	return j, join(problems)
}

// FileOf returns the path of the skill that a step's reference finds, or "".
func (s Skills) FileOf(reference string) string {
	if found := s.library.find(reference); len(found) > 0 {
		return found[0].File
	}
	return ""
}

func (l *library) signIn(reference string, origin journey.Origin) (*journey.Journey, []Problem) {
	steps, problems := l.expand([]journey.Step{{Skill: reference, Origin: origin}})
	if len(problems) > 0 {
		return nil, problems
	}
	found := l.find(reference)[0]
	return &journey.Journey{Name: cmp.Or(found.Name, reference), File: found.File, Steps: steps}, nil
}
