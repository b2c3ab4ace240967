package literal

import (
	"fmt"
	"strings"

	"approxima/internal/journey"
)

// notation writes every field of a plan on one line. docs/steps.md explains it.
func notation(reading journey.Plan) string {
	ops := make([]string, len(reading))
	for i, op := range reading {
		words := []string{string(op.Kind), string(op.How), targetNotation(op.Target)}
		if check := op.Check; check != nil {
			words = append(words, string(check.Subject), check.Name, string(check.Compare), targetNotation(check.Other))
			if check.Compare != "" {
				words = append(words, journey.Quote(check.Value))
			}
		}
		for _, value := range op.Values {
			words = append(words, journey.Quote(value))
		}
		if op.To != nil {
			words = append(words, "to", targetNotation(op.To))
		}
		ops[i] = joinWords(words)
	}
	return strings.Join(ops, "; ")
}

func targetNotation(t *journey.Target) string {
	if t == nil {
		return ""
	}
	words := []string{string(t.Role)}
	add := func(present bool, format string, values ...any) {
		if present {
			words = append(words, fmt.Sprintf(format, values...))
		}
	}
	add(t.Noun != "" && t.Noun != string(t.Role), "(%s)", t.Noun)
	add(t.Name != "" && t.Quoted, `"%s"`, t.Name)
	add(t.Name != "" && !t.Quoted, "'%s'", t.Name)
	add(t.Column != "", "column '%s'", t.Column)
	add(t.CSS != "", "css %s", t.CSS)
	add(t.Ordinal != 0, "#%d", t.Ordinal)
	add(len(t.Hints) > 0, "~%s", strings.Join(t.Hints, ","))
	if t.At != nil {
		add(true, "@%v,%v", t.At.X, t.At.Y)
	}
	add(t.Anchor != nil, "%s %s", t.Relation, targetNotation(t.Anchor))
	add(t.Within != nil, "in %s", targetNotation(t.Within))
	return "[" + joinWords(words) + "]"
}

func joinWords(words []string) string {
	var kept []string
	for _, word := range words {
		if word != "" {
			kept = append(kept, word)
		}
	}
	return strings.Join(kept, " ")
}
