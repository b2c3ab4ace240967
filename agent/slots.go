package agent

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"approxima/internal/journey"
)

// shortestSlot is the length below which a variable's value is too likely to be there by chance.
const shortestSlot = 3

func reference(name string) string {
	if variableName.MatchString(name) {
		return "$" + name
	}
	return "{{" + name + "}}"
}

// variablesInUse are those that the journey has mentioned or stored so far, the step's own first.
func (s *step) variablesInUse() []string {
	names := journey.VariablesIn(s.Text)
	for _, op := range s.done {
		names = append(names, journey.VariablesIn(strings.Join(op.Values, " "))...)
	}
	names = append(names, s.stored...)
	names = append(names, s.boundNames()...)
	for other := range s.job.Journey.AllSteps() {
		names = append(names, journey.VariablesIn(other.Text)...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(names, func(name string) bool {
		wasSeen := seen[name]
		seen[name] = true
		return wasSeen
	})
}

// slotted puts variables back in place of their values, so that a recording
// serves when they change. isPageText says that the op's texts were read from
// the page, where what looks like a variable is not one.
func (s *step) slotted(op journey.Op, isPageText bool) journey.Op {
	names := slices.Concat(s.variablesInUse(), s.job.Secrets, slices.DeleteFunc(slices.Clone(journey.BuiltInVariables), func(name string) bool { return name == "TIMESTAMP" }))
	own := journey.VariablesIn(s.Text)
	var patterns []string
	byValue := map[string]string{}
	for _, name := range names {
		value := s.variables[name]
		// A stored amount that equals an expected one is a coincidence, and words of the step are its own.
		isChance := !slices.Contains(own, name) && !slices.Contains(s.job.Secrets, name) &&
			(strings.Contains(s.Text, value) || !strings.ContainsFunc(value, unicode.IsLetter) && len(value) < 8)
		if len(value) >= shortestSlot && len(value) <= lineLength && !isChance && byValue[value] == "" {
			byValue[value], patterns = name, append(patterns, wholeWord(value))
		}
	}
	slices.SortFunc(patterns, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	pattern, err := regexp.Compile(strings.Join(append(patterns, journey.VariablePattern.String()), "|"))
	if err != nil {
		return op
	}
	why, stored := op.Why, op.Values
	op = op.Rewritten(func(text string) string {
		if at := slices.IndexFunc(own, func(name string) bool { return s.variables[name] == text }); at >= 0 && text != "" {
			return "${" + own[at] + "}"
		}
		return pattern.ReplaceAllStringFunc(text, func(found string) string {
			if name, isValue := byValue[found]; isValue {
				return "${" + name + "}"
			}
			// The model sees the step with its escapes undone, and hands such text back as it saw it.
			if isPageText && strings.HasPrefix(found, "$") || strings.Contains(s.Text, journey.Escape(found)) {
				return journey.Escape(found)
			}
			return found
		})
	})
	if op.Target != nil && op.Target.Signals != nil {
		// Signals are optional, so one that would give a secret away is left out.
		signals := op.Target.Signals
		isTelling := func(text string) bool { return s.redact(text) != text }
		signals.Rivals, signals.Marks = slices.DeleteFunc(signals.Rivals, isTelling), slices.DeleteFunc(signals.Marks, isTelling)
		if isTelling(signals.Section) {
			signals.Section = ""
		}
	}
	if op.Why = why; op.Kind == journey.Store || op.Kind == journey.Press {
		op.Values = stored
	}
	return op
}

var startsWordly, endsWordly = regexp.MustCompile(`^\w`), regexp.MustCompile(`\w$`)

func wholeWord(value string) string {
	edge := map[bool]string{true: `\b`}
	return edge[startsWordly.MatchString(value)] + regexp.QuoteMeta(value) + edge[endsWordly.MatchString(value)]
}
