package project

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Within gives the slash-separated path of name from folder, with links followed, if it lies there.
func Within(folder, name string) (path string, inside bool) {
	path, err := filepath.Rel(Identity(folder), Identity(name))
	return filepath.ToSlash(path), err == nil && filepath.IsLocal(path)
}

// home is the folder from which the project of what lies in folder is looked for.
func (l *loader) home(folder string) string {
	if l.options.Project == "" {
		return folder
	}
	if _, inside := Within(l.options.Project, folder); inside {
		return folder
	}
	return l.options.Project
}

// Original finds the journey of a project that a file outside it is a copy of: the only one with
// the same text and name, or else the same text, or else the same name. It is "" if there is none.
func Original(project, copied string) (original string, identical bool) {
	if info, err := os.Stat(copied); project == "" || err != nil || !info.Mode().IsRegular() {
		return "", false
	}
	text, unread := disk.lines(copied)
	if _, inside := Within(project, copied); inside || len(unread) > 0 {
		return "", false
	}
	var both, byText, byName []string
	_ = filepath.WalkDir(project+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || filepath.Clean(file) == filepath.Clean(project):
			// A folder that cannot be read holds no original.
		case entry.IsDir() && (Unsearched(entry.Name()) || entry.Name() == skillsFolder):
			return fs.SkipDir
		case entry.Type().IsRegular() && HasFormat(file) && !companion(entry.Name()):
			lines, _ := disk.lines(file)
			sameText := strings.TrimSpace(strings.Join(lines, "\n")) == strings.TrimSpace(strings.Join(text, "\n"))
			sameName := strings.EqualFold(entry.Name(), filepath.Base(copied)) ||
				!HasFormat(copied) && (strings.EqualFold(stem(file), stem(copied)) || strings.EqualFold(entry.Name(), stem(copied)))
			switch {
			case sameText && sameName:
				both = append(both, file)
			case sameText:
				byText = append(byText, file)
			case sameName:
				byName = append(byName, file)
			}
		}
		return nil
	})
	for rank, found := range [][]string{both, byText, byName} {
		if len(found) == 1 {
			return found[0], rank < 2
		} else if len(found) > 1 {
			break
		}
	}
	return "", false
}

// inPlace has each copy among paths read as if it lay where its original does,
// which leads to the original's recordings and to the files beside it.
func inPlace(project string, paths []string) (tree, []string, error) {
	if project == "" {
		return disk, paths, nil
	}
	if !disk.isFolder(project) {
		return disk, nil, Problem{File: project, Cause: "APPROXIMA_PROJECT or --project names no folder", Suggestion: "Name the folder that holds approxima.yaml"}
	}
	files, copies, paths := disk, overlay{}, slices.Clone(paths)
	for i, path := range paths {
		// An original has one place, and a second claim to it must not drop a journey.
		original, _ := Original(project, path)
		if original != "" && copies[original] == "" && !slices.ContainsFunc(paths, func(other string) bool { _, holds := Within(other, original); return holds }) {
			copies[original], paths[i] = path, original
		}
	}
	files.FS = copies
	return files, paths, nil
}

// overlay is the disk, with some files read from the copies that it names.
type overlay map[string]string

func (o overlay) source(name string) string {
	if copied, isCopied := o[name]; isCopied {
		return copied
	}
	return name
}

func (o overlay) Open(name string) (fs.File, error)     { return os.Open(o.source(name)) }
func (o overlay) Stat(name string) (fs.FileInfo, error) { return os.Stat(o.source(name)) }
