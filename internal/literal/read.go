// Package literal reads plain English steps into plans, with no model and no I/O.
//
// A tokenizer feeds a grammar of phrase patterns (grammar.go lists the symbols,
// pattern.go gives the notation). A step is taken only when a pattern accounts
// for every word. Where words can be read in several ways, each way is returned,
// the likeliest first, for the page to settle.
package literal

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"approxima/internal/journey"
)

const (
	maxBytes    = 20_000
	maxTokens   = 100
	maxReadings = 64
	// maxWork caps the parser's search, which ambiguous words could otherwise multiply.
	maxWork = 4_000_000
)

// Read returns the readings of a step, the likeliest first. The error says why the step needs a model.
func Read(step string) ([]journey.Plan, error) {
	if _, isExpected := journey.Expected(step); isExpected {
		return ReadCheck(step)
	}
	return read(step, false)
}

// ErrAction is why ReadCheck refuses a step that Read takes.
var ErrAction = errors.New("it is an action, and a check is needed here")

// ReadCheck is Read for a closing expectation: it returns only readings that consist of checks.
func ReadCheck(step string) ([]journey.Plan, error) {
	step, _ = journey.Expected(step)
	readings, err := read(step, true)
	if err != nil {
		return nil, err
	}
	readings = slices.DeleteFunc(readings, func(reading journey.Plan) bool {
		return slices.ContainsFunc(reading, func(op journey.Op) bool { return !op.IsCheck() })
	})
	if len(readings) == 0 {
		return nil, ErrAction
	}
	return readings, nil
}

func read(step string, closing bool) ([]journey.Plan, error) {
	p, keyword, err := newParser(step)
	if err != nil {
		return nil, err
	}
	whole := span{0, len(p.tokens)}
	meanings := p.parse("step", whole)
	if closing || keyword == "then" {
		meanings = slices.Concat(p.parse("whereabouts", whole), meanings)
	} else if keyword == "given" {
		meanings = slices.Concat(p.parse("arrival", whole), meanings)
	}
	switch {
	case p.work > maxWork:
		return nil, errors.New("it can be read in too many ways; split it into shorter steps")
	case len(meanings) == 0:
		return nil, p.explain(whole)
	case keyword == "given" && meanings[0].ops[0].IsCheck() && !slices.ContainsFunc(p.tokens, func(t token) bool { return t.among(seeing) }):
		return nil, errors.New("after Given, it may set up data rather than check the page")
	default:
		return readingsOf(meanings), nil
	}
}

var (
	seeing  = setOf(`see sees visible shown displayed shows`)
	gherkin = setOf(`given when then and but`)
	// listMarker is a bullet, a number or a heading before the step itself.
	listMarker = regexp.MustCompile(`^(?i:[-*•‣–—+]\s+(\[[ x]\]\s+)?|\(?\d{1,3}(\.\d{1,3})*[.)]\s+|\d{1,3}\.\d{1,3}\s+(?-i:([A-Z][a-z]))|` +
		`\(?[a-z]\)\s+|step \d{1,3}\s*[-:.)]\s*|(expected( results?)?|action):\s+)`)
)

// newParser strips what surrounds the sentence, and returns its Gherkin keyword if it has one.
func newParser(step string) (p *parser, keyword string, err error) {
	if len(step) > maxBytes {
		return nil, "", fmt.Errorf("it is longer than %d bytes", maxBytes)
	}
	var tokens []token
	const mostWrappings = 2
	for range mostWrappings {
		step = withoutMarkers(step)
		if tokens, err = tokenize(step); err != nil {
			return nil, "", err
		}
		if len(tokens) > maxTokens {
			return nil, "", fmt.Errorf("it is longer than %d words", maxTokens)
		}
		if last := len(tokens) - 1; last >= 0 && tokens[last].lower == "." {
			tokens = tokens[:last]
		}
		if len(tokens) != 1 || tokens[0].kind != quotedToken {
			break
		}
		step, tokens = tokens[0].text, nil
	}
	if len(tokens) > 1 && gherkin[tokens[0].lower] {
		keyword, tokens = tokens[0].lower, tokens[1:]
		if tokens[0].lower == "," {
			tokens = tokens[1:]
		}
	}
	if len(tokens) == 0 {
		return nil, "", errors.New("it says nothing")
	}
	for i := range tokens {
		// After a Gherkin keyword, only an article keeps a capital by habit.
		tokens[i].initial = i == 0 && (keyword == "" || glueWords[tokens[0].lower] || stepVerbs[tokens[0].lower]) || i > 0 && tokens[i-1].lower == "."
	}
	return &parser{grammar: grammar, source: step, tokens: tokens, memo: map[memoKey][]phrase{}}, keyword, nil
}

