package datacheck

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"approxima/internal/journey"
)

// wordings has the comparisons, each with what completes "expected PLACE".
var wordings = map[string]string{
	"equals": "to be", "not": "not to be", "contains": "to contain", "not_contains": "not to contain", "matches": "to match",
	"greater_than": "to be greater than", "less_than": "to be less than", "at_least": "to be at least", "at_most": "to be at most",
	"count": "to have a count of", "exists": "to exist", "absent": "to be absent",
}

// orders are the results of Cmp that each comparison of size accepts.
var orders = map[string][]int{"greater_than": {1}, "less_than": {-1}, "at_least": {0, 1}, "at_most": {-1, 0}}

// isComparison holds for an object whose keys are all comparisons.
func isComparison(expected any) bool {
	object, _ := expected.(map[string]any)
	return len(object) > 0 && !slices.ContainsFunc(slices.Collect(maps.Keys(object)), func(key string) bool { return wordings[key] == "" })
}

// comparisonsIn takes any other value for what must be equalled.
func comparisonsIn(expected any) map[string]any {
	if isComparison(expected) {
		return expected.(map[string]any)
	}
	return map[string]any{"equals": expected}
}

// ValueFault says what is wrong with one expected value, or is empty.
func ValueFault(raw json.RawMessage) string {
	expected, err := Decode(raw)
	if err != nil {
		return "give a value, or a comparison such as {contains: lamp}"
	}
	if err := vet(expected, true); err != nil {
		return err.Error()
	}
	return ""
}

// vet refuses the comparisons that make no sense or cannot fail. Those with variables still open are left for later.
func vet(expected any, isOpen bool) error {
	comparisons := comparisonsIn(expected)
	for _, name := range slices.Sorted(maps.Keys(comparisons)) {
		operand := comparisons[name]
		text, isText := textOf(operand)
		switch _, isFlag := operand.(bool); {
		case name == "exists" || name == "absent":
			if !isFlag {
				return fmt.Errorf("%s takes true or false", name)
			}
		case (name == "not" || name == "not_contains") && isComparison(operand):
			return fmt.Errorf("%s takes a value, not another comparison; use one of not, not_contains and absent by itself", name)
		case isOpen && len(journey.VariablesIn(text)) > 0:
		case orders[name] != nil && numberOf(operand, true) == nil:
			return fmt.Errorf("%s takes a number, not %s", name, encode(operand))
		case name == "contains" && isText && text == "":
			return errors.New("every text contains an empty one, so this cannot fail; give some text")
		case name == "matches":
			pattern, err := regexp.Compile(text)
			if err != nil || !isText {
				return fmt.Errorf("matches takes a regular expression, and %s is none", encode(operand))
			}
			if pattern.MatchString("") && pattern.MatchString("\x00\n\x00") {
				return fmt.Errorf("every text matches %s, so this cannot fail; anchor it with ^ and $", encode(operand))
			}
		case name == "count":
			if _, isNested := operand.(map[string]any); isNested {
				if err := vet(operand, isOpen); err != nil {
					return err
				}
				if bounds := comparisonsIn(operand); len(bounds) == 1 && numberOf(bounds["at_least"], true) != nil && numberOf(bounds["at_least"], true).Sign() <= 0 {
					return errors.New("every count is at least 0, so this cannot fail")
				}
			} else if numberOf(operand, true) == nil {
				return errors.New("count takes a number, or a comparison such as {at_least: 1}")
			}
		}
	}
	return nil
}

// selection is what a place matched.
type selection struct {
	nodes []any
	// isSingular says that the place can match one value at most.
	isSingular bool
	isLoose    bool
	// lacking counts the items that a place such as $.items[*].state passed over for having no such field.
	lacking int
}

