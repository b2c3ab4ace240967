package compare

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	numberPattern  = regexp.MustCompile(`((?:^|[^\pL\pN])-\p{Sc}? ?)?(\d{1,3}(?:[ ']\d{3})+\b(?:[.,]\d+)?|\d+(?:[.,]\d+)*)`)
	bareFraction   = regexp.MustCompile(`(^|[\s\p{Sc}])\.(\d)`)
	leadingAmount  = regexp.MustCompile(`^-?([A-Z]{3} |\p{Sc} ?)?-?\d|\p{Sc}`)
	amountPattern  = regexp.MustCompile(`^-?(\p{Sc}?) ?-?\d[\d.,' ]*(\p{Sc}|%|)$`)
	groupedByComma = regexp.MustCompile(`^[1-9]\d{0,2}(,\d{2,3})*,\d{3}$`)
)

// Numbers lists the numbers in a text, as people write them: "1,234.50",
// "1.234,50 €", "-$5". A lone comma before three digits groups thousands, and a
// lone full stop is always a decimal point.
func Numbers(text string) []float64 {
	var numbers []float64
	for _, groups := range numberPattern.FindAllStringSubmatch(bareFraction.ReplaceAllString(tidy(text), "${1}0.$2"), -1) {
		digits := strings.NewReplacer(" ", "", "'", "").Replace(groups[2])
		comma, stop := strings.LastIndex(digits, ","), strings.LastIndex(digits, ".")
		switch {
		case comma > stop && !groupedByComma.MatchString(digits):
			digits = strings.Replace(strings.ReplaceAll(digits, ".", ""), ",", ".", 1)
		case strings.Count(digits, ".") > 1 && len(digits)-stop == 4:
			digits = strings.ReplaceAll(digits, ".", "")
		default:
			digits = strings.ReplaceAll(digits, ",", "")
		}
		number, err := strconv.ParseFloat(digits, 64)
		if err != nil {
			// A version or a date is several numbers, not one.
			return nil
		}
		if groups[1] != "" && !strings.HasSuffix(groups[1], "- ") {
			number = -number
		}
		numbers = append(numbers, number)
	}
	return numbers
}

// sameAmount reports whether want is a bare amount and the one number in seen
// is that amount, in that currency: "$18" is "$18.00", and "2" is "2 items".
func sameAmount(seen, want string) bool {
	amount := amountPattern.FindStringSubmatch(tidy(want))
	have, wanted := Numbers(seen), Numbers(want)
	if amount == nil || len(have) != 1 || len(wanted) != 1 || have[0] != wanted[0] {
		return false
	}
	digits := numberPattern.FindStringSubmatch(tidy(seen))[2]
	// Codes such as 007, and numbers too long to be amounts, are equal only as text.
	isCode := func(text string) bool { return len(text) > 15 || len(text) > 1 && text[0] == '0' && text[1] >= '0' }
	if isCode(digits) || isCode(want) {
		return false
	}
	return strings.Contains(seen, amount[1]+amount[2]) && (have[0] < 0 || Shows(seen, digits))
}
