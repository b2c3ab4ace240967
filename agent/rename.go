package agent

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"approxima/internal/compare"
	"approxima/internal/journey"
)

type rename struct{ was, is string }

// renaming is how one reading of a step differs from its healed plan, where that is in names alone.
type renaming struct {
	renames []rename
	// text is the author's sentence with the names swapped, or empty if no such sentence reads back to the plan.
	text string
}

// isCloserThan prefers what keeps more of the author's words.
func (r renaming) isCloserThan(other renaming) bool {
	return r.text != "" && (other.text == "" || len(r.renames[0].was) < len(other.renames[0].was))
}

// renamingOf compares a healed plan with the step's reading of the given rank.
func (s *step) renamingOf(reading journey.Plan, rank int, healed journey.Plan) (renaming, bool) {
	if !slices.EqualFunc(reading, healed, differsOnlyInTarget) {
		return renaming{}, false
	}
	var r renaming
	texts := []string{s.Text}
	for i, op := range healed {
		said := reading[i].Target
		if said == nil || op.Target == nil || said.Name == "" || op.Target.Name == "" || isSameName(said.Name, op.Target.Name) {
			continue
		}
		one := rename{said.Name, bare(op.Target.Name)}
		r.renames, texts = append(r.renames, one), swapped(texts, one)
	}
	for _, text := range texts {
		// The page takes the first reading that fits, so a new one may not come ahead of the right one.
		readings, _ := s.read(text)
		if slices.ContainsFunc(readings[:min(rank+1, len(readings))], func(plan journey.Plan) bool { return slices.EqualFunc(plan, healed, leadsTo) }) {
			r.text = text
			break
		}
	}
	return r, r.renames != nil
}

const mostSwaps = 16

// swapped has each text with one mention of the old name replaced, bare and then in quotes.
func swapped(texts []string, r rename) []string {
	var results []string
	mention, err := regexp.Compile(`(?i)` + wholeWord(r.was))
	if err != nil {
		return nil
	}
	for _, text := range texts {
		for _, span := range mention.FindAllStringIndex(text, -1) {
			results = append(results, text[:span[0]]+r.is+text[span[1]:], text[:span[0]]+journey.Quote(r.is)+text[span[1]:])
		}
	}
	return results[:min(len(results), mostSwaps)]
}

func isSameName(a, b string) bool { return a == b || compare.Same(bare(a), bare(b)) }

// essence is a copy of an op without what no step says.
func essence(op journey.Op) journey.Op {
	op = op.Stated().Rewritten(bare)
	if op.Target != nil {
		op.Target.Signals = nil
	}
	if len(op.Values) == 0 {
		op.Values = nil
	}
	return op
}

func isSameOp(a, b journey.Op) bool { return reflect.DeepEqual(essence(a), essence(b)) }

func differsOnlyInTarget(a, b journey.Op) bool {
	a.Target, b.Target = nil, nil
	return isSameOp(a, b)
}

// leadsTo reports whether an op as an author words it finds what the engine's fuller one does.
func leadsTo(said, done journey.Op) bool {
	if isSameOp(said, done) {
		return true
	}
	a, b := said.Target, done.Target
	if a == nil || b == nil || isCoded(b) || !differsOnlyInTarget(said, done) {
		return false
	}
	fields := []journey.Role{journey.RoleEditor, journey.RoleDropdown, journey.RoleCheckbox, journey.RoleRadio, journey.RoleSwitch, journey.RoleSlider}
	return isSameName(a.Name, b.Name) && a.Ordinal == b.Ordinal && strings.EqualFold(a.Column, b.Column) &&
		(a.Role == "" || a.Role == b.Role || a.Role == journey.RoleField && slices.Contains(fields, b.Role)) &&
		(a.Within == nil || a.Anchor == nil) && isSameScope(cmp.Or(a.Within, a.Anchor), cmp.Or(b.Within, b.Anchor))
}

// isSameScope goes by names where there are any, since an author's row may be the engine's item.
func isSameScope(a, b *journey.Target) bool {
	if a == nil || b == nil {
		return a == b
	}
	return isSameName(a.Name, b.Name) && a.Ordinal == b.Ordinal && (a.Name != "" || a.Role == b.Role) && isSameScope(a.Within, b.Within)
}
