package literal

import (
	"regexp"
	"slices"
	"strings"

	"approxima/internal/journey"
)

var lapseWords = regexp.MustCompile(`(?i)\b(disappear\w*|vanish\w*|gone|away|no[\s\pZ]+longer|any[\s\pZ]*more|until|wait\w*|hid\w+|close\w*|dismissed|fade\w*|removed|cleared)\b`)

// markingLapses tells "the error disappears" from "I should not see the error". Only the words of
// the check's own clause count, and not those of a name or text, as in "Connection closed".
func markingLapses(clause string, ops journey.Plan) journey.Plan {
	if denials(ops) == 0 {
		return ops
	}
	var texts []string
	ops = slices.Clone(ops)
	for at, op := range ops {
		ops[at] = op.Rewritten(func(text string) string {
			if !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
			return text
		})
	}
	if len(lapseWords.FindAllString(clause, -1)) > len(lapseWords.FindAllString(strings.Join(texts, "|"), -1)) {
		for _, op := range ops {
			if op.Kind == journey.ExpectNot {
				op.Check.Lapses = true
			}
		}
	}
	return ops
}
