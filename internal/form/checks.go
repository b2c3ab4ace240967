package form

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"approxima/internal/compare"
	"approxima/internal/journey"
	"approxima/internal/literal"
)

var (
	// sealed finds what is never split: quotes, and the names of variables.
	sealed = regexp.MustCompile(`"[^"]*"|“[^”]*”|‘[^’]*’|\B'[^']*'\B|` + "`[^`]*`" + `|\{\{[^}]*\}\}|\$\{[^}]*\}`)
	joiner = regexp.MustCompile(`(?i),?\s+(and|or)\s+`)
	quoted = regexp.MustCompile(`^(?:"([^"]*)"|“([^”]*)”|'([^']*)')$`)

	comparing = regexp.MustCompile(`(?is)^("?(?:\$\w+|\$\{[^}]+\}|\{\{[^}]+\}\})"?)\s*(?:(==?|!=|[<>]=?)|\s(is not |isn't |is |does not |doesn't |)` +
		`(?:(equals?(?: to)?|contains?|starts? with|ends? with|match(?:es)?|(?:greater|more|less|fewer) than|over|above|under|below|at least|at most)\s)?)\s*(.+)$`)
	comparisons = map[string]journey.Comparison{
		"": journey.Equals, "=": journey.Equals, "==": journey.Equals, "!=": journey.Equals, "equ": journey.Equals,
		"con": journey.Contains, "sta": journey.StartsWith, "end": journey.EndsWith, "mat": journey.Matches,
		">": journey.Greater, "gre": journey.Greater, "mor": journey.Greater, "<": journey.Less, "les": journey.Less, "few": journey.Less,
		"ove": journey.Greater, "abo": journey.Greater, "und": journey.Less, "bel": journey.Less,
		">=": journey.AtLeast, "at least": journey.AtLeast, "<=": journey.AtMost, "at most": journey.AtMost,
	}
)

func masked(text string) string {
	return sealed.ReplaceAllStringFunc(text, func(found string) string { return strings.Repeat("_", len(found)) })
}

// Split takes a sentence apart at "and" or "or", if what they join are checks of their own.
func Split(check string) (Condition, error) {
	var parts []Condition
	var words []string
	mask, start := masked(check), 0
	for _, at := range joiner.FindAllStringSubmatchIndex(mask, -1) {
		parts, words = append(parts, Condition{Check: check[start:at[0]]}), append(words, strings.ToLower(mask[at[2]:at[3]]))
		start = at[1]
	}
	parts = append(parts, Condition{Check: check[start:]})
	compares := func(part Condition) bool { found, _ := ComparisonIn(part.Check); return found != nil }
	isFragment := func(part Condition) bool { return !compares(part) && len(strings.Fields(masked(part.Check))) < 2 }
	isUnread := func(part Condition) bool { _, err := literal.ReadCheck(part.Check); return err != nil }
	switch {
	case len(parts) == 1, slices.ContainsFunc(parts, isFragment), slices.ContainsFunc(parts, isUnread) && !slices.ContainsFunc(parts, compares):
		return Condition{Check: check}, nil
	case len(slices.Compact(words)) > 1:
		return Condition{}, errors.New(`a check with both "and" and "or" can be read in two ways; group its parts under "all" and "any"`)
	case words[0] == "and":
		return Condition{All: parts}, nil
	default:
		return Condition{Any: parts}, nil
	}
}

// Comparison is a check of a variable, for which no page is needed.
type Comparison struct {
	Left, Right string
	compare     journey.Comparison
	isNegated   bool
	// isAmount says that Right was written as a number, with no quotes.
	isAmount bool
}

