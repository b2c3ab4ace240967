package compare

import (
	"cmp"
	"slices"
	"time"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

var dateLayouts = []string{time.DateOnly, time.DateTime, "2006-01-02 15:04", "January 2, 2006", "Jan 2, 2006", "Jan. 2, 2006", "2 January 2006", "2 Jan 2006", "2.1.2006"}

// InOrder reports whether texts are sorted: as dates if all are dates, as
// amounts if all are amounts, and otherwise as a dictionary would.
func InOrder(texts []string, descending bool) bool {
	dictionary := collate.New(language.Und, collate.IgnoreCase, collate.Numeric)
	order := dictionary.CompareString
	for _, value := range []func(string) (float64, bool){amountIn, dateIn} {
		values := map[string]float64{}
		if !slices.ContainsFunc(texts, func(text string) (lacks bool) {
			number, has := value(text)
			values[text] = number
			return !has
		}) {
			order = func(a, b string) int { return cmp.Compare(values[a], values[b]) }
		}
	}
	if descending {
		texts = slices.Clone(texts)
		slices.Reverse(texts)
	}
	return slices.IsSortedFunc(texts, order)
}

// amountIn is the number of a text that is little else: "$18.00" or "3 kg", but not "Room 3".
func amountIn(text string) (float64, bool) {
	numbers := Numbers(text)
	if len(numbers) != 1 || !leadingAmount.MatchString(tidy(text)) {
		return 0, false
	}
	return numbers[0], true
}

func dateIn(text string) (float64, bool) {
	for _, layout := range dateLayouts {
		if date, err := time.Parse(layout, text); err == nil {
			return float64(date.Unix()), true
		}
	}
	return 0, false
}
