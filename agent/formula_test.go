package agent

import (
	"strings"
	"testing"
)

func formulaVariable(name string) (string, bool) {
	value, known := map[string]string{
		"PRICE": "$18.50", "BIG": "Total: $1,234.50", "DEBT": "-$4.00", "PRICES": "$40.00\n$18.00\n$25.00", "NAMES": "Ann\nBob",
		"Unit price": "2.5", "WORDS": "sold out", "SUM": "1 + 1", "BLANK": "",
	}[name]
	return value, known
}

func TestFormulas(t *testing.T) {
	for formula, want := range map[string]string{
		"1 + 2 * 3": "7", "(1 + 2) * 3": "9", "10 - 4 - 3": "3", "7 / 2": "3.5", "0.1 + 0.2": "0.3", "-$PRICE": "-18.5", "0 * -1": "0",
		"$PRICE * 2": "37", "${PRICE} + $BIG": "1253", "$DEBT + 1": "-3", "{{Unit price}} * 4": "10",
		"sum($PRICES)": "83", "min($PRICES)": "18", "max($PRICES, 50)": "50", "sum($PRICES, $PRICE)": "101.5",
		"count($PRICES)": "3", "count($NAMES)": "2", "round(sum($PRICES) / count($PRICES), 2)": "27.67",
		"round(1.005, 2)": "1.01", "round(2.5)": "3", "round(-2.5)": "-3", "123456789.12 + 0.01": "123456789.13",
	} {
		if got, err := evaluate(formula, formulaVariable); got != want || err != nil {
			t.Errorf("%s = %q, %v; want %s", formula, got, err, want)
		}
	}
}

func TestBadFormulasNameTheirFault(t *testing.T) {
	const grammar = "a formula has"
	for formula, want := range map[string]string{
		"": grammar, "1 +": grammar, "5 % 2": grammar, "sqrt(4)": grammar, "sum()": grammar, "PRICE": grammar, `"1"`: grammar, "!1": grammar,
		"round(1, 2, 3)": grammar, strings.Repeat("1+", 300) + "1": grammar,
		"1 / 0": "divides by zero", "0 / 0": "divides by zero", "min(1 / 0, 2)": "divides by zero",
		"$NOBODY + 1": "NOBODY has no value", "$PRICES + 1": "a list needs",
		"$WORDS": "not one number", "$SUM": "not one number", "$BLANK + 1": "not one number", "sum($NAMES)": "not one number",
	} {
		if got, err := evaluate(formula, formulaVariable); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s = %q, %v; want an error with %q", formula, got, err, want)
		}
	}
}
