package compare_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"approxima/internal/compare"
	"approxima/internal/proptest"
)

func TestNumbers(t *testing.T) {
	for text, want := range map[string][]float64{
		"none":           nil,
		"1,234.50":       {1234.5},
		"1.234,50 €":     {1234.5},
		"1\u202f234,50":  {1234.5},
		"CHF 1'234.50":   {1234.5},
		"₹1,23,456":      {123456},
		"1.234.567":      {1234567},
		"1,234":          {1234},
		"0,125":          {0.125},
		"1.234":          {1.234},
		"$.50":           {0.5},
		"-$5":            {-5},
		"$-5":            {-5},
		"−5":             {-5},
		"Tea - 5":        {5},
		"A-5":            {5},
		"3-5":            {3, 5},
		"Page 2 of 10.":  {2, 10},
		"version 1.2.30": nil,
	} {
		if got := compare.Numbers(text); !slices.Equal(got, want) {
			t.Errorf("Numbers(%q) = %v, want %v", text, got, want)
		}
	}
}

func TestAmountsAreReadInEveryNotation(t *testing.T) {
	seed(t)
	proptest.Check(t, 100, func(t *rapid.T) {
		cents := rapid.IntRange(1, 99_999_999_999).Draw(t, "cents")
		marks := rapid.SampledFrom([][2]string{{",", "."}, {".", ","}, {"\u00a0", ","}, {"'", "."}, {"", "."}}).Draw(t, "marks")
		whole := fmt.Sprint(cents / 100)
		for at := len(whole) - 3; at > 0; at -= 3 {
			whole = whole[:at] + marks[0] + whole[at:]
		}
		text, want := fmt.Sprintf("$%s%s%02d", whole, marks[1], cents%100), float64(cents)/100
		if rapid.Bool().Draw(t, "negative") {
			text, want = "-"+text, -want
		}
		if got := compare.Numbers("Total: " + text); !slices.Equal(got, []float64{want}) {
			t.Fatalf("%q is read as %v", text, got)
		}
	})
}
