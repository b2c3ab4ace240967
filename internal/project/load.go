// Package project reads journeys, skills, approxima.yaml and env files into jobs.
package project

import (
	"cmp"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"

	"approxima/internal/cases"
	"approxima/internal/journey"
)

// Options are the settings that outrank a project's own.
type Options struct {
	URL, Environment string
	Variables        map[string]string
	// Secrets are read from the process environment, or else from Variables.
	Secrets []string
	// AllowedHosts add to those of the project.
	AllowedHosts []string
	// Limits are for journeys that set none themselves.
	Limits journey.Limits
	// Suite selects its journeys, in its order and with its credentials, and its environment unless Environment is set.
	// Tags leaves only the journeys that have one of them. With either, no path means the project of the working folder.
	Suite string
	Tags  []string
	// StandIns lets a secret with no value stand for itself in a credential or connection, for jobs that are only checked.
	StandIns bool
	// JourneysOnly leaves credentials and connections out, for jobs that are only read.
	JourneysOnly bool
	// Project is the folder of the project that journeys outside it belong to. A copy of one of its own is read in that one's place.
	Project string
	// Browser chooses the remote browser of that name, in a project that has one.
	Browser string
	// Warn, if set, hears of what is passed over in files of Gherkin, Markdown and text.
	Warn func(message string)
}

// Load reads journey files, and every journey under folders, each once, with
// the recordings of their lock files. The caller sets the jobs' Timeout and Mode.
// With an error it still returns the jobs that have no problem, so that they
// can be checked further.
func Load(paths []string, options Options) ([]journey.Job, error) {
	files, paths, err := inPlace(options.Project, paths)
	if err != nil {
		return nil, err
	}
	return load(files, paths, options)
}

// LoadFS reads every journey of an embedded project, as Load does.
func LoadFS(fsys fs.FS, options Options) ([]journey.Job, error) {
	return load(embedded(fsys), []string{"."}, options)
}

// Defaults is a job with only the variables, secrets and hosts of options, for journeys that come from no file.
func Defaults(options Options) (journey.Job, error) {
	job, problems := settings{}.job(options)
	return job, join(problems)
}

// loader reads each project file and folder of skills once.
type loader struct {
	files     tree
	options   Options
	projects  map[string]shared
	libraries map[string]*library
}

// shared is what the journeys of one project have in common.
type shared struct {
	job         journey.Job
	settings    settings
	environment environment
	problems    []Problem
}

func newLoader(files tree, options Options) *loader {
	return &loader{files: files, options: options, projects: map[string]shared{}, libraries: map[string]*library{}}
}

func load(files tree, paths []string, options Options) ([]journey.Job, error) {
	l := newLoader(files, options)
	var jobs []journey.Job
	picks, problems := l.selected(paths)
	for _, p := range picks {
		p.Credential = cmp.Or(p.credential, p.Credential)
		job, faults := l.job(p.written)
		if problems = append(problems, faults...); len(faults) == 0 {
			jobs = append(jobs, job)
		}
	}
	if len(jobs) == 0 && len(problems) == 0 {
		problems = append(problems, Problem{Cause: "no journey was given", Suggestion: "Name a journey file, or a folder of them"})
	}
	return jobs, join(problems)
}

func (l *loader) journeysAt(path string) ([]string, []Problem) {
	info, err := fs.Stat(l.files.FS, path)
	switch {
	case err != nil:
		return nil, []Problem{unreadable(path, err)}
	case info.IsDir():
		found, problems := l.files.walkFor(path, map[string]bool{}, func(name string) bool { return IsYAML(name) || cases.Reads(name) })
		if found = slices.DeleteFunc(l.withoutUploads(path, found), l.isNoJourney); len(found) == 0 && len(problems) == 0 {
			problems = []Problem{{File: path, Cause: "the folder holds no journeys", Suggestion: "A journey is a .yaml, .yml or .feature file, or a list of steps in a .md or .txt file, outside skills/"}}
		}
		return found, problems
	case companion(filepath.Base(path)):
		// The shell's *.yaml brings these along.
		return nil, nil
	default:
		return []string{path}, nil
	}
}

