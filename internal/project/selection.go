package project

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"approxima/internal/cases"
	"approxima/internal/journey"
)

// pick is a journey that is to be run.
type pick struct {
	written
	// credential is what a suite puts in place of the journey's own.
	credential string
}

func (l *loader) projectAt(path string) string {
	if !l.files.isFolder(path) {
		path = l.files.join(path, "..")
	}
	return l.files.above(l.home(path), false, projectFiles...)
}

func noProject(path, plural string) Problem {
	return Problem{File: path, Cause: "there is no approxima.yaml here or above, and so there are no " + plural,
		Suggestion: "Go to the project's folder, or name it"}
}

// selected reads the journeys at paths that the options' suite and tags leave.
func (l *loader) selected(paths []string) (picks []pick, problems []Problem) {
	if len(paths) == 0 && (l.options.Suite != "" || len(l.options.Tags) > 0) {
		file := l.projectAt(".")
		if file == "" {
			return nil, []Problem{noProject(".", "journeys to choose from")}
		}
		paths = []string{l.files.join(file, "..")}
	}
	var files []string
	seen := map[string]bool{}
	for _, path := range paths {
		found, faults := l.journeysAt(path)
		problems = append(problems, faults...)
		for _, file := range found {
			if identity := l.files.identity(file); !seen[identity] {
				seen[identity], files = true, append(files, file)
			}
		}
	}
	if l.options.Suite == "" {
		for _, file := range files {
			picks = append(picks, l.read(file, "")...)
		}
	} else if len(problems) == 0 {
		picks, problems = l.suite(paths[0], files)
	}
	if len(l.options.Tags) == 0 || len(picks) == 0 {
		return picks, problems
	}
	var known []string
	for _, p := range picks {
		known = append(known, p.Tags...)
	}
	known = slices.Compact(slices.Sorted(slices.Values(known)))
	// A misspelt tag among others would quietly leave its journeys out.
	for _, tag := range l.options.Tags {
		if !sharesTag(known, []string{tag}) {
			problem := Problem{Cause: "no journey has the tag " + journey.Quote(tag), Suggestion: "Add it to a journey, as in: tags: [smoke]"}
			if len(known) > 0 {
				problem.Suggestion = suggest(tag, known, "tags")
			}
			problems = append(problems, problem)
		}
	}
	return slices.DeleteFunc(picks, func(p pick) bool { return !p.mayHave(l.options.Tags) }), problems
}

func sharesTag(some, others []string) bool {
	return slices.ContainsFunc(some, func(tag string) bool {
		return slices.ContainsFunc(others, func(other string) bool { return strings.EqualFold(tag, other) })
	})
}

// mayHave also holds for a faulty file, whose tags may not have been read.
func (w written) mayHave(tags []string) bool { return len(w.problems) > 0 || sharesTag(w.Tags, tags) }

// suite picks among files those of the options' suite, in the project that path belongs to.
func (l *loader) suite(path string, files []string) ([]pick, []Problem) {
	projectFile := l.projectAt(path)
	if projectFile == "" {
		return nil, []Problem{noProject(path, "suites")}
	}
	s, problems := readSettings(l.files, projectFile)
	if len(problems) > 0 {
		return nil, problems
	}
	chosen, problems := s.suite(l.options.Suite)
	if len(problems) > 0 {
		return nil, problems
	}
	l.options.Environment = cmp.Or(l.options.Environment, chosen.Environment)
	unpicked := map[string]string{}
	for _, file := range files {
		unpicked[l.files.identity(file)] = file
	}
	var picks []pick
	for _, listed := range chosen.Journeys {
		identity := l.files.identity(l.files.join(projectFile, "..", listed))
		if file, wanted := unpicked[identity]; wanted {
			picks = append(picks, l.read(file, chosen.Credentials[listed])...)
			delete(unpicked, identity)
		}
	}
	everything := len(chosen.Journeys)+len(chosen.Tags) == 0
	for _, file := range files {
		if unpicked[l.files.identity(file)] == "" || !everything && len(chosen.Tags) == 0 ||
			l.files.identity(l.projectAt(file)) != l.files.identity(projectFile) {
			continue
		}
		picks = append(picks, slices.DeleteFunc(l.read(file, ""), func(p pick) bool { return !everything && !p.mayHave(chosen.Tags) })...)
	}
	if problems = l.missingJourneys(chosen); len(picks)+len(problems) == 0 {
		problems = []Problem{{projectFile, chosen.lines[""], "the suite " + journey.Quote(chosen.Name) + " selects no journey in " + path, "Check its journeys and tags"}}
	}
	return picks, problems
}

func (l *loader) missingJourneys(s suite) (problems []Problem) {
	for _, listed := range s.Journeys {
		if info, err := fs.Stat(l.files.FS, l.files.join(s.file, "..", listed)); err != nil || info.IsDir() || RoleOf(listed) != JourneyFile && !cases.Reads(listed) {
			problems = append(problems, Problem{s.file, s.lines["journeys."+listed],
				"the suite " + journey.Quote(s.Name) + " lists " + journey.Quote(listed) + ", which is not a journey's file",
				"Give its path from the folder of approxima.yaml"})
		}
	}
	return problems
}

func (s settings) suite(name string) (suite, []Problem) {
	var names []string
	for _, candidate := range s.suites {
		if strings.EqualFold(candidate.Name, oneLine(name)) {
			return candidate, nil
		}
		names = append(names, candidate.Name)
	}
	return suite{}, unlisted(s.file, "suite", name, names)
}
