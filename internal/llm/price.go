package llm

import (
	"fmt"
	"strconv"
	"strings"
)

// Price is in USD per million tokens.
type Price struct{ Input, Cached, Output float64 }

// highestPrice is far above any model's, and keeps infinities out of the sums.
const highestPrice = 100_000

// ParsePrice reads "INPUT/CACHED/OUTPUT", such as "2/0.10/10".
func ParsePrice(text string) (Price, error) {
	const form = "write INPUT/CACHED/OUTPUT in USD per million tokens, such as 2/0.10/10"
	fields := strings.Split(text, "/")
	if len(fields) != 3 {
		return Price{}, fmt.Errorf("the price %q does not have three parts: %s", text, form)
	}
	var amounts [3]float64
	for i, field := range fields {
		amount, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(field), "$"), 64)
		if inRange := amount >= 0 && amount <= highestPrice; err != nil || !inRange {
			return Price{}, fmt.Errorf("%q in the price %q is not a number from 0 to %d: %s", field, text, highestPrice, form)
		}
		amounts[i] = amount
	}
	return Price{Input: amounts[0], Cached: amounts[1], Output: amounts[2]}, nil
}
