package agent

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"approxima/internal/journey"
)

// performConfined is Perform, with the uploads of a confined job taken from its
// own files. The page opens nothing but http and https for any job.
func (s *step) performConfined(ctx context.Context, choices []journey.Op, timeout time.Duration) journey.Outcome {
	if !s.job.Confined {
		return s.page.Perform(ctx, choices, timeout)
	}
	// A missing file matters only if the page takes the reading that uploads it.
	handed, faults := slices.Clone(choices), make([]error, len(choices))
	for i, op := range choices {
		if op.Kind == journey.Upload {
			handed[i], faults[i] = s.staged(op)
		}
	}
	outcome := s.page.Perform(ctx, handed, timeout)
	if taken := choices[outcome.Choice]; taken.Kind == journey.Upload {
		outcome.Evidence.Caption = taken.String()
	}
	if err := faults[outcome.Choice]; err != nil && outcome.Cause == journey.Unsure {
		outcome.Reason = err.Error()
	}
	return outcome
}

// staged returns an upload of a confined job with its files on disk, where the
// browser can read them. One that cannot be had gets no path, so the page refuses it.
func (s *step) staged(op journey.Op) (journey.Op, error) {
	var fault error
	op.Values = slices.Clone(op.Values)
	for i, name := range op.Values {
		var err error
		if op.Values[i], err = s.stage(name); fault == nil {
			fault = err
		}
	}
	return op, fault
}

func (s *step) stage(name string) (string, error) {
	key := s.fileKey(name)
	content, known := s.job.Files[key]
	if !known {
		return "", fmt.Errorf("there is no file %s to upload; add it to the app's files", journey.Quote(name))
	}
	if s.uploads[key] != "" {
		return s.uploads[key], nil
	}
	// Each has a folder of its own, since the page sees its name and two may share one.
	folder, err := os.MkdirTemp("", "approxima-upload-")
	if err != nil {
		return "", fmt.Errorf("preparing the upload of %s: %w", journey.Quote(name), err)
	}
	file := filepath.Join(folder, path.Base(key))
	if err := os.WriteFile(file, content, 0o600); err != nil {
		_ = os.RemoveAll(folder) // The fault that matters is the first.
		return "", fmt.Errorf("preparing the upload of %s: %w", journey.Quote(name), err)
	}
	s.uploads[key] = file
	return file, nil
}

// removeUploads waits for the run's end, since a page reads a file only when it sends it.
func (r *run) removeUploads() {
	for _, file := range r.uploads {
		_ = os.RemoveAll(filepath.Dir(file)) // What is left lies in the system's temporary folder.
	}
}
