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

// tariff is a price and the surcharge, if any, on long requests.
type tariff struct {
	Price
	longAbove  int
	longFactor float64
}

// cacheWriteFactor is what writing a token to the cache costs, relative to
// plain input, at both providers that report such writes.
const cacheWriteFactor = 1.25

var tariffs = map[string]tariff{
	"openai/gpt-6.1-sol":          {Price: Price{2, 0.10, 10}},
	"openai/gpt-6-sol":            {Price: Price{2, 0.20, 10}},
	"openai/gpt-6-luna":           {Price: Price{0.10, 0.01, 0.50}},
	"anthropic/claude-sonnet-5-5": {Price: Price{2, 0.10, 10}},
	"anthropic/claude-haiku-5-5":  {Price: Price{0.10, 0.01, 0.50}, longAbove: 100_000, longFactor: 5},
	"gemini/gemini-4-hydrogen":    {Price: Price{1.50, 0.075, 7.50}},
	"gemini/gemini-4-neon":        {Price: Price{3, 0.15, 15}},

	// The cached price of these two is an estimate: a tenth of the input price.
	"anthropic/claude-sonnet-5-6": {Price: Price{2, 0.20, 10}},
	"anthropic/claude-opus-5-5":   {Price: Price{4, 0.40, 20}},
}

// cost is the price in USD of one request.
func (t tariff) cost(usage Usage) float64 {
	fresh := max(usage.Input-usage.Cached-usage.CacheWritten, 0)
	perMillion := float64(fresh)*t.Input +
		float64(usage.CacheWritten)*t.Input*cacheWriteFactor +
		float64(usage.Cached)*t.Cached +
		float64(usage.Output)*t.Output
	if t.longAbove > 0 && usage.Input > t.longAbove {
		perMillion *= t.longFactor
	}
	return perMillion / 1e6
}
