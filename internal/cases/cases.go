// Package cases reads test cases that were written for people or for Cucumber: Gherkin, Markdown
// and plain-text lists. It does no I/O.
package cases

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"approxima/internal/journey"
)

// Case is one test case, in the words of its author.
type Case struct {
	ID, Title, Description, Preconditions string
	// Start is the first page, which only front matter gives.
	Start string
	// Group tells apart cases of one title, as a feature's name does.
	Group string
	Tags  []string
	Steps []Step
	Line  int
}

// Step is an action or an expected result.
type Step struct {
	Text  string
	Check bool
	// Form, if set, is the step as one that is no sentence.
	Form json.RawMessage
	Line int
}

// Sentence is the step as a journey has it.
func (s Step) Sentence() string {
	if claim, _ := journey.Expected(s.Text); s.Check {
		return journey.ExpectedLabel + claim
	}
	return s.Text
}

// Describe adds a paragraph to the description.
func (c *Case) Describe(text string) { c.Description = Joined(c.Description, text) }

// MaxTags is the most that a journey may have.
const MaxTags = 1000

// Tag adds the tags of a list, which commas, semicolons or lines divide. It stops at one more than MaxTags.
func (c *Case) Tag(list string) {
	for tag := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ';' || r == '\n' }) {
		tag = strings.TrimPrefix(strings.Join(strings.Fields(tag), " "), "@")
		if tag != "" && len(c.Tags) <= MaxTags && !slices.ContainsFunc(c.Tags, func(known string) bool { return strings.EqualFold(known, tag) }) {
			c.Tags = append(c.Tags, tag)
		}
	}
}

// TagFolder adds a tag for each folder of a path such as "/Shop/Cart" or "Shop > Cart".
func (c *Case) TagFolder(path string) { c.Tag(folderMarks.Replace(path)) }

var folderMarks = strings.NewReplacer(",", " ", ";", " ", "/", ",", ">", ",", `\`, ",")

// Joined puts texts on lines of their own. Any may be empty.
func Joined(above string, below ...string) string {
	lines := []string{above}
	for _, text := range below {
		lines = append(lines, strings.TrimSpace(text))
	}
	return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n")
}

// Remark is a warning, or as an error what keeps a file from being read. Its Line is 0 if it is about the whole file.
type Remark struct {
	Line int    `json:"line,omitempty"`
	Text string `json:"text"`
}

func (r Remark) Error() string { return r.Text }

// In words the remark as "file:line: text".
func (r Remark) In(file string) string {
	if r.Line == 0 {
		return file + ": " + r.Text
	}
	return fmt.Sprintf("%s:%d: %s", file, r.Line, r.Text)
}

// File is what was read from one file.
type File struct {
	Format   string
	Cases    []Case
	Warnings []Remark
	// UnusedFields are those of its front matter that no case keeps.
	UnusedFields []string
	// Labelled says that it calls a part of itself steps or expected results, and Numbered that it has a numbered list.
	Labelled, Numbered bool
}

// Warn adds a warning.
func (f *File) Warn(line int, format string, values ...any) {
	f.Warnings = append(f.Warnings, Remark{line, fmt.Sprintf(format, values...)})
}

var readers = map[string]func(text, title string) (File, error){
	".feature": readGherkin, ".md": readMarkdown, ".markdown": readMarkdown, ".txt": readText,
}

// Reads reports whether a file has the extension of one of this package's formats.
func Reads(name string) bool { return readers[strings.ToLower(filepath.Ext(name))] != nil }

// Read takes the text of a file that it Reads, with "\n" between its lines. Its error is a Remark.
func Read(name, text string) (File, error) {
	extension := filepath.Ext(name)
	return readers[strings.ToLower(extension)](strings.ReplaceAll(text, "\u00a0", " "), strings.TrimSuffix(filepath.Base(name), extension))
}

// Excerpt quotes the beginning of a text.
func Excerpt(text string) string {
	const most = 50
	return journey.Quote(journey.Shorten(strings.Join(strings.Fields(text), " "), most))
}
