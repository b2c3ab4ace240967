package project

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"approxima/internal/catalog"
)

// proofreader goes through a file line by line before it is parsed, since a
// parser cannot tell what it has cut from a sentence. It leaves a placeholder
// for each faulty value, so that the parser can go on to find the other problems.
type proofreader struct {
	*document
	lines []string
	// typed are the lines as they were given.
	typed []string
	// open are the keys that hold the current line, outermost first.
	open []entry
	// section is the latest top-level key, and margin the indentation of such keys.
	section string
	margin  int
	// awaiting is the entry whose value is left to the lines below.
	awaiting *entry
	// separators counts roughly, to spare the lexer a file far past maxEntries.
	separators int
}

// entry is one line, split where its value begins.
type entry struct {
	index int
	// head holds the indentation, the dashes and the key.
	head, key, value string
	// Lines indented further than parent continue the value.
	parent int
	item   bool
}

var (
	dashesPattern = regexp.MustCompile(`^ *(?:-(?:[\t\pZ]+|$))*`)
	keyPattern    = regexp.MustCompile(`^("(?:[^"\\]|\\.)*"|'(?:[^']|'')*'|[^\s"'“‘#\[{*&!|>]#*(?:[^#]|\S#+)*?)[\t\pZ]*:(?:[\t\pZ]+|$)`)
	markerPattern = regexp.MustCompile(`^(?:---|\.\.\.)(?:\s+|$)`)
	bulletPattern = regexp.MustCompile(`^(?:[-–—•*]|\d+[.)])\s*`)
)

func plainSpaces(text string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsSpace(c) {
			return ' '
		}
		return c
	}, text)
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func isContent(line string) bool {
	text := strings.TrimSpace(line)
	return text != "" && text[0] != '#'
}

// proofread reports the faults of lines and returns the text to parse.
func (d *document) proofread(lines []string) string {
	p := proofreader{document: d, lines: slices.Clone(lines), typed: lines, margin: -1}
	for i, line := range lines {
		// Text pasted from a web page or a document is indented with no-break spaces.
		text := strings.TrimLeftFunc(line, unicode.IsSpace)
		p.lines[i] = ""
		if text != "" {
			p.lines[i] = plainSpaces(line[:len(line)-len(text)]) + text
		}
	}
	begun, ended := false, false
	for i := 0; i < len(lines) && !d.full(); i++ {
		if marker := markerPattern.FindString(p.lines[i]); marker != "" {
			p.lines[i], ended = p.lines[i][len(marker):], begun
		}
		if !isContent(p.lines[i]) || !begun && strings.HasPrefix(p.lines[i], "%YAML") {
			p.lines[i] = ""
			continue
		}
		if ended {
			d.report(i+1, "the file holds more than one YAML document", "Give each its own file, or remove the --- line")
			return strings.Join(p.lines[:i], "\n")
		}
		begun = true
		if strings.Contains(lines[i][:len(lines[i])-len(strings.TrimLeftFunc(lines[i], unicode.IsSpace))], "\t") {
			d.report(i+1, "the line is indented with a tab, which YAML does not allow", "Indent with spaces")
		}
		if p.separators++; p.separators > 2*maxEntries {
			d.report(i+1, tooManyEntries, splitIt)
			return ""
		}
		i = p.line(i)
	}
	return strings.Join(p.lines, "\n")
}

// line checks the entry that starts at index, and returns the index of its last line.
func (p *proofreader) line(index int) int {
	e, awaiting := p.split(index), p.awaiting
	p.awaiting = nil
	if e.key != "" {
		p.open = append(p.open, e)
	}
	if e.key != "" && !e.item && (p.margin < 0 || e.parent <= p.margin) {
		p.section, p.margin = e.key, e.parent
	}
	if e.key == "" && !e.item {
		bracket := strings.ContainsAny(e.value[:1], "[{")
		switch {
		case awaiting != nil && e.parent > awaiting.parent && (awaiting.key == "" || !p.inSteps() || bracket):
			e.parent, e.key, e.item = awaiting.parent, awaiting.key, awaiting.item
		case p.margin < 0 && bracket:
		default:
			p.stray(e)
			return index
		}
	}
	p.lines[index] = e.head + e.value
	return p.value(e)
}