func withoutMarkers(step string) string {
	const mostMarkers = 3
	step = strings.TrimSpace(strings.TrimPrefix(step, "\uFEFF"))
	for range mostMarkers {
		found := listMarker.FindStringSubmatchIndex(step)
		if found == nil {
			break
		}
		// "2.1 Click" is told from "2.1 kg" by the capital after it, which stays.
		const capitalGroup = 6
		if found[capitalGroup] >= 0 {
			found[1] = found[capitalGroup]
		}
		step = step[found[1]:]
	}
	return step
}

// readingsOf drops duplicates, and the rival readings of a negative check.
// Every reading of a negative must hold, so they must agree on what has to exist.
func readingsOf(meanings []phrase) []journey.Plan {
	var readings []journey.Plan
	seen, agreed := map[string]bool{}, ""
	for _, meaning := range meanings {
		needs := presupposed(meaning.ops)
		if agreed == "" {
			agreed = needs
		}
		key := fingerprint(meaning.ops)
		// "Terms and Conditions is not shown" does not also deny "Terms".
		recut := len(readings) > 0 && denials(meaning.ops) != denials(readings[0])
		if seen[key] || recut || needs != "" && needs != agreed || len(readings) == maxReadings ||
			slices.ContainsFunc(readings, func(better journey.Plan) bool { return preempts(better, meaning.ops) }) {
			continue
		}
		seen[key] = true
		reading := make(journey.Plan, len(meaning.ops))
		for i, op := range meaning.ops {
			// The copy shares nothing with the grammar's tables or with other readings.
			reading[i] = op.Clone()
		}
		readings = append(readings, reading)
	}
	return readings
}

func denials(ops journey.Plan) (count int) {
	for _, op := range ops {
		if op.Kind == journey.ExpectNot {
			count++
		}
	}
	return count
}

// preempts reports whether a worse reading could never be reached, because the
// better one parts from it at an op with no target, which is always taken.
func preempts(better, worse journey.Plan) bool {
	for i, op := range better[:min(len(better), len(worse))] {
		if !reflect.DeepEqual(op, worse[i]) {
			// While a native dialog is open, the reading about it goes first.
			isAboutDialog := op.Kind == journey.Expect && worse[i].Kind == journey.Expect && worse[i].Check.Subject == journey.DialogText
			return op.Target == nil && op.To == nil && op.Kind != journey.ExpectNot && !isAboutDialog
		}
	}
	return false
}

// presupposed identifies what must be on the page for a plan's negative checks to be tried.
func presupposed(ops journey.Plan) string {
	var needs strings.Builder
	for _, op := range ops {
		switch {
		case op.Kind != journey.ExpectNot:
		case isAbsence(op):
			for _, t := range []*journey.Target{op.Target.Within, op.Target.Anchor} {
				if t != nil {
					needs.WriteString(fingerprint(t))
				}
			}
		case op.Check.Subject == journey.Text && op.Check.Compare == journey.Contains:
			if op.Target != nil {
				needs.WriteString(fingerprint(op.Target))
			}
		default:
			needs.WriteString(fingerprint(op))
		}
	}
	return needs.String()
}

func fingerprint[T journey.Plan | journey.Op | *journey.Target](value T) string {
	encoded, _ := json.Marshal(value) // cannot fail: these types hold only strings and finite numbers
	return string(encoded)
}
