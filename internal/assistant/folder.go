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

func isYAML(name string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(name)))
}

// entry takes only a name that a journey or a skill can have.
func (f folder) entry(name string) (entry, error) {
	inner, err := f.resolve(name)
	if err != nil {
		return entry{}, err
	}
	// Some file systems ignore case.
	named := strings.ToLower(inner)
	if isFeature(named) {
		named += ".yaml"
	}
	if role := project.RoleOf(named); isYAML(named) && (role == project.JourneyFile || role == project.SkillFile) {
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
	if err == nil && !isFeature(e.path) && (!journeyPattern.Match(text) || foreignPattern.Match(text)) {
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

// list has the journeys and skills under a folder that resolve gave.
func (f folder) list(under string) (entries []entry) {
	_ = fs.WalkDir(os.DirFS(string(f)), under, func(name string, found fs.DirEntry, unread error) error {
		switch {
		case unread != nil:
		case found.IsDir() && name != under && project.Unsearched(found.Name()):
			return fs.SkipDir
		case found.Type().IsRegular() && (isYAML(name) || isFeature(name)):
			if e, err := f.entry(name); err == nil {
				if _, err := f.read(e); err == nil {
					entries = append(entries, e)
				}
			}
		}
		return nil
	})
	return entries
}

// journeys are the full paths of those that names select: files, folders or, with none, all.
func (f folder) journeys(names []string) (paths []string, err error) {
	if len(names) == 0 {
		names = []string{"."}
	}
	for _, name := range names {
		inner, err := f.resolve(name)
		if err != nil {
			return nil, err
		}
		if info, err := os.Stat(f.full(inner)); err == nil && info.IsDir() {
			before := len(paths)
			for _, e := range f.list(inner) {
				if !e.isSkill {
					paths = append(paths, f.full(e.path))
				}
			}
			if len(paths) == before {
				return nil, fmt.Errorf("the folder %s holds no journeys. Add one with write_journey", name)
			}
			continue
		}
		e, err := f.entry(name)
		if err == nil {
			_, err = f.read(e)
		}
		if err != nil {
			return nil, err
		}
		paths = append(paths, f.full(e.path))
	}
	return paths, nil
}
