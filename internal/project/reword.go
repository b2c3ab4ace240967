package project

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"approxima/internal/cases"
	"approxima/internal/journey"
)

// Rewording puts Steps in the place of the step, or the expect, that says Step on Line.
type Rewording struct {
	Line  int
	Step  string
	Steps []string
}

// File is a journey's or a skill's file, to be changed with all else left as it is.
type File struct {
	path     string
	original []byte
	encoding encoding.Encoding
	text     string
	// starts has the offset in text of each line.
	starts []int
	read   written
}

var lineEnd = regexp.MustCompile(`\r\n?|\n`)

// OpenFile reads a file that has no problems.
func OpenFile(path string) (*File, error) {
	if cases.Reads(path) {
		return nil, errors.New("only YAML files are rewritten, so change the step by hand")
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return nil, fmt.Errorf("%s is not a file that can be rewritten", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	f := &File{path: path, original: data, encoding: encodingOf(data), starts: []int{0}, read: readJourney(content(data), path)}
	if f.text, err = f.encoding.NewDecoder().String(string(data)); err != nil || len(f.read.problems) > 0 {
		return nil, errors.Join(err, join(f.read.problems))
	}
	for _, span := range lineEnd.FindAllStringIndex(f.text, -1) {
		f.starts = append(f.starts, span[1])
	}
	return f, nil
}

func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xEF\xBB\xBF")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xFF\xFE")):
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	case bytes.HasPrefix(data, []byte("\xFE\xFF")):
		return unicode.UTF16(unicode.BigEndian, unicode.ExpectBOM)
	default:
		return encoding.Nop
	}
}

// Diff shows one rewording as a unified diff. It has no context, where a password might stand.
func (f *File) Diff(r Rewording) ([]string, error) {
	s, err := f.splice(r)
	if err != nil {
		return nil, err
	}
	first, last := f.lineAt(s.start), f.lineAt(s.end)
	from, to := f.starts[first], f.endOfLine(last)
	old, now := lineEnd.Split(f.text[from:to], -1), lineEnd.Split(f.text[from:s.start]+s.text+f.text[s.end:to]+s.after, -1)
	diff := []string{"--- " + f.path, "+++ " + f.path, fmt.Sprintf("@@ -%d,%d +%d,%d @@", first+1, len(old), first+1, len(now))}
	for _, line := range old {
		diff = append(diff, "-"+line)
	}
	for _, line := range now {
		diff = append(diff, "+"+line)
	}
	return diff, nil
}

// Reworded returns the file's new content, once it has read that back as the old journey but for those steps.
func (f *File) Reworded(rewordings []Rewording) ([]byte, error) {
	var splices []splice
	for _, r := range rewordings {
		s, err := f.splice(r)
		if err != nil {
			return nil, err
		}
		end := f.endOfLine(f.lineAt(s.end))
		splices = append(splices, s, splice{start: end, end: end, text: s.after})
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Compare(a.start, b.start) })
	var text strings.Builder
	done := 0
	for _, s := range splices {
		text.WriteString(f.text[done:max(done, s.start)] + s.text)
		done = max(done, s.end)
	}
	data, err := f.encoding.NewEncoder().Bytes([]byte(text.String() + f.text[done:]))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.path, err)
	}
	wanted := f.read
	wanted.Journey, _ = Reword(f.read.Journey, func(step journey.Step) []string {
		if at := slices.IndexFunc(rewordings, func(r Rewording) bool { return r.isOf(step) }); at >= 0 {
			return rewordings[at].Steps
		}
		return nil
	})
	if !reflect.DeepEqual(withoutLines(readJourney(content(data), f.path)), withoutLines(wanted)) {
		return nil, fmt.Errorf("%s would not read back as it should. Make the change by hand", f.path)
	}
	return data, nil
}

func (r Rewording) isOf(step journey.Step) bool {
	return step.Origin.Line == r.Line && step.Text == r.Step && !step.Implied && step.Form == nil
}

// Reword gives each sentence the texts that wording has for it, if any. For each of the
// new journey's Recordable it also returns the index of the old one, or -1 if it is reworded.
func Reword(j journey.Journey, wording func(journey.Step) []string) (journey.Journey, []int) {
	reworded := func(step journey.Step) []journey.Step {
		var steps []journey.Step
		if step.Form == nil {
			for _, step.Text = range wording(step) {
				steps = append(steps, step)
			}
		}
		return steps
	}
	old, top := j.Recordable(), len(j.Reported())
	var sources []int
	carry := func(from, to int) {
		for index := from; index < to; index++ {
			if count := len(reworded(old[index])); count > 0 && !j.IsTask(index) {
				sources = append(sources, slices.Repeat([]int{-1}, count)...)
			} else {
				sources = append(sources, index)
			}
		}
	}
	// Recordable lists the steps inside each form together, in the order of the forms.
	carry(0, top)
	for _, step := range old {
		if step.Form != nil {
			end := top + len(step.Form.Steps) + len(step.Form.Else)
			carry(top, end)
			top = end
		}
	}
	now := Replaced(j, func(step journey.Step) []journey.Step {
		if steps := reworded(step); steps != nil {
			return steps
		}
		return []journey.Step{step}
	})
	if steps := reworded(j.Expect); j.Expect.Text != "" && steps != nil {
		now.Expect = steps[0]
	}
	return now, sources
}

func withoutLines(w written) written {
	w.startLine, w.goalLine, w.Expect.Origin.Line = 0, 0, 0
	w.Steps, w.After = journey.CloneSteps(w.Steps), journey.CloneSteps(w.After)
	for _, steps := range [][]journey.Step{w.Steps, w.After} {
		for step := range journey.Walk(steps) {
			step.Origin.Line = 0
		}
	}
	return w
}

// Writable says why Replace would refuse.
func (f *File) Writable() error {
	info, err := os.Stat(f.path)
	if err != nil {
		return err
	}
	if info.Mode().Perm()&0o200 == 0 {
		return fmt.Errorf("%s is read-only. Make it writable", f.path)
	}
	if now, err := os.ReadFile(f.path); err != nil || !bytes.Equal(now, f.original) {
		return fmt.Errorf("%s changed meanwhile. Try again", f.path)
	}
	return nil
}

// Replace keeps the file's mode and any link to it, and a reader never sees half of it.
func (f *File) Replace(data []byte) error {
	if err := f.Writable(); err != nil {
		return err
	}
	if err := replaceFile(f.path, data); err != nil {
		return fmt.Errorf("%s was not written: %w", f.path, err)
	}
	return nil
}

// Replaced is a copy of j with what replace gives in the place of each of its steps, nested or not.
// The closing check is left as it is.
func Replaced(j journey.Journey, replace func(journey.Step) []journey.Step) journey.Journey {
	var among func(steps []journey.Step) []journey.Step
	among = func(steps []journey.Step) (all []journey.Step) {
		for _, given := range steps {
			for _, step := range replace(given) {
				if step.Form != nil {
					step.Form = &journey.Form{Kind: step.Form.Kind, Fields: step.Form.Fields, Steps: among(step.Form.Steps), Else: among(step.Form.Else)}
				}
				all = append(all, step)
			}
		}
		return all
	}
	j.Steps, j.After = among(j.Steps), among(j.After)
	return j
}
