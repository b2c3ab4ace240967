// Package project reads journeys, skills, approxima.yaml and env files into jobs.
package project

import (
	"errors"
	"io/fs"

	"approxima/internal/journey"
)

// Options are the settings that outrank a project's own.
type Options struct {
	URL, Environment string
	Variables        map[string]string
	// Secrets are read from the process environment, or else from Variables.
	Secrets []string
}

// Problem is one fault in the user's input.
type Problem struct {
	File              string
	Line              int
	Cause, Suggestion string
}

func (p Problem) Error() string { return p.Cause }

// Load reads journey files, and every journey under folders.
func Load([]string, Options) ([]journey.Job, error) { return nil, errors.ErrUnsupported }

// LoadFS reads every journey of an embedded project.
func LoadFS(fs.FS, Options) ([]journey.Job, error) { return nil, errors.ErrUnsupported }

// ReadEnvFile reads the variables of a dotenv file.
func ReadEnvFile(string) (map[string]string, error) { return nil, errors.ErrUnsupported }

// CheckUse reports unknown variables and, if uploads is set, missing files.
func CheckUse(job journey.Job, plans func(text string) []journey.Plan, uploads bool) error {
	return errors.ErrUnsupported
}

// NeedsBaseURL reports whether job lacks a base URL and cannot start without one.
func NeedsBaseURL(job journey.Job) bool { return job.BaseURL == "" }
