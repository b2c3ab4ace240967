package agent

import (
	"cmp"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"approxima/internal/journey"
)

// openFile opens a file that a step names: beside the step or at the project's root, or among a confined job's own.
func (s *step) openFile(name string) (*os.File, error) {
	var err error
	switch {
	case s.job.Confined:
		if _, known := s.job.Files[s.fileKey(name)]; !known {
			return nil, fmt.Errorf("there is no file %s; add it to the app's files", journey.Quote(name))
		}
		if name, err = s.stage(name); err != nil {
			return nil, err
		}
	case s.job.Fence != "":
		if name, err = s.reach(name); err != nil {
			return nil, err
		}
	case !filepath.IsAbs(name):
		name = s.onDisk(name)
	}
	if s.job.Confined || s.job.AllowScripts {
		return os.Open(name)
	}
	// A project's own files are part of its journeys. Any other is the machine's.
	whole, err := filepath.Abs(name)
	for _, folder := range []string{s.job.Root, filepath.Dir(s.Origin.File)} {
		root, _ := filepath.Abs(folder) // Only a working folder that has gone fails it, and err then says so.
		if inside, _ := filepath.Rel(root, whole); err == nil && folder != "" && filepath.IsLocal(inside) {
			return os.OpenInRoot(root, inside)
		}
	}
	return nil, cmp.Or(err, fmt.Errorf("%s lies outside the project; move it there, or pass --allow-scripts", journey.Quote(name)))
}

func (s *step) fileKey(name string) string {
	name = filepath.ToSlash(name)
	key := path.Join(path.Dir(filepath.ToSlash(s.Origin.File)), name)
	if _, isBeside := s.job.Files[key]; !isBeside || path.IsAbs(name) {
		return path.Clean(name)
	}
	return key
}

// onDisk looks for a file beside the step and then at the project's root, as stage does.
func (s *step) onDisk(name string) string {
	beside, atRoot := filepath.Join(filepath.Dir(s.Origin.File), name), filepath.Join(s.job.Root, name)
	if _, err := os.Stat(beside); err != nil && s.job.Root != "" {
		if _, err := os.Stat(atRoot); err == nil {
			return atRoot
		}
	}
	return beside
}

// reach gives the whole path of a file that a step names, unless it lies beyond the job's fence.
func (s *step) reach(name string) (string, error) {
	whole := name
	if !filepath.IsAbs(name) {
		whole = s.onDisk(name)
	}
	whole, err := filepath.Abs(whole)
	if err != nil || s.job.Fence == "" {
		return whole, err
	}
	target, err := filepath.EvalSymlinks(whole)
	if err != nil {
		target = whole // Whoever opens it says that it is missing.
	}
	if inside, err := filepath.Rel(s.job.Fence, target); err != nil || !filepath.IsLocal(inside) {
		return "", fmt.Errorf("%s lies outside the project; move it there", journey.Quote(name))
	}
	return whole, nil
}

// projectFolder is empty for a job that has no folder on this machine.
func (s *step) projectFolder() string {
	if s.job.Confined {
		return ""
	}
	return cmp.Or(s.job.Root, filepath.Dir(s.Origin.File))
}