func (p *proofreader) split(index int) entry {
	line := p.lines[index]
	dashes := dashesPattern.FindString(line)
	e := entry{index: index, head: plainSpaces(dashes), value: line[len(dashes):], item: strings.Contains(dashes, "-")}
	e.parent = len(e.head)
	if e.item {
		e.parent = strings.LastIndex(e.head, "-")
	}
	// A list may stand in the column of its key.
	p.open = slices.DeleteFunc(p.open, func(key entry) bool { return key.parent > e.parent || key.parent == e.parent && !e.item })
	found := keyPattern.FindStringSubmatch(e.value)
	if found == nil {
		return e
	}
	key := cmp.Or(strings.Trim(found[1], `"'`), found[1])
	if e.item && p.inSteps() && !isStepKey(key) && !p.hasStepKeyBelow(e) {
		return e
	}
	if found[1][0] == '"' {
		found[1] = tabEscapes.Replace(found[1])
	}
	e.parent, e.key = len(e.head), key
	e.head, e.value = e.head+found[1]+": ", e.value[len(found[0]):]
	return e
}

// inSteps reports whether the current line belongs to a list of steps, rather than to the data of one.
func (p *proofreader) inSteps() bool {
	return len(p.open) > 0 && (p.open[0].key == "steps" || p.open[0].key == "after") &&
		!slices.ContainsFunc(p.open[1:], func(e entry) bool { return !slices.Contains(catalog.ListKeys, e.key) })
}

// isStepKey tells a step that is meant as a mapping, even misspelt, from a sentence with a colon.
func isStepKey(key string) bool {
	near := nearest(key, stepKeys)
	return slices.Contains(stepKeys, key) || slices.Contains(catalog.ListKeys, key) ||
		near != "" && strings.EqualFold(near[:1], key[:1]) && (near == "skill" || key == strings.ToLower(key))
}

// hasStepKeyBelow finds a step whose own key is not its first, as when a tool has sorted them.
func (p *proofreader) hasStepKeyBelow(item entry) bool {
	return slices.ContainsFunc(p.lines[item.index+1:p.below(item)+1], func(line string) bool {
		found := keyPattern.FindStringSubmatch(strings.TrimLeft(line, " "))
		return found != nil && indentation(line) == len(item.head) && slices.Contains(stepKeys, strings.Trim(found[1], `"'`))
	})
}

var crampedKeyPattern = regexp.MustCompile(`^(\w+):(\S.*)`)

// stray reports a line that is neither a key nor an item of a list.
func (p *proofreader) stray(e entry) {
	p.lines[e.index] = ""
	cramped := crampedKeyPattern.FindStringSubmatch(e.value)
	switch {
	case cramped != nil:
		p.report(e.index+1, "the colon has no space after it", "Write: "+cramped[1]+": "+cramped[2])
	case p.inSteps():
		p.report(e.index+1, "the step does not begin with a dash and a space",
			"Write: - "+bulletPattern.ReplaceAllString(e.value, ""))
	default:
		p.report(e.index+1, "the line is neither a key with a colon nor an item of a list",
			`Write it as "key: value" or "- item", or start a comment with "# "`)
	}
}

// below returns the index of the last line that is indented under e.
func (p *proofreader) below(e entry) int {
	last := e.index
	for i := last + 1; i < len(p.lines) && (p.lines[i] == "" || indentation(p.lines[i]) > e.parent); i++ {
		if p.lines[i] != "" {
			last = i
		}
	}
	return last
}

// hasChildren reports whether the next line with content belongs to e.
func (p *proofreader) hasChildren(e entry) bool {
	next := slices.IndexFunc(p.lines[e.index+1:], isContent)
	if next < 0 {
		return false
	}
	line := p.lines[e.index+1+next]
	return indentation(line) > e.parent || !e.item && indentation(line) == e.parent && line[e.parent] == '-'
}
