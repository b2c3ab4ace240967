package cases

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// titleWithID matches "TC-12: Sign in".
var titleWithID = regexp.MustCompile(`^\[?([A-Z][A-Z0-9]*(?:[-_][A-Z0-9]+)*[-_]?\d+)(?:\]:?|:| [-–—])\s+(.+)`)

// section is a heading that is no label, with what stands under it.
type section struct {
	Case
	level  int
	blocks []block
	// closing are the results that it, and each section inside it, ends with.
	closing []Step
	parent  int
	// hasActionsInside says that a section inside it has some.
	hasActionsInside bool
}

// titleLevel is that of a title which is no heading.
const titleLevel = 7

// divide keeps the headings under one of expected results, such as "Desktop" and "Mobile", with their case.
func divide(blocks []block, top section, file *File) []section {
	sections := []section{top}
	// resultsLevel is that of the heading of results which is open, or 0.
	resultsLevel, underEmptyLabel := 0, false
	for _, b := range blocks {
		last := &sections[len(sections)-1]
		label, rest := labelOf(b.Text)
		isTitle := label == titlePart && rest != "" && (b.kind == heading || b.kind == prose)
		if isTitle {
			b.Text, b.level = rest, cmp.Or(b.level, titleLevel)
		}
		if b.kind == heading && underEmptyLabel && b.level > last.level {
			resultsLevel = b.level - 1
		}
		underEmptyLabel = b.kind == prose && label == expectedPart && rest == ""
		switch {
		case b.kind == heading && label == noPart && resultsLevel > 0 && b.level > resultsLevel && !titleWithID.MatchString(b.Text):
			last.blocks = append(last.blocks, block{Item: Item{Text: "Note: results for " + b.Text, Line: b.Line}})
			continue
		case isTitle || b.kind == heading && (label == noPart || label == titlePart):
			sections, resultsLevel = append(sections, section{Case: titled(b), level: b.level}), 0
			continue
		case b.kind != heading || resultsLevel > 0 && b.level > resultsLevel && label == expectedPart:
		case label != expectedPart:
			resultsLevel = 0
		case b.level < last.level && last.level < titleLevel:
			resultsLevel = last.level
			file.Warn(b.Line, "these results are checked only in %s, the case above them. Repeat them under each case that they hold for", Excerpt(last.Title))
		default:
			resultsLevel = b.level
		}
		last.blocks = append(last.blocks, b)
	}
	return sections
}

// outline makes a case of each section that has steps. The others hand their preconditions, tags and results to the sections inside them.
func outline(format string, blocks []block, top Case, named bool) File {
	file := File{Format: format}
	closing := top.Steps
	top.Steps = nil
	sections := divide(blocks, section{Case: top, closing: closing}, &file)
	for at := range sections {
		s := &sections[at]
		if at > 0 {
			for s.parent = at - 1; sections[s.parent].level >= s.level; {
				s.parent = sections[s.parent].parent
			}
			parent := sections[s.parent]
			s.Preconditions, s.Tags, s.Start = parent.Preconditions, slices.Clone(parent.Tags), parent.Start
		}
		s.read(&file)
		for above := at; above > 0 && s.hasActions(); {
			above = sections[above].parent
			sections[above].hasActionsInside = true
		}
	}
	for at := range sections {
		s := &sections[at]
		if at > 0 {
			s.closing = sections[s.parent].closing
		}
		if s.hasActionsInside && !s.hasActions() {
			s.closing, s.Steps = slices.Concat(s.Steps, s.closing), nil
		} else if len(s.Steps) > 0 {
			s.Steps = append(s.Steps, s.closing...)
		}
		switch isParent := at+1 < len(sections) && sections[at+1].level > s.level; {
		case len(s.Steps) > 0 || s.ID != "" && at > 0 && !isParent:
			file.Cases = append(file.Cases, s.Case)
		case at > 0 && !isParent:
			file.Warn(s.Line, "%s has no list of steps, so it gives no journey", Excerpt(s.Title))
		}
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

func (s *section) hasActions() bool {
	return slices.ContainsFunc(s.Steps, func(step Step) bool { return !step.Check })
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
	// The lines of these are joined once, at the end, since a file of notes may have very many.
	notes, preconditions []string
	// What the section has decides whether a bullet or a bare line is a step.
	hasNumbers, hasItems, hasStepsLabel bool
	// hasText says that the present part has had something else than a numbered list.
	hasText bool
	// hasBulletSteps says that the last action was a bullet, so that the next bullet may be one too.
	hasBulletSteps bool
	open           *openResult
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
		if !r.label(b) && !r.continuesResult(b) {
			r.closeResult()
			r.hasItems = b.kind == prose && r.part == stepsPart && (len(r.actions) > 0 && r.hasItems || listFollows(s.blocks[at:])) || b.kind == listItem
			r.take(b)
		}
	}
	r.closeResult()
	r.flush()
	s.Description, s.Preconditions = Joined(s.Description, r.notes...), Joined(s.Preconditions, r.preconditions...)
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
	opensResults := b.kind == listItem && label == expectedPart && (rest == "" && strings.Contains(b.Text, ":") || onlyLeadsIn.MatchString(rest))
	if label == noPart || label == titlePart || b.kind != prose && b.kind != heading && !isField && !opensResults {
		return false
	}
	r.closeResult()
	r.file.Labelled = r.file.Labelled || label == stepsPart
	if label == stepsPart && len(r.results) > 0 {
		r.flush()
	}
	before := r.part
	if opensResults {
		rest = cmp.Or(rest, unsaid)
	}
	if r.part, r.hasText, r.hasItems = label, false, false; rest == "" {
		return true
	}
	if label == notesPart {
		rest = b.Text
	}
	r.take(block{Item: Item{Text: rest, Line: b.Line}})
	if label == expectedPart {
		if r.flush(); !IsBlank(rest) && (!isField || opensResults) {
			r.open = &openResult{text: rest}
		}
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
	case b.kind == strayColumn:
		r.file.Warn(b.Line, `the column %s is kept as a description and is not run. To check it, call it "Expected"`, Excerpt(b.Text))
	case b.kind == stepRow:
		r.flush()
		r.file.Labelled = true
		var results [][]Item
		for _, cell := range b.results {
			results = append(results, Items(cell, b.Line, false))
		}
		r.Steps = append(r.Steps, Pair(Items(b.Text, b.Line, false), Items(b.data, b.Line, false), results...)...)
	case b.kind == verbatim && r.part == expectedPart && len(r.results) > 0:
		r.results[len(r.results)-1].Text = Joined(r.results[len(r.results)-1].Text, b.Text)
	case r.part == expectedPart:
		r.results = append(r.results, b.Item)
	case r.part == preconditionsPart:
		r.preconditions = append(r.preconditions, b.Text)
	case r.part == dataPart:
		r.data = append(r.data, b.Item)
	case r.part == idPart:
		r.ID = strings.Trim(b.Text, "`*_ ")
	case r.part == tagsPart:
		r.Tag(strings.ReplaceAll(b.Text, "`", ""))
	case r.part == notesPart:
		r.notes = append(r.notes, b.Text)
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
		r.actions, r.hasBulletSteps = append(r.actions, b.Item), b.kind == listItem && b.Number == 0
	default:
		if r.notes = append(r.notes, b.Text); len(r.actions)+len(r.Steps) > 0 {
			r.file.Warn(b.Line, `%s is in no list, so it is kept as a description and is not run. To check it, put "Expected:" before it`, Excerpt(b.Text))
		}
	}
}
