package project

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"approxima/internal/journey"
)

// splice puts text in the place of a span, and after at the end of the span's last line, behind any comment.
type splice struct {
	start, end  int
	text, after string
}

// lineAt and endOfLine count lines from 0.
func (f *File) lineAt(offset int) int {
	next, _ := slices.BinarySearch(f.starts, offset+1)
	return next - 1
}

func (f *File) endOfLine(line int) int {
	if line+1 == len(f.starts) {
		return len(f.text)
	}
	return f.starts[line] + len(strings.TrimRight(f.text[f.starts[line]:f.starts[line+1]], "\r\n"))
}

func (f *File) line(line int) string { return f.text[f.starts[line]:f.endOfLine(line)] }

var (
	// valueStart ends where a value may begin.
	valueStart = regexp.MustCompile(`^[ \t]*(?:-[ \t]+)?|[\[,:][ \t]*`)
	itemHead   = regexp.MustCompile(`^([ \t]*-)([ \t]*)(?:#.*)?$`)
	expectHead = regexp.MustCompile(`^[ \t]*["']?expect["']?[ \t]*:[ \t]*(?:#.*)?$`)
)

// splice finds a step in the text. The parser tells only its line.
func (f *File) splice(r Rewording) (splice, error) {
	isExpect, matches := r.isOf(f.read.Expect), 0
	for step := range journey.Walk(slices.Concat(f.read.Steps, f.read.After, []journey.Step{f.read.Expect})) {
		if r.isOf(*step) {
			matches++
		}
	}
	switch {
	case matches == 0 || len(r.Steps) == 0:
		return splice{}, errors.New("the file has no such step")
	case matches > 1:
		return splice{}, errors.New("the step stands twice on its line. Put each step on a line of its own")
	case isExpect && len(r.Steps) > 1:
		return splice{}, errors.New("an expect cannot become several steps")
	}
	line := r.Line - 1
	if isExpect && expectHead.MatchString(f.line(line)) {
		line = f.contentLine(line, 1)
	}
	for _, head := range valueStart.FindAllStringIndex(f.line(line), -1) {
		if s, spell := f.valueAt(f.starts[line]+head[1], r.Step); spell != nil {
			return f.respelled(s, spell, line, f.line(line)[:head[1]], r.Steps), nil
		}
	}
	return splice{}, errors.New("the step is laid out in a way that cannot be kept. Change it by hand")
}

// contentLine is the next line in a direction that is neither blank nor a comment, or else the last.
func (f *File) contentLine(line, direction int) int {
	for line+direction >= 0 && line+direction < len(f.starts) {
		line += direction
		if text := strings.TrimSpace(f.line(line)); text != "" && text[0] != '#' {
			break
		}
	}
	return line
}

// valueAt returns the span of the value at start and how to spell another like it, or no way if it does not say step.
func (f *File) valueAt(start int, step string) (splice, func(string) string) {
	rest, line := f.text[start:], f.lineAt(start)
	says := func(text string) bool { return slices.Equal(strings.Fields(text), strings.Fields(step)) }
	words := strings.Fields(step)
	for i, word := range words {
		words[i] = regexp.QuoteMeta(word)
	}
	bare, err := regexp.Compile(`^\s*` + strings.Join(words, `\s+`))
	inside, after, isCurly := cutCurly(f.text[start:f.endOfLine(line)])
	switch {
	case rest == "" || err != nil:
	case rest[0] == '"' || rest[0] == '\'':
		end := closingQuote(rest[1:], rest[0]) + 2
		var text string
		if end > 1 && yaml.Unmarshal([]byte(rest[:end]), &text) == nil && says(text) {
			return splice{start: start, end: start + end}, map[byte]func(string) string{'"': doubleQuoted, '\'': singleQuoted}[rest[0]]
		}
	case isCurly && says(inside):
		return splice{start: start, end: f.endOfLine(line) - len(after)}, yamlLine
	case blockPattern.MatchString(f.text[start:f.endOfLine(line)]):
		below := f.text[f.endOfLine(line):]
		if body := bare.FindString(below); body != "" {
			end := f.endOfLine(line) + len(body)
			return splice{start: end - len(strings.TrimSpace(body)), end: end}, func(text string) string { return text }
		}
	case bare.MatchString(rest):
		end := start + len(bare.FindString(rest))
		if next := strings.TrimSpace(f.text[end:f.endOfLine(f.lineAt(end))]); next == "" || strings.ContainsAny(next[:1], "#,]}") {
			return splice{start: start, end: end}, yamlLine
		}
	}
	return splice{}, nil
}

// respelled fills a splice. head is what stands before the value on its line.
func (f *File) respelled(s splice, spell func(string) string, line int, head string, steps []string) splice {
	if strings.TrimSpace(head) == "" {
		head = f.line(f.contentLine(line, -1))
	}
	item := itemHead.FindStringSubmatch(head)
	if item == nil && !expectHead.MatchString(head) {
		var spelled []string
		for _, step := range steps {
			text := spell(step)
			if text == step && strings.ContainsAny(step, ",[]{}") {
				text = yamlQuoted(step)
			}
			spelled = append(spelled, text)
		}
		s.text = strings.Join(spelled, ", ")
		return s
	}
	if s.text = spell(steps[0]); f.lineAt(s.start) > line {
		spell = yamlLine
	}
	newline := cmp.Or(lineEnd.FindString(f.text[f.starts[line]:]), lineEnd.FindString(f.text), "\n")
	for _, step := range steps[1:] {
		s.after += newline + item[1] + cmp.Or(item[2], " ") + spell(step)
	}
	return s
}
