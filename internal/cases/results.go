package cases

import (
	"regexp"
	"strings"
)

var (
	// onlyLeadsIn matches a result that says nothing but that a list follows.
	onlyLeadsIn = regexp.MustCompile(`(?i)^(?:(?:all|each|both)(?: of)? )?(?:these|the following|as follows|the below)(?: (?:must |should )?(?:holds?|appl(?:y|ies)|happens?|(?:is|are|be) true))?[:.]?$`)
	// leadsIn matches one that a list completes, such as "the menu has:".
	leadsIn = regexp.MustCompile(`(?i):$|\b(?:these|the following|as follows)\b`)
)

// openResult is a line such as "Expected: all of these", with which the list under it goes on.
type openResult struct {
	text string
	// taken counts the items of that list, and number is that of the last.
	taken, number int
	// lines complete its text, once it is closed.
	lines []string
}

// unsaid stands for the text of an item that is only a label, until the list under it takes its place.
const unsaid = "the below"

func (r *sectionReader) closeResult() {
	if r.open != nil && r.open.text == unsaid && r.open.taken == 0 {
		r.Steps = r.Steps[:len(r.Steps)-1]
	}
	if r.open != nil && len(r.open.lines) > 0 {
		last := &r.Steps[len(r.Steps)-1]
		last.Text = Joined(last.Text, r.open.lines...)
	}
	r.open = nil
}

// continuesResult takes b as a part of the result above it, if it is one. As an action, it could make that result true.
func (r *sectionReader) continuesResult(b block) bool {
	open := r.open
	if open == nil || len(r.Steps) == 0 {
		return false
	}
	leads := leadsIn.MatchString(open.text) || onlyLeadsIn.MatchString(open.text)
	switch {
	case b.kind == verbatim:
	case b.kind != listItem || b.bare:
		return false
	case b.Number > 0:
		if !leads || b.Number != open.number+1 || open.taken != open.number {
			return false
		}
	case r.hasBulletSteps && isPlainAction(splitExpected(b.Text)[0]):
		return false
	case r.hasBulletSteps && !leads:
		r.file.Warn(b.Line, `%s stands under an expected result, so it is only checked. If it is an action, put "Steps:" above it`, Excerpt(b.Text))
	}
	switch last := &r.Steps[len(r.Steps)-1]; {
	case b.kind == verbatim && len(open.lines) > 0:
		open.lines = append(open.lines, b.Text)
	case b.kind == verbatim:
		last.Text = Joined(last.Text, b.Text)
	case onlyLeadsIn.MatchString(open.text) && open.taken == 0:
		last.Text, last.Line = b.Text, b.Line
	case strings.HasSuffix(open.text, ":") && !onlyLeadsIn.MatchString(open.text):
		open.lines = append(open.lines, "- "+b.Text)
	default:
		r.Steps = append(r.Steps, checks([]Item{b.Item})...)
	}
	open.taken, open.number = open.taken+1, b.Number
	return true
}