// ComparisonIn returns nil for a check that is about the page, such as "$NAME is visible".
func ComparisonIn(check string) (*Comparison, error) {
	groups := comparing.FindStringSubmatch(strings.TrimSpace(check))
	if groups == nil || groups[2]+groups[3]+groups[4] == "" {
		return nil, nil
	}
	verb, operator, right := strings.ToLower(groups[3]), strings.ToLower(groups[2]+groups[4]), groups[5]
	c := &Comparison{Left: strings.Trim(groups[1], `"`), Right: right, compare: comparisons[operator]}
	if c.isNegated = operator == "!=" || strings.Contains(verb, "n"); c.compare == "" {
		c.compare = comparisons[operator[:3]]
	}
	switch inner := quoted.FindStringSubmatch(right); {
	case inner != nil:
		c.Right = inner[1] + inner[2] + inner[3]
	case operator == "" && strings.EqualFold(right, "empty"):
		c.Right = ""
	case operator == "" && !strings.HasPrefix(verb, "is"):
		return nil, nil
	case slices.Contains([]string{"over", "above", "under", "below"}, operator) && !amount.MatchString(right):
		// These may say where something lies on the page.
		return nil, nil
	case journey.VariablePattern.FindString(right) == right:
	case joiner.MatchString(masked(right)):
		return nil, fmt.Errorf("put %s in quotes if it is one text, or else give each check its variable", right)
	case amount.MatchString(right) || right == "true" || right == "false":
	case operator != "":
		return nil, fmt.Errorf("put %s in quotes if it is the text to compare with", right)
	default:
		// Words such as "set" or "positive" are no value, and to compare with them would answer no without a word.
		unclear := fmt.Errorf(`put %s in quotes if it is the text to compare with, or else say what on the page is meant, as in "the %s row"`, right, c.Left)
		readings, err := literal.ReadCheck(check)
		if err != nil {
			return nil, unclear
		}
		op := readings[0][0]
		if op.Check.Name == journey.Visible || op.Check.Name == journey.InView || op.Check.Subject == journey.Placement || slices.Equal(journey.VariablesIn(op.Check.Value), journey.VariablesIn(c.Left)) {
			return nil, nil
		}
		if op.Check.Subject == journey.State {
			return nil, fmt.Errorf(`%s may be about the variable or about an element; put %s in quotes, or name the kind of element, as in "the %s button"`, journey.Quote(check), right, c.Left)
		}
		return nil, unclear
	}
	c.isAmount = amount.MatchString(right)
	return c, nil
}

// Holds compares the two sides, once their variables are filled in.
func (c Comparison) Holds() (bool, error) {
	if c.compare != journey.Equals {
		holds, err := compare.Holds(journey.Check{Subject: journey.Text, Compare: c.compare, Value: c.Right}, c.Left, false)
		if err != nil {
			return false, fmt.Errorf("comparing %s with %s: %w", journey.Quote(c.Left), journey.Quote(c.Right), err)
		}
		return holds != c.isNegated, nil
	}
	left, right := strings.TrimSpace(c.Left), strings.TrimSpace(c.Right)
	isSame := strings.EqualFold(left, right) || right == "" && (left == "[]" || left == "{}")
	if decimal.MatchString(left) && decimal.MatchString(right) {
		one, _ := new(big.Rat).SetString(left) // The pattern admits only what it reads.
		other, _ := new(big.Rat).SetString(right)
		isSame = one.Cmp(other) == 0
	} else if c.isAmount && strings.Trim(left, "0123456789") != "" && amount.MatchString(left) {
		// An amount such as $10.00 is what it is for the comparisons of size. Digits alone, such as 007, may be a code.
		atLeast, _ := compare.Holds(journey.Check{Subject: journey.Text, Compare: journey.AtLeast, Value: right}, left, false)
		atMost, _ := compare.Holds(journey.Check{Subject: journey.Text, Compare: journey.AtMost, Value: right}, left, false)
		isSame = isSame || atLeast && atMost
	}
	return isSame != c.isNegated, nil
}

var (
	decimal = regexp.MustCompile(`^-?(0|[1-9]\d{0,40})(\.\d{1,40})?$`)
	amount  = regexp.MustCompile(`^-?\p{Sc}?-?\d[\d,.]*\s?[\p{Sc}%]?$`)
)

// StepComparison is the comparison that a whole step is, or nil. A sentence that may mean something else is left to the page.
func StepComparison(text string) *Comparison {
	if expected, isExpected := journey.Expected(text); isExpected {
		text = expected
	}
	// Every sentence is asked about, and Split may read it in full, so that comes last.
	found, _ := ComparisonIn(strings.TrimSuffix(text, "."))
	if found == nil {
		return nil
	}
	if split, err := Split(text); err != nil || split.Check == "" {
		return nil
	}
	return found
}

// Refusal says why a sentence of a condition needs a model, or is nil.
func Refusal(check string) error {
	split, err := Split(check)
	for _, part := range split.Checks() {
		if found, _ := ComparisonIn(part); found == nil && err == nil {
			_, err = literal.ReadCheck(part)
		}
	}
	return err
}

// fault says what is wrong with a condition whatever the page, or is empty.
func (c Condition) fault() string {
	for _, check := range c.Checks() {
		split, err := Split(check)
		if err != nil {
			return err.Error()
		}
		for _, part := range split.Checks() {
			found, err := ComparisonIn(part)
			if err != nil {
				return err.Error()
			}
			if _, err := literal.ReadCheck(part); found == nil && errors.Is(err, literal.ErrAction) {
				return journey.Quote(part) + " is an action, and a condition only checks"
			}
		}
	}
	return ""
}
