package cli

import (
	"bufio"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"approxima/internal/project"
)

// output is a report's file. It is opened before any journey runs, so that a
// bad path costs no time.
type output struct {
	flag, path string
	write      func(io.Writer) error

	file    *os.File
	created bool
}

// openOutputs opens those of wanted that have a path, and empties them so that
// a killed run leaves no earlier verdict behind. If one cannot be opened, or
// would replace one of inputs, every file stays as it was.
func openOutputs(wanted []output, inputs []string) ([]output, error) {
	var opened []output
	abandon := func(o output, err error) error {
		for _, other := range opened {
			_ = other.file.Close()
			if other.created {
				_ = os.Remove(other.path)
			}
		}
		return fmt.Errorf("--%s %s: %w", o.flag, o.path, err)
	}
	taken := slices.Clone(inputs)
	for _, o := range wanted {
		if o.path == "" {
			continue
		}
		if err := o.open(taken); err != nil {
			return nil, abandon(o, err)
		}
		opened, taken = append(opened, o), append(taken, o.path)
	}
	for _, o := range opened {
		if info, err := o.file.Stat(); err == nil && info.Mode().IsRegular() {
			if err := o.file.Truncate(0); err != nil {
				return nil, abandon(o, err)
			}
		}
	}
	return opened, nil
}

func (o *output) open(taken []string) error {
	// With its FILE left out, the flag swallows the next argument.
	if project.IsYAML(o.path) || strings.HasPrefix(o.path, "-") {
		return fmt.Errorf("this is not a name for a report. Put one after the flag, as in --%s FILE", o.flag)
	}
	existing, missing := os.Stat(o.path)
	for _, path := range taken {
		if other, err := os.Stat(path); missing == nil && err == nil && existing.Mode().IsRegular() && os.SameFile(existing, other) {
			return errors.New("this command already uses that file. Give the report one of its own")
		}
	}
	err := os.MkdirAll(filepath.Dir(o.path), 0o755)
	if err == nil {
		o.file, err = os.OpenFile(o.path, os.O_WRONLY|os.O_CREATE, 0o644)
	}
	if err != nil {
		return fmt.Errorf("the report cannot be written there: %w", err)
	}
	o.created = errors.Is(missing, fs.ErrNotExist)
	return nil
}

// writeOutputs writes and closes every output, whatever becomes of the others.
func writeOutputs(outputs []output) error {
	var faults []error
	for _, o := range outputs {
		buffered := bufio.NewWriter(o.file)
		if err := cmp.Or(o.write(buffered), buffered.Flush(), o.file.Close()); err != nil {
			faults = append(faults, fmt.Errorf("--%s %s: the report was not written: %w", o.flag, o.path, err))
		}
	}
	return errors.Join(faults...)
}

// jsonOutput is the file of a --json flag.
func jsonOutput(path string, value any) []output {
	return []output{{flag: "json", path: path, write: func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}}}
}
