package runner

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"approxima/browser"
	"approxima/internal/journey"
	"approxima/internal/literal"
	"approxima/internal/secret"
)

const (
	// longestQuote is the longest text that an offered check spells out.
	longestQuote = 160
	// mostTwins is how far to count among elements that go by one name.
	mostTwins = 8
)

// picker words the steps that suit one element of a page.
type picker struct {
	page     *browser.Page
	redactor *secret.Redactor
	element  browser.Pointee
}

func (p picker) sentences(ctx context.Context) []string {
	sentences := []string{}
	// Selectors are only for an element that no words find.
	for _, bySelector := range []bool{false, true} {
		for _, op := range p.suitableOps() {
			if sentence := p.word(ctx, op, bySelector); sentence != "" && !slices.Contains(sentences, sentence) {
				sentences = append(sentences, sentence)
			}
		}
		if len(sentences) > 0 {
			break
		}
	}
	return sentences
}

// suitableOps have no targets yet, and the likeliest comes first.
func (p picker) suitableOps() journey.Plan {
	e := p.element
	act := func(kind journey.Kind, values ...string) journey.Op { return journey.Op{Kind: kind, Values: values} }
	is := func(state string, holds bool) journey.Op {
		return journey.Op{Kind: map[bool]journey.Kind{true: journey.Expect, false: journey.ExpectNot}[holds], Check: &journey.Check{Subject: journey.State, Name: state}}
	}
	reads := func(subject journey.Subject, comparison journey.Comparison, text string) journey.Plan {
		if text == "" || utf8.RuneCountInString(text) > longestQuote || p.holdsSecret(text) {
			return nil
		}
		return journey.Plan{{Kind: journey.Expect, Check: &journey.Check{Subject: subject, Compare: comparison, Value: strings.Join(strings.Fields(text), " ")}}}
	}
	var actions, checks journey.Plan
	switch {
	case e.Checked != nil:
		if actions = (journey.Plan{act(journey.Tick)}); e.Role != journey.RoleRadio {
			actions = append(actions, act(journey.Untick))
		}
		if *e.Checked {
			slices.Reverse(actions)
		}
		checks = journey.Plan{is(journey.Checked, *e.Checked)}
	case e.Role == journey.RoleField || e.Role == journey.RoleSlider:
		if checks = reads(journey.Value, journey.Equals, e.Value); e.Value == "" && !e.Password {
			checks = journey.Plan{is(journey.Empty, true)}
		}
		if !e.ReadOnly {
			actions = journey.Plan{act(journey.Fill, "")}
		}
		actions = append(actions, act(journey.Click))
	case e.Role == journey.RoleDropdown:
		for _, option := range e.Options[:min(3, len(e.Options))] {
			actions = append(actions, act(journey.Select, option))
		}
		if checks = reads(journey.Value, journey.Equals, e.Value); len(actions) == 0 {
			actions = journey.Plan{act(journey.Click), act(journey.Select, "")}
		}
	case e.Role == "file":
		actions = journey.Plan{act(journey.Upload, "file.txt")}
	case e.Clickable:
		actions = journey.Plan{act(journey.Click), act(journey.Hover)}
	default:
		return append(slices.Concat(reads(journey.Text, journey.Contains, e.Text), reads(journey.Text, journey.Equals, e.Text)),
			is(journey.Visible, true), act(journey.Click), act(journey.Hover))
	}
	if checks = append(checks, is(journey.Visible, true)); e.Expanded != nil {
		checks = append(checks, is(journey.Expanded, *e.Expanded))
	}
	if e.Disabled {
		return append(journey.Plan{is(journey.Disabled, true)}, checks...)
	}
	return slices.Concat(actions, checks, journey.Plan{is(journey.Enabled, true)})
}

// word returns a sentence for an op on the element and no other, or "".
func (p picker) word(ctx context.Context, op journey.Op, bySelector bool) string {
	if op.Check != nil && op.Check.Subject == journey.Text && op.Check.Compare == journey.Contains {
		return p.wordShown(ctx, op)
	}
	wishes := []journey.Wish{{Op: op}, {Op: op, ByPosition: true}}
	// What is pointed at goes by its own text, which will do unless that is what is being checked.
	if op.Check == nil || op.Check.Subject == journey.State {
		wishes = slices.Insert(wishes, 1, journey.Wish{Op: journey.Op{Kind: journey.Hover}})
	}
	for _, wish := range wishes {
		described, err := p.page.Describe(ctx, p.element.Ref, wish)
		if err != nil || described == nil || hasSelector(described) && !bySelector {
			continue
		}
		// A sentence cannot carry signals, and a description is unique only in its frame, and may fit a twin.
		described.Signals = nil
		for ordinal := range mostTwins + 1 {
			target := *described
			if op.Target = &target; ordinal > 0 {
				target.Ordinal = ordinal
			}
			if p.page.Reaches(ctx, op, p.element.Ref) {
				if sentence := p.written(ctx, op); sentence != "" {
					return sentence
				}
				break
			}
		}
	}
	return ""
}

// wordShown checks for the element's words on the page or, if others there say the same, in its row or section.
func (p picker) wordShown(ctx context.Context, op journey.Op) string {
	scopes := []*journey.Target{nil}
	if described, _ := p.page.Describe(ctx, p.element.Ref, journey.Wish{Op: journey.Op{Kind: journey.Hover}}); described != nil && !hasSelector(described.Within) {
		scopes = append(scopes, described.Within)
	}
	for _, op.Target = range scopes {
		words := &journey.Target{Name: op.Check.Value, Quoted: true, Within: op.Target}
		if p.page.Reaches(ctx, journey.Op{Kind: journey.Expect, Target: words, Check: &journey.Check{Subject: journey.State, Name: journey.Visible}}, p.element.Ref) {
			return p.written(ctx, op)
		}
	}
	return ""
}

func hasSelector(target *journey.Target) bool {
	return target != nil && (target.CSS != "" || hasSelector(target.Within))
}

// written is "" for an op that holds a secret, that no step says, or that is a check and does not hold.
func (p picker) written(ctx context.Context, op journey.Op) string {
	isSayable := true
	escaped := op.Rewritten(func(text string) string {
		escaped := journey.VariablePattern.ReplaceAllStringFunc(text, journey.Escape)
		isSayable = isSayable && !p.holdsSecret(text) && len(journey.VariablesIn(escaped)) == 0
		return escaped
	})
	sentence, isWritten := literal.Write(escaped)
	if !isSayable || !isWritten || p.holdsSecret(sentence) || op.IsCheck() && p.page.Perform(ctx, []journey.Op{op}, 0).Cause != "" {
		return ""
	}
	return sentence
}

// holdsSecret also knows one that the page has put in capitals.
func (p picker) holdsSecret(text string) bool {
	const shortestTelling = 6
	return p.redactor.Redact(text) != text || slices.ContainsFunc(p.redactor.Values(), func(value string) bool {
		return len(value) >= shortestTelling && strings.Contains(strings.ToLower(text), strings.ToLower(value))
	})
}
