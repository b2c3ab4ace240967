package cases

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Item is one entry of a list.
type Item struct {
	Text string
	// Number is 0 for an item that has none.
	Number, Line int
}

var (
	markerPattern = regexp.MustCompile(`^\s*(?:(?i:step\s*)(\d{1,4})\s*[.):-]\s*|(\d{1,4})\\?[.)](?:\s+|$|(\pL))|[-*+•]\s+)(?:\[[ xX]\]\s+)?`)
	inlineNumber  = regexp.MustCompile(`\s(\d{1,3})[.)]\s`)
)

// marked reads a line that opens an item.
func marked(line string) (item Item, isMarked bool) {
	found := markerPattern.FindStringSubmatch(line)
	if found == nil {
		return Item{Text: strings.TrimSpace(line)}, false
	}
	number, _ := strconv.Atoi(found[1] + found[2]) // A bullet has none.
	return Item{Text: strings.TrimSpace(found[3] + line[len(found[0]):]), Number: number}, true
}

// Items divides a cell that opens with a number or a bullet. Any other is one item, or with byLine one for each line.
func Items(text string, line int, byLine bool) []Item {
	lines := strings.Split(strings.TrimSpace(text), "\n")
	first, isList := marked(lines[0])
	if len(lines) == 1 && first.Number == 1 {
		lines = atNumbers(lines[0])
	}
	var items []Item
	for _, text := range lines {
		item, isMarked := marked(text)
		switch item.Line = line; {
		case strings.TrimSpace(text) == "":
		case len(items) == 0, isList && isMarked && (item.Number > 0) == (first.Number > 0), !isList && byLine:
			items = append(items, item)
		default:
			items[len(items)-1].Text = Joined(items[len(items)-1].Text, text)
		}
	}
	return items
}

// atNumbers divides "1. Open it 2. Close it".
func atNumbers(line string) []string {
	var parts []string
	start := 0
	for _, found := range inlineNumber.FindAllStringSubmatchIndex(line, -1) {
		if line[found[2]:found[3]] == strconv.Itoa(len(parts)+2) && strings.Count(line[:found[0]], `"`)%2 == 0 {
			parts, start = append(parts, line[start:found[0]]), found[2]
		}
	}
	return append(parts, line[start:])
}

// Pair gives each action its test data and then its expected results, of which each column has a list. A list goes
// with the actions by its numbers. Without such numbers, results come last and data stays with the first action.
func Pair(actions, data []Item, results ...[]Item) []Step {
	if len(actions) == 0 && len(data) > 0 {
		actions = []Item{{Line: data[0].Line}}
	}
	return paired(actions, data, results, func(at int) (steps []Step) {
		parts := splitExpected(actions[at].Text)
		for i, part := range parts {
			if part != "" || len(parts) == 1 {
				steps = append(steps, Step{Text: part, Check: i > 0, Line: actions[at].Line})
			}
		}
		return steps
	})
}

// PairScript is Pair for the steps that Script made of actions.
func PairScript(steps []Step, actions, data []Item, results ...[]Item) []Step {
	if len(actions) != len(steps) {
		return paired(make([]Item, 1), data, results, func(int) []Step { return slices.Clone(steps) })
	}
	return paired(actions, data, results, func(at int) []Step { return []Step{steps[at]} })
}

func paired(actions, data []Item, results [][]Item, stepsOf func(action int) []Step) []Step {
	dataAt, resultsAt := placed(actions, data, 0), map[int][]Item{}
	for _, list := range results {
		for at, items := range placed(actions, list, len(actions)-1) {
			resultsAt[at] = append(resultsAt[at], items...)
		}
	}
	steps := checks(resultsAt[-1])
	for at := range actions {
		own := stepsOf(at)
		for _, item := range dataAt[at] {
			if item.Text != "" && len(own) > 0 {
				own[0].Text = Joined(own[0].Text, "Test data: "+item.Text)
			}
		}
		own = slices.DeleteFunc(own, func(step Step) bool { return step.Text == "" })
		steps = append(append(steps, own...), checks(resultsAt[at])...)
	}
	return steps
}

// splitExpected gives the action, and then any results that are written into it.
func splitExpected(text string) []string {
	var parts []string
	start := 0
	if strings.Contains(text, ":") {
		for _, found := range inlineExpected.FindAllStringIndex(text, -1) {
			if strings.Count(text[:found[0]], `"`)%2 == 0 {
				parts, start = append(parts, strings.TrimSpace(text[start:found[0]])), found[1]
			}
		}
	}
	return append(parts, strings.TrimSpace(text[start:]))
}

func checks(results []Item) []Step {
	var steps []Step
	for _, result := range results {
		if !IsBlank(result.Text) {
			steps = append(steps, Step{Text: result.Text, Check: true, Line: result.Line})
		}
	}
	return steps
}

// IsBlank also holds for what people type into a cell that they have nothing for.
func IsBlank(text string) bool {
	return len(text) < 4 && slices.Contains([]string{"", "-", "--", "–", "—", "n/a"}, strings.ToLower(text))
}

// placed files items under the index of their action.
func placed(actions, items []Item, otherwise int) map[int][]Item {
	indexes, byNumber := map[int]int{}, map[int][]Item{}
	for at, action := range actions {
		indexes[action.Number] = at
	}
	// A shorter list that counts from 1 has numbers of its own, which are not those of the actions.
	countsItself, fits := true, true
	for at, item := range items {
		index, known := indexes[item.Number]
		if len(items) == len(actions) && item.Number > 0 {
			index, known = at, true
		}
		countsItself = countsItself && (item.Number == at+1 || item.Number == 1)
		fits = fits && known && item.Number > 0
		byNumber[index] = append(byNumber[index], item)
	}
	if fits && (len(items) == len(actions) || !countsItself) {
		return byNumber
	}
	return map[int][]Item{otherwise: items}
}