func (s selection) check(place string, raw json.RawMessage, lookup Lookup) ([]Finding, error) {
	expected, err := Decode(raw)
	if err != nil {
		return nil, err
	}
	// They are told apart first, so that what a variable holds never becomes a comparison.
	comparisons := comparisonsIn(expected)
	for name, operand := range comparisons {
		if pattern, isText := operand.(string); isText && name == "matches" && journey.VariablePattern.FindString(pattern) != pattern {
			comparisons[name], err = Fill(pattern, lookup, regexp.QuoteMeta)
		} else {
			comparisons[name], err = fillValue(operand, lookup)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := vet(comparisons, false); err != nil {
		return nil, fmt.Errorf("%s: %w", place, err)
	}
	var findings []Finding
	for _, name := range slices.Sorted(maps.Keys(comparisons)) {
		finding := s.compare(name, comparisons[name])
		finding.Place, finding.Expected = place, place+" "+finding.Expected
		if findings = append(findings, finding); !finding.Holds {
			return findings, finding.Err()
		}
	}
	return findings, nil
}

func (s selection) compare(name string, operand any) Finding {
	finding := Finding{Expected: wordings[name] + " " + encode(operand), Seen: nothing}
	var whole any = s.nodes
	if s.isSingular && len(s.nodes) == 1 {
		whole = s.nodes[0]
	}
	if len(s.nodes) > 0 {
		finding.Seen = encode(whole)
	}
	_, wantsList := operand.([]any)
	switch {
	case name == "exists" || name == "absent":
		isWanted := operand == (name == "exists")
		finding.Expected, finding.Holds = map[bool]string{true: wordings["exists"], false: wordings["absent"]}[isWanted], isWanted == (len(s.nodes) > 0)
	case name == "count":
		if count, isCountable := countOf(whole); isCountable && (len(s.nodes) > 0 || !s.isSingular) {
			finding.Seen, finding.Holds = fmt.Sprint(count), true
			for inner, bound := range comparisonsIn(operand) {
				finding.Holds = finding.Holds && selection{isLoose: true}.holds(inner, json.Number(finding.Seen), bound)
			}
		}
	case len(s.nodes) == 0:
	case s.lacking > 0 && !slices.Contains([]string{"contains", "not", "not_contains"}, name):
		finding.Seen += fmt.Sprintf(", and %d without that field", s.lacking)
	case wantsList && name == "not" && !s.isSingular:
		finding.Holds = s.holds(name, whole, operand) && !slices.ContainsFunc(s.nodes, func(node any) bool { return !s.holds(name, node, operand) })
	case s.isSingular, wantsList && name == "equals":
		finding.Holds = s.holds(name, whole, operand)
	case name == "contains":
		finding.Holds = s.holds(name, whole, operand)
	default:
		finding.Holds = !slices.ContainsFunc(s.nodes, func(node any) bool {
			if name == "not_contains" {
				return s.mentions(node, operand)
			}
			return !s.holds(name, node, operand)
		})
	}
	return finding
}

func countOf(value any) (int, bool) {
	list, isList := value.([]any)
	object, isObject := value.(map[string]any)
	return len(list) + len(object), isList || isObject
}

func (s selection) holds(name string, seen, operand any) bool {
	switch name {
	case "equals":
		return s.equal(seen, operand)
	case "not":
		// Doubt about a type must not make a negative pass, and a list may mean none of its items.
		list, _ := operand.([]any)
		return !slices.ContainsFunc(append([]any{operand}, list...), func(value any) bool { return selection{isLoose: true}.equal(seen, value) })
	case "contains":
		return s.contains(seen, operand)
	case "not_contains":
		return !s.mentions(seen, operand)
	case "matches":
		_, isCompound := countOf(seen)
		matches, _ := regexp.MatchString(Text(plain(operand)), Text(seen)) // vet has compiled it.
		return matches && !isCompound && seen != nil
	default:
		number, bound := numberOf(seen, true), numberOf(operand, true)
		return number != nil && bound != nil && slices.Contains(orders[name], number.Cmp(bound))
	}
}

// contains finds a part of a text, an item of a list, or some of an object's fields.
func (s selection) contains(seen, part any) bool {
	fields, isFields := part.(map[string]any)
	switch seen := seen.(type) {
	case string:
		return strings.Contains(seen, Text(plain(part)))
	case []any:
		return slices.ContainsFunc(seen, func(item any) bool {
			_, isObject := item.(map[string]any)
			return s.equal(item, part) || isObject && s.contains(item, part)
		})
	case map[string]any:
		for key, wanted := range fields {
			if value, has := seen[key]; !has || !s.equal(value, wanted) {
				return false
			}
		}
		return isFields && len(fields) > 0
	}
	return false
}

// mentions is contains for a negative, which any trace of the part must fail.
func (selection) mentions(seen, part any) bool {
	loose := selection{isLoose: true}
	text, isText := textOf(part)
	if _, isCompound := countOf(seen); isCompound && isText {
		quoted := encode(text)
		return strings.Contains(encode(seen), quoted[1:len(quoted)-1])
	}
	parts, _ := part.([]any)
	inner, _ := seen.([]any)
	if object, isObject := seen.(map[string]any); isObject {
		inner = slices.Collect(maps.Values(object))
	}
	return loose.equal(seen, part) || loose.contains(seen, part) ||
		slices.ContainsFunc(parts, func(each any) bool { return loose.mentions(seen, each) }) ||
		slices.ContainsFunc(inner, func(value any) bool { return loose.mentions(value, part) })
}

func (s selection) equal(seen, wanted any) bool {
	_, isUntyped := wanted.(untyped)
	seenText, isSeenText := seen.(string)
	wantedText, isWantedText := textOf(wanted)
	if isSeenText && isWantedText {
		return seenText == wantedText
	}
	if number, other := numberOf(seen, s.isLoose), numberOf(wanted, s.isLoose || isUntyped); number != nil && other != nil {
		return number.Cmp(other) == 0
	}
	if isWantedText && (isUntyped || s.isLoose) {
		held, err := Decode([]byte(wantedText))
		return err == nil && selection{}.equal(seen, held)
	}
	if isSeenText && s.isLoose {
		held, err := Decode([]byte(seenText))
		return err == nil && selection{}.equal(held, wanted)
	}
	switch wanted := wanted.(type) {
	case []any:
		list, isList := seen.([]any)
		return isList && slices.EqualFunc(list, wanted, s.equal)
	case map[string]any:
		object, isObject := seen.(map[string]any)
		return isObject && maps.EqualFunc(object, wanted, s.equal)
	default:
		return seen == wanted
	}
}

func plain(value any) any {
	if text, isUntyped := value.(untyped); isUntyped {
		return string(text)
	}
	return value
}

func textOf(value any) (string, bool) {
	text, isText := plain(value).(string)
	return text, isText
}

// decimal bounds the digits, since an exact 1e999999999 would fill the memory.
var decimal = regexp.MustCompile(`^-?\d{1,400}(\.\d{1,400})?([eE][+-]?\d{1,3})?$`)

// numberOf is exact, and nil for what is no number.
func numberOf(value any, takesText bool) *big.Rat {
	number, _ := value.(json.Number)
	text, isText := textOf(value)
	if isText && !takesText || !decimal.MatchString(cmp.Or(string(number), text)) {
		return nil
	}
	exact, _ := new(big.Rat).SetString(cmp.Or(string(number), text))
	return exact
}
