package cases

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// part is what a label such as "Expected results:" opens.
type part int

const (
	noPart part = iota
	stepsPart
	expectedPart
	preconditionsPart
	dataPart
	notesPart
	idPart
	tagsPart
	titlePart
)

// labelPattern has a group for each part, in their order, and then one for the text after the label.
var labelPattern = regexp.MustCompile(`(?is)^[*_ ]*(?:` +
	`((?:test )?(?:steps?(?: \d+| to reproduce)?|actions?|procedure|instructions))|` +
	`(expected(?: results?| outcomes?| behaviou?r)?|expectations?|expect|results?|verify|verifications?|checks)|` +
	`(pre-?conditions?|pre-?requisites?|set-?up)|((?:test )?data)|` +
	`(description|objective|summary|purpose|notes?|comments?|references?|related [^:\n]{1,20}|post-?conditions?|actual(?: results?)?|priority|status|author|type)|` +
	`((?:test )?(?:case )?id)|(tags|labels)|(title|test case|test|scenario)` +
	`)(?:\(s\))?[*_ ]*(?::[*_]*(?:\s+(.*))?)?$`)

// titleWithID matches "TC-12: Sign in".
var titleWithID = regexp.MustCompile(`^\[?([A-Z][A-Z0-9]*(?:[-_][A-Z0-9]+)*[-_]?\d+)(?:\]:?|:| [-–—])\s+(.+)`)

func labelOf(text string) (named part, rest string) {
	found := labelPattern.FindStringSubmatch(text)
	if found == nil {
		return noPart, ""
	}
	return part(slices.IndexFunc(found[1:], func(group string) bool { return group != "" }) + 1), strings.TrimSpace(found[len(found)-1])
}

// section is a heading that is no label, with what stands under it.
type section struct {
	Case
	level  int
	blocks []block
}

// outline makes a case of each section that has steps. The others hand their preconditions and tags to the sections inside them.
func outline(format string, blocks []block, top Case, named bool) File {
	sections := []section{{Case: top}}
	for _, b := range blocks {
		label, rest := labelOf(b.Text)
		isTitle := label == titlePart && rest != "" && (b.kind == heading || b.kind == prose)
		if isTitle {
			b.Text, b.level = rest, cmp.Or(b.level, 7)
		}
		if last := &sections[len(sections)-1]; isTitle || b.kind == heading && (label == noPart || label == titlePart) {
			sections = append(sections, section{Case: titled(b), level: b.level})
		} else {
			last.blocks = append(last.blocks, b)
		}
	}
	file := File{Format: format}
	var above []section
	for at, s := range sections {
		for len(above) > 0 && above[len(above)-1].level >= s.level {
			above = above[:len(above)-1]
		}
		if len(above) > 0 {
			parent := above[len(above)-1]
			s.Preconditions, s.Tags, s.Start = parent.Preconditions, slices.Clone(parent.Tags), parent.Start
		}
		s.read(&file)
		switch isParent := at+1 < len(sections) && sections[at+1].level > s.level; {
		case len(s.Steps) > 0 || s.ID != "" && at > 0 && !isParent:
			file.Cases = append(file.Cases, s.Case)
		case at > 0 && !isParent:
			file.Warn(s.Line, "%s has no list of steps, so it gives no journey", Excerpt(s.Title))
		}
		above = append(above, s)
	}
	if len(file.Cases) == 1 {
		only := &file.Cases[0]
		if only.ID = cmp.Or(only.ID, top.ID); only.Line != top.Line {
			only.Description = Joined(top.Description, only.Description)
		}
		if named {
			only.Title = top.Title
		}
	}
	return file
}

func titled(b block) Case {
	c := Case{Title: strings.Trim(b.Text, "*_ "), Line: b.Line}
	if found := titleWithID.FindStringSubmatch(c.Title); found != nil {
		c.ID, c.Title = found[1], found[2]
	}
	return c
}

// sectionReader gathers one run of actions with its results at a time, since a case may have several.
type sectionReader struct {
	*Case
	file                   *File
	part                   part
	actions, data, results []Item
	// What the section has decides whether a bullet or a bare line is a step.
	hasNumbers, hasItems, hasStepsLabel bool
	// hasText says that the present part has had something else than a numbered list.
	hasText bool
}

