package agent

import (
	"math"
	"strconv"
	"testing"
)

func FuzzFormula(f *testing.F) {
	f.Add("round(sum($A) * 1.2 / count($A), 2)", "$1.50\n2,000")
	f.Add("-{{A}} + max(1, (2 - $A)) / 3e2", "7 items")
	f.Fuzz(func(t *testing.T, formula, value string) {
		result, err := evaluate(formula, func(string) (string, bool) { return value, true })
		if err != nil {
			return
		}
		if number, err := strconv.ParseFloat(result, 64); err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			t.Fatalf("%q of %q gives %q", formula, value, result)
		}
	})
}
