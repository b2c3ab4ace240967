package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gosimple/slug"

	"approxima/internal/cases"
	"approxima/internal/form"
	"approxima/internal/journey"
	"approxima/skills"
)

// caseMark stands between a file and one of the journeys in it.
const caseMark = "#"

// Owner names a journey of a file in the store.
func Owner(j journey.Journey) string {
	if j.Case == "" {
		return Identity(j.File)
	}
	return Identity(j.File) + caseMark + j.Case
}

// FileOfOwner undoes Owner.
func FileOfOwner(owner string) string {
	if at := strings.LastIndex(owner, caseMark); at >= 0 && cases.Reads(owner[:at]) && filepath.Ext(owner[at:]) == "" {
		return owner[:at]
	}
	return owner
}

// LockPathOf is LockPath for a journey that may share its file.
func LockPathOf(j journey.Journey) string { return LockPath(lockedAs(j)) }

// lockedAs is the file that a journey would have if it had one to itself.
func lockedAs(j journey.Journey) string {
	if j.Case == "" {
		return j.File
	}
	return j.File + "." + j.Case + ".yaml"
}

// read gives the journeys of a file of any format.
func (l *loader) read(file, credential string) []pick {
	if !cases.Reads(file) {
		return []pick{{readJourney(l.files, file), credential}}
	}
	read, problems := l.files.readCases(file)
	if len(problems) == 0 && len(read.Cases) == 0 {
		problems = []Problem{{file, 1, "the file has no steps", `Write them as a numbered list, or in Gherkin under "Scenario:"`}}
	}
	if len(problems) > 0 {
		return []pick{{written: written{Journey: journey.Journey{Name: stem(file), File: file}, problems: problems}}}
	}
	for _, warning := range read.Warnings {
		l.warn(warning.In(file))
	}
	if len(read.UnusedFields) > 0 {
		l.warn(file + ": these fields of the front matter are not used: " + strings.Join(read.UnusedFields, ", "))
	}
	var picks []pick
	taken := map[string]int{}
	for _, c := range read.Cases {
		w := writtenCase(c, file)
		w.Case = FreeStem(cmp.Or(c.ID, c.Title), taken)
		picks = append(picks, pick{w, credential})
	}
	return picks
}

// FreeStem makes of a name a file's stem that is not taken, and takes it.
func FreeStem(name string, taken map[string]int) string {
	const longest = 60
	base := slug.Make(name)
	base = cmp.Or(strings.Trim(base[:min(len(base), longest)], "-_"), "untitled")
	if reservedStem.MatchString(base) {
		base += "-journey"
	}
	free := base
	for taken[free] > 0 {
		taken[base]++
		free = fmt.Sprint(base, "-", taken[base])
	}
	taken[free] = 1
	return free
}

var reservedStem = regexp.MustCompile(`^(approxima|lock|con|prn|aux|nul|com\d|lpt\d)$`)

func (l *loader) warn(message string) {
	if l.options.Warn != nil {
		l.options.Warn(message)
	}
}

func (t tree) readCases(file string) (cases.File, []Problem) {
	lines, problems := t.lines(file)
	if len(problems) > 0 {
		return cases.File{}, problems
	}
	read, err := cases.Read(file, strings.Join(lines, "\n"))
	if fault, failed := errors.AsType[cases.Remark](err); failed {
		return read, []Problem{{File: file, Line: fault.Line, Cause: fault.Text}}
	}
	return read, nil
}

func writtenCase(c cases.Case, file string) written {
	w := written{Journey: journey.Journey{Name: oneLine(c.Title), File: file, Tags: c.Tags}}
	var valid bool
	if w.Start, valid = startAddress(c.Start); !valid {
		w.problems = append(w.problems, Problem{file, 1, "start is not an http or https address", "Give such an address, or a path such as /products"})
	}
	if len(c.Steps) > skills.MaxSteps {
		w.problems = append(w.problems, Problem{file, c.Line, "the journey has more than 2,000 steps", "Split it into several journeys"})
	}
	if len(c.Tags) > cases.MaxTags {
		w.problems = append(w.problems, Problem{file, c.Line, "the journey has more than 1,000 tags", "Remove some"})
	}
	for _, s := range c.Steps {
		step := journey.Step{Text: s.Sentence(), Origin: journey.Origin{File: file, Line: s.Line}}
		if s.Form != nil {
			kind, fields, _ := form.Read(s.Form) // Its reader has checked it.
			step.Text, step.Form = fields.Title(), &journey.Form{Kind: kind.Key, Fields: s.Form}
		}
		w.Steps = append(w.Steps, step)
	}
	return w
}

var aboutTheProject = regexp.MustCompile(`(?i)^(readme(\.[a-z_-]{2,5})?|notes?|todo|change(log|s)|contributing|licen[cs]e|security|agents|claude)$`)

// CaseFiles lists the files of Gherkin, Markdown and text under root that Load takes for journeys.
func CaseFiles(root fs.FS) []string {
	files := embedded(root)
	found, _ := files.walkFor(".", map[string]bool{}, cases.Reads) // What cannot be read holds none.
	return slices.DeleteFunc(found, newLoader(files, Options{}).isNoJourney)
}

// isNoJourney tells, in a folder, notes and files to upload from journeys. It warns of a file that may be either.
func (l *loader) isNoJourney(file string) bool {
	if !cases.Reads(file) || strings.EqualFold(filepath.Ext(file), ".feature") {
		return false
	}
	isAbout := aboutTheProject.MatchString(stem(file))
	read, problems := l.files.readCases(file)
	if len(problems) > 0 {
		if !isAbout {
			l.warn(problems[0].place() + ": not taken for a journey: " + problems[0].Cause)
		}
		return true
	}
	const sampled = 40
	steps, literal, expects := 0, 0, false
	for _, c := range read.Cases {
		for _, step := range c.Steps {
			if expects = expects || step.Check; steps < sampled {
				if steps++; cases.IsLiteral(step.Sentence()) {
					literal++
				}
			}
		}
	}
	readsAsSteps := steps > 0 && (read.Labelled || expects && read.Numbered || 2*literal >= steps && (literal > 1 || read.Numbered))
	// One line of text is more likely a file to upload.
	mayBeSteps := steps > 1 || steps > 0 && !strings.EqualFold(filepath.Ext(file), ".txt") || read.Numbered || expects || literal > 0
	switch {
	case isAbout && (readsAsSteps || expects):
		l.warn(file + ": not taken for a journey, since a file of that name is about the project. To run it, name it, or rename it")
	case readsAsSteps:
		return false
	case mayBeSteps && !isAbout:
		l.warn(file + `: not taken for a journey, since its lines do not read as steps. To run it, name it, or put "Steps:" above them`)
	}
	return true
}
