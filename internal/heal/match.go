package heal

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"approxima/internal/journey"
	"approxima/internal/project"
	"approxima/skills"
)

// Match pairs a report's results with the journeys that they are runs of. Its paths
// may be from another folder or system. It also returns the results that fit none, or several.
func Match(jobs []journey.Job, results []journey.Result) (runs []Run, strays []journey.Result) {
	type candidate struct {
		job journey.Job
		// whole is its absolute path, and own the length of the end of that which every checkout has.
		whole []string
		own   int
	}
	byName := map[string][]candidate{}
	for _, job := range jobs {
		identity := project.Identity(job.Journey.File)
		c := candidate{job, partsOf(identity), len(partsOf(job.Journey.File))}
		if inside, err := filepath.Rel(project.Identity(job.Root), identity); err == nil && job.Root != "" {
			c.own = len(partsOf(inside))
		}
		// A link has another name than the file that it leads to.
		if typed := partsOf(job.Journey.File); typed[len(typed)-1] != c.whole[len(c.whole)-1] {
			c.whole, c.own = typed, len(typed)
		}
		name := c.whole[len(c.whole)-1]
		byName[name] = append(byName[name], c)
	}
	for _, result := range results {
		parts := partsOf(result.File)
		var best []journey.Job
		longest := 0
		for _, c := range byName[parts[len(parts)-1]] {
			shared := sharedEnd(c.whole, parts)
			if shared < longest || shared < min(len(parts), c.own) && !hasSameSteps(c.job.Journey, result) {
				continue
			}
			if shared > longest {
				best, longest = nil, shared
			}
			best = append(best, c.job)
		}
		if len(best) > 1 {
			best = slices.DeleteFunc(best, func(job journey.Job) bool { return job.Journey.Name != result.Name })
		}
		if len(best) == 1 {
			runs = append(runs, Run{best[0], result})
		} else {
			strays = append(strays, result)
		}
	}
	return runs, strays
}

// partsOf has at least one part, and none that leads upwards.
func partsOf(file string) []string {
	return strings.Split(path.Clean("/" + strings.ReplaceAll(file, `\`, "/"))[1:], "/")
}

func sharedEnd(a, b []string) int {
	shared := 0
	for shared < min(len(a), len(b)) && a[len(a)-1-shared] == b[len(b)-1-shared] {
		shared++
	}
	return shared
}

func hasSameSteps(j journey.Journey, result journey.Result) bool {
	return j.Name == result.Name && slices.EqualFunc(j.Reported(), result.Steps, func(step journey.Step, ran journey.StepResult) bool { return step.Text == ran.Text })
}

// wording is what a step says, and in which skill.
type wording struct{ text, skill string }

// twins holds the steps that say the same: as they are now, and by their places in the run.
type twins struct {
	now map[wording][]journey.Step
	ran map[wording][]int
	// inner has the steps inside ifs and loops, which a result lists only if they were reached.
	inner map[wording][]journey.Step
}

func stepsOf(run Run) twins {
	t := twins{map[wording][]journey.Step{}, map[wording][]int{}, map[wording][]journey.Step{}}
	top := len(run.Job.Journey.Reported())
	for index, step := range run.Job.Journey.Recordable() {
		switch key := (wording{step.Text, skills.Key(step.Origin.Skill)}); {
		case step.Implied || step.Form != nil || run.Job.Journey.IsTask(index):
		case index < top:
			t.now[key] = append(t.now[key], step)
		default:
			t.inner[key] = append(t.inner[key], step)
		}
	}
	for index, step := range run.Result.Steps {
		key := wording{step.Text, skills.Key(step.Origin.Skill)}
		t.ran[key] = append(t.ran[key], index)
	}
	return t
}

// find does not go by lines, which other edits move. Once a twin has come or gone, it cannot tell which is meant.
func (t twins) find(s journey.Suggestion) (journey.Step, bool) {
	key := wording{s.Step, skills.Key(s.Origin.Skill)}
	if s.Inner > 0 {
		// A run does not tell how many twins a nested step had, so among several only its line can.
		inner := t.inner[key]
		isElsewhere := func(step journey.Step) bool { return step.Origin != inner[0].Origin }
		at := slices.IndexFunc(inner, func(step journey.Step) bool { return step.Origin.Line == s.Origin.Line })
		if at < 0 && (len(inner) == 0 || slices.ContainsFunc(inner, isElsewhere) || t.hasAll(s)) {
			return journey.Step{}, false
		}
		return inner[max(at, 0)], true
	}
	at := slices.Index(t.ran[key], s.Index)
	if at < 0 || len(t.ran[key]) != len(t.now[key]) {
		return journey.Step{}, false
	}
	return t.now[key][at], true
}

func (t twins) hasAll(s journey.Suggestion) bool {
	return len(s.Steps) > 0 && !slices.ContainsFunc(s.Steps, func(text string) bool {
		key := wording{text, skills.Key(s.Origin.Skill)}
		if s.Inner > 0 {
			return len(t.inner[key]) == 0
		}
		return len(t.now[key]) <= len(t.ran[key])
	})
}