func (s *section) read(file *File) {
	r := sectionReader{Case: &s.Case, file: file}
	for _, b := range s.blocks {
		label, _ := labelOf(b.Text)
		r.hasNumbers = r.hasNumbers || b.Number > 0
		r.hasStepsLabel = r.hasStepsLabel || label == stepsPart && b.kind != listItem
	}
	file.Numbered = file.Numbered || r.hasNumbers
	for at, b := range s.blocks {
		if !r.label(b) {
			r.hasItems = b.kind == prose && r.part == stepsPart && (len(r.actions) > 0 && r.hasItems || listFollows(s.blocks[at:])) || b.kind == listItem
			r.take(b)
		}
	}
	r.flush()
}

// listFollows reports whether a list comes before the next label, in the lines nearby.
func listFollows(blocks []block) bool {
	const nearby = 20
	for _, b := range blocks[:min(len(blocks), nearby)] {
		if label, _ := labelOf(b.Text); b.kind == listItem || b.kind == stepRow || label != noPart {
			return b.kind == listItem || b.kind == stepRow
		}
	}
	return false
}

func (r *sectionReader) flush() {
	r.Steps = append(r.Steps, Pair(r.actions, r.data, r.results)...)
	r.actions, r.data, r.results = nil, nil, nil
}

// label reports whether b is one. With text after it, a label holds for that text alone.
func (r *sectionReader) label(b block) bool {
	label, rest := labelOf(b.Text)
	isField := b.kind == listItem && b.Number == 0 && rest != "" && r.part == noPart && len(r.actions) == 0
	if label == noPart || label == titlePart || b.kind != prose && b.kind != heading && !isField {
		return false
	}
	r.file.Labelled = r.file.Labelled || label == stepsPart
	if label == stepsPart && len(r.results) > 0 {
		r.flush()
	}
	before := r.part
	if r.part, r.hasText, r.hasItems = label, false, false; rest == "" {
		return true
	}
	if label == notesPart {
		rest = b.Text
	}
	r.take(block{Item: Item{Text: rest, Line: b.Line}})
	if label == expectedPart {
		r.flush()
	}
	if label != stepsPart {
		r.part, r.hasItems = before, true
	}
	return true
}

func (r *sectionReader) take(b block) {
	// A numbered list under other text is the steps, unless a label says that they are elsewhere.
	if b.Number > 0 && !r.hasStepsLabel && r.hasText && r.part != stepsPart {
		r.part = noPart
	}
	r.hasText = r.hasText || b.Number == 0
	switch {
	case b.kind == stepRow:
		r.flush()
		r.file.Labelled = true
		r.Steps = append(r.Steps, Pair(Items(b.Text, b.Line, false), Items(b.data, b.Line, false), Items(b.result, b.Line, false))...)
	case b.kind == verbatim && r.part == expectedPart && len(r.results) > 0:
		r.results[len(r.results)-1].Text = Joined(r.results[len(r.results)-1].Text, b.Text)
	case r.part == expectedPart:
		r.results = append(r.results, b.Item)
	case r.part == preconditionsPart:
		r.Preconditions = Joined(r.Preconditions, b.Text)
	case r.part == dataPart:
		r.data = append(r.data, b.Item)
	case r.part == idPart:
		r.ID = strings.Trim(b.Text, "`*_ ")
	case r.part == tagsPart:
		r.Tag(strings.ReplaceAll(b.Text, "`", ""))
	case r.part == notesPart:
		r.Describe(b.Text)
	default:
		r.takeAmongSteps(b)
	}
}

func (r *sectionReader) takeAmongSteps(b block) {
	isLabelled := r.part == stepsPart
	switch {
	case b.kind == verbatim && len(r.actions) > 0:
		r.actions[len(r.actions)-1].Text = Joined(r.actions[len(r.actions)-1].Text, b.Text)
	case b.kind == listItem && (isLabelled || len(r.actions) > 0 || !r.hasStepsLabel && (b.Number > 0 || !r.hasNumbers)),
		b.kind == prose && isLabelled && !r.hasItems:
		if len(r.results) > 0 {
			r.flush()
		}
		r.actions = append(r.actions, b.Item)
	default:
		if r.Describe(b.Text); len(r.actions)+len(r.Steps) > 0 {
			r.file.Warn(b.Line, `%s is in no list, so it is kept as a description and is not run. To check it, put "Expected:" before it`, Excerpt(b.Text))
		}
	}
}
