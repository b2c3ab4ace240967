package assistant

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"approxima/internal/project"
)

// maxFile is the size past which no journey is read.
const maxFile = 1 << 20

// folder is the absolute path of the project, with links followed. The tools reach only its journeys and skills.
type folder string

// entry is the place of a journey or a skill.
type entry struct {
	// path is slash-separated, from the folder, and has no link in it.
	path    string
	isSkill bool
}

func (f folder) full(path string) string { return filepath.Join(string(f), filepath.FromSlash(path)) }

// resolve follows the links in name, which need not exist, and refuses a place outside the folder.
func (f folder) resolve(name string) (string, error) {
	whole := filepath.Clean(name)
	if !filepath.IsAbs(whole) {
		whole = f.full(name)
	}
	existing, rest := whole, ""
	for _, missing := os.Lstat(existing); missing != nil && existing != filepath.Dir(existing); _, missing = os.Lstat(existing) {
		existing, rest = filepath.Dir(existing), filepath.Join(filepath.Base(existing), rest)
	}
	if _, err := os.Stat(existing); err != nil {
		return "", fmt.Errorf("%s is a link that leads nowhere", name)
	}
	inner, inside := project.Within(string(f), existing)
	if !inside {
		return "", fmt.Errorf("%s lies outside the project's folder, %s. Give a path such as journeys/buy.yaml", name, f)
	}
	return path.Join(inner, filepath.ToSlash(rest)), nil
}

func isFeature(name string) bool { return strings.EqualFold(path.Ext(name), ".feature") }

// isList reports whether a file is Markdown or text, of which only some are journeys.
func isList(name string) bool {
	return project.HasFormat(name) && !project.IsYAML(name) && !isFeature(name)
}

// lists has the files under a folder that run takes for journeys, sound or faulty.
func (f folder) lists(under string) map[string]bool {
	taken := map[string]bool{}
	take := func(file string) {
		if inner, inside := project.Within(string(f), file); inside {
			taken[inner] = true
		}
	}
	jobs, err := project.Load([]string{f.full(under)}, project.Options{JourneysOnly: true})
	for _, job := range jobs {
		take(job.Journey.File)
	}
	if joined, several := err.(interface{ Unwrap() []error }); several {
		for _, each := range joined.Unwrap() {
			if problem, isPlaced := errors.AsType[project.Problem](each); isPlaced {
				take(problem.File)
			}
		}
	}
	return taken
}

// entry takes only a name that a journey or a skill can have.
func (f folder) entry(name string) (entry, error) {
	inner, err := f.resolve(name)
	if err != nil {
		return entry{}, err
	}
	if isList(inner) && f.lists(path.Dir(inner))[inner] {
		return entry{path: inner}, nil
	}
	// Some file systems ignore case.
	named := strings.ToLower(inner)
	if isFeature(named) {
		named += ".yaml"
	}
	if role := project.RoleOf(named); project.IsYAML(named) && (role == project.JourneyFile || role == project.SkillFile) {
		return entry{inner, role == project.SkillFile}, nil
	}
	return entry{}, fmt.Errorf("%s is not a name for a journey or a skill. Give one such as journeys/buy.yaml or skills/sign-in.yaml", name)
}

// journeyPattern tells a journey, even a faulty one, from the other YAML files of a repository, which may hold secrets.
var (
	journeyPattern = regexp.MustCompile(`(?m)^\x{FEFF}?(?:steps|goal|expect|start) *:|^\s*\{.*\b(?:steps|goal)"? *:|\A\s*\z`)
	foreignPattern = regexp.MustCompile(`(?m)^(?:trigger|pool|jobs|stages|services|images|substitutions|apiVersion|kind|env|when) *:`)
)

func (f folder) read(e entry) ([]byte, error) {
	// Opening a pipe would wait for ever.
	if info, err := os.Stat(f.full(e.path)); err != nil {
		return nil, fmt.Errorf("%s: %w. list_journeys has the files", e.path, errors.Unwrap(err))
	} else if !info.Mode().IsRegular() || info.Size() > maxFile {
		return nil, fmt.Errorf("%s is not a file of at most 1 MiB", e.path)
	}
	file, err := os.OpenInRoot(string(f), e.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, maxFile))
	if err == nil && project.IsYAML(e.path) && (!journeyPattern.Match(text) || foreignPattern.Match(text)) {
		return nil, fmt.Errorf("%s is not a journey or a skill, so it is neither read nor replaced", e.path)
	}
	return text, err
}

// write replaces a file whole, so that a watching run never reads half of it.
func (f folder) write(e entry, text []byte) error {
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(path.Dir(e.path), 0o755); err != nil {
		return err
	}
	draft := path.Join(path.Dir(e.path), ".write-"+rand.Text())
	defer root.Remove(draft) //nolint:errcheck // Once renamed, it is gone.
	if err := root.WriteFile(draft, text, 0o644); err != nil {
		return err
	}
	return root.Rename(draft, e.path)
}

// list has the journeys and skills under a folder that resolve gave, and the other files that run would take for journeys.
func (f folder) list(under string) (entries []entry, others []string) {
	lists := sync.OnceValue(func() map[string]bool { return f.lists(under) })
	_ = fs.WalkDir(os.DirFS(string(f)), under, func(name string, found fs.DirEntry, unread error) error {
		switch {
		case unread != nil:
		case found.IsDir() && name != under && project.Unsearched(found.Name()):
			return fs.SkipDir
		case isList(name):
			if lists()[name] {
				entries = append(entries, entry{path: name})
			}
		case !found.IsDir() && (isFeature(name) || project.IsYAML(name) && slices.Contains([]project.Role{project.JourneyFile, project.SkillFile}, project.RoleOf(name))):
			e, err := f.entry(name)
			if err == nil {
				_, err = f.read(e)
			}
			if err == nil {
				entries = append(entries, e)
			} else {
				others = append(others, name)
			}
		}
		return nil
	})
	return entries, others
}

// passedOver is a note on files that list left out, since one may be a journey with a misspelt key.
func passedOver(others []string) string {
	if len(others) == 0 {
		return ""
	}
	return "\nPassed over, as not journeys of this project: " + strings.Join(others, ", ") + "\n"
}

// journeys are the full paths of those that names select: files, folders or, with none, all.
func (f folder) journeys(names []string) (paths, others []string, err error) {
	if len(names) == 0 {
		names = []string{"."}
	}
	for _, name := range names {
		inner, err := f.resolve(name)
		if err != nil {
			return nil, nil, err
		}
		if info, err := os.Stat(f.full(inner)); err == nil && info.IsDir() {
			before := len(paths)
			entries, rest := f.list(inner)
			others = append(others, rest...)
			for _, e := range entries {
				if !e.isSkill {
					paths = append(paths, f.full(e.path))
				}
			}
			if len(paths) == before {
				return nil, nil, fmt.Errorf("the folder %s holds no journeys. Add one with write_journey", name)
			}
			continue
		}
		e, err := f.entry(name)
		if err == nil {
			_, err = f.read(e)
		}
		if err != nil {
			return nil, nil, err
		}
		paths = append(paths, f.full(e.path))
	}
	return paths, others, nil
}