func (l *loader) withoutUploads(folder string, files []string) []string {
	sums, uploads := l.files.above(folder, false, SumsName), map[string]bool{}
	text, _ := fs.ReadFile(l.files.FS, sums) // Most projects have none.
	for _, upload := range ExportedUploads(text) {
		uploads[l.files.identity(l.files.join(sums, "..", upload))] = true
	}
	return slices.DeleteFunc(files, func(file string) bool { return uploads[l.files.identity(file)] })
}

// LoadText is Load for one journey, as it would be if file held text. Neither it nor its lock file is read.
func LoadText(file string, text []byte, options Options) (journey.Job, error) {
	job, problems := newLoader(disk, options).jobOf(readJourney(content(text), file))
	return job, join(problems)
}

func (l *loader) job(read written) (journey.Job, []Problem) {
	job, problems := l.jobOf(read)
	if len(read.problems) == 0 && !read.Disabled {
		var faults []Problem
		job.Recordings, faults = readLock(l.files, lockedAs(read.Journey))
		problems = append(problems, faults...)
	}
	return job, problems
}

func (l *loader) jobOf(read written) (journey.Job, []Problem) {
	folder := l.home(l.files.join(read.File, ".."))
	projectFile := l.files.above(folder, false, projectFiles...)
	project := l.project(projectFile)
	problems := slices.Concat(project.problems, read.problems)

	job := project.job
	job.Journey, job.Variables = read.Journey, maps.Clone(job.Variables)
	job.Secrets, job.AllowedHosts = slices.Clone(job.Secrets), slices.Clone(job.AllowedHosts)
	job.Journey.Limits = read.Limits.Or(l.options.Limits).Or(LimitsOf(project.settings.limits))
	if read.Disabled {
		// What it names need not exist, since it will not run.
		job.Journey.Steps, job.Journey.After = unexpanded(read.Steps), unexpanded(read.After)
		return job, problems
	}
	for _, steps := range []*[]journey.Step{&job.Journey.Steps, &job.Journey.After} {
		if usesSkills(*steps) {
			var faults []Problem
			*steps, faults = l.library(folder, projectFile).expand(*steps)
			problems = append(problems, faults...)
		}
	}
	if read.Skip() == "" {
		problems = append(problems, l.equip(&job, project, journey.Origin{File: read.File, Line: read.credentialLine})...)
	}
	if read.OnlyGoal() {
		job.Skills = l.library(folder, projectFile).usable()
	}
	return job, problems
}

func (l *loader) project(file string) shared {
	project, known := l.projects[file]
	if known {
		return project
	}
	if file != "" {
		project.settings, project.problems = readSettings(l.files, file)
	}
	if len(project.problems) == 0 {
		project.job, project.problems = project.settings.job(l.options)
		project.environment, _ = project.settings.environment(l.options.Environment)
	}
	if file != "" {
		project.job.Root = l.files.join(file, "..")
	}
	l.projects[file] = project
	return project
}

func (l *loader) library(journeyFolder, projectFile string) *library {
	folder := l.files.join(projectFile, "..", skillsFolder)
	if projectFile == "" {
		folder = l.files.above(journeyFolder, true, skillsFolder)
	}
	if l.libraries[folder] == nil {
		l.libraries[folder] = readLibrary(l.files, folder)
	}
	return l.libraries[folder]
}

// CheckProject reports the faults of a project file that no journey has to meet: those of
// the skills that its credentials name, and of the paths that its suites list.
func CheckProject(root string) error {
	l := newLoader(disk, Options{})
	file := l.projectAt(root)
	if file == "" {
		return nil
	}
	project := l.project(file)
	problems := project.problems
	for _, c := range project.settings.credentials {
		_, faults := l.signIn(project, c)
		problems = append(problems, faults...)
	}
	for _, s := range project.settings.suites {
		problems = append(problems, l.missingJourneys(s)...)
	}
	return join(problems)
}
