package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"approxima/internal/journey"
	"approxima/internal/report"
)

func (f *runFlags) registerReports(flags *pflag.FlagSet) {
	flags.StringVar(&f.json, "json", "", "write a JSON report to `FILE`")
	flags.StringVar(&f.junit, "junit", "", "write a JUnit report to `FILE`")
	flags.StringVar(&f.html, "html", "", "write a self-contained HTML report to `FILE`")
}

// reports are written from the results as they are by then. locate and read take the key of an artifact.
func (f *runFlags) reports(results *[]journey.Result, locate func(string) string, read func(string) ([]byte, error)) []output {
	return []output{
		{flag: "json", path: f.json, write: func(w io.Writer) error { return report.WriteShardJSON(w, *results, f.shard.part) }},
		{flag: "junit", path: f.junit, write: func(w io.Writer) error { return report.WriteJUnit(w, *results, locate) }},
		{flag: "html", path: f.html, write: func(w io.Writer) error { return report.WriteHTML(w, *results, read) }},
	}
}

// readReport reads a JSON report's file with one of package report's readers.
func readReport[T any](path string, read func(io.Reader) (T, error)) (content T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return content, fmt.Errorf("the report cannot be read: %w", err)
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return content, fmt.Errorf("%s is a folder. Give the file that run --json wrote", path)
	}
	if content, err = read(file); err != nil {
		return content, fmt.Errorf("%s: %w", path, err)
	}
	return content, nil
}
