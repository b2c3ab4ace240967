package compare_test

import (
	"errors"
	"testing"

	"approxima/internal/compare"
	"approxima/internal/journey"
)

func TestHolds(t *testing.T) {
	const shop = "https://shop.test"
	for _, c := range []struct {
		subject    journey.Subject
		seen       string
		comparison journey.Comparison
		value      string
		want       bool
	}{
		{journey.Text, "PAID.", journey.Equals, "Paid", true},
		{journey.Text, "Partly paid", journey.Equals, "Paid", false},
		{journey.Text, "$18.00", journey.Equals, "$18", true},
		{journey.Text, "2 items", journey.Equals, "2", true},
		{journey.Text, "$1,200.00", journey.Equals, "1200", true},
		{journey.Text, "€18.00", journey.Equals, "$18.00", false},
		{journey.Text, "-$18.00", journey.Equals, "$18.00", false},
		{journey.Text, "$18M", journey.Equals, "$18", false},
		{journey.Text, "18", journey.Equals, "18%", false},
		{journey.Text, "2 of 5", journey.Equals, "2", false},
		{journey.Text, "007", journey.Equals, "7", false},
		{journey.Text, "12345678901234567891", journey.Equals, "12345678901234567892", false},
		{journey.Text, "ORD123", journey.StartsWith, "ORD", true},
		{journey.Text, "123 Main Street", journey.StartsWith, "12", false},
		{journey.Text, "Avocado", journey.StartsWith, "A", true},
		{journey.Text, "Invoice unpaid", journey.EndsWith, "paid", false},
		{journey.Text, "A-17", journey.Matches, `^A-\d+$`, true},
		{journey.Text, "A-17b", journey.Matches, `^A-\d+$`, false},
		{journey.Text, "$100.00", journey.Greater, "$20", true},
		{journey.Text, "20", journey.Greater, "20", false},
		{journey.Text, "20", journey.AtLeast, "20", true},
		{journey.Text, "20", journey.AtMost, "20", true},
		{journey.Text, "20", journey.Less, "20", false},
		{journey.Text, "−3 °C", journey.Less, "0", true},
		{journey.Text, "1,200", journey.Less, "5", false},
		{journey.Value, "rosa", journey.Equals, "Rosa", false},
		{journey.Value, "2.0", journey.Equals, "2", true},
		{journey.Value, "2 kg", journey.Equals, "2", false},
		{journey.Value, "", journey.Equals, "", true},
		{journey.Options, "South Sudan", journey.Contains, "Sudan", false},
		{journey.Options, "Sudan", journey.Contains, "sudan", true},
		{journey.DownloadName, "old-report.csv", journey.Equals, "report.csv", false},
		{journey.DownloadName, "report.csv", journey.EndsWith, ".csv", true},
		{journey.DownloadName, "report.csv.exe", journey.EndsWith, ".csv", false},
		{journey.URL, shop + "/cart/?from=menu", journey.Equals, "/cart", true},
		{journey.URL, shop + "/caf%C3%A9", journey.Equals, "/café", true},
		{journey.URL, shop + "/old/cart", journey.Equals, "/cart", false},
		{journey.URL, shop + "/cart?page=2", journey.Equals, "/cart?page=1", false},
		{journey.URL, shop + "/#/login", journey.Equals, "/", false},
		{journey.URL, shop + "/login?next=/cart", journey.Equals, "/cart", false},
		{journey.URL, shop + "/cart?from=menu", journey.EndsWith, "/cart", true},
		{journey.URL, shop + "/cart-error", journey.EndsWith, "/cart", false},
		{journey.URL, shop + "/orders/123", journey.Contains, "/orders/12", false},
		{journey.URL, shop + "/find?q=green+tea", journey.Contains, "green tea", true},
		{journey.URL, shop + "/orders/7", journey.StartsWith, "/orders", true},
	} {
		got, err := compare.Holds(journey.Check{Subject: c.subject, Compare: c.comparison, Value: c.value}, c.seen, false)
		if got != c.want || err != nil {
			t.Errorf("%s %q %s %q: %t, %v; want %t", c.subject, c.seen, c.comparison, c.value, got, err, c.want)
		}
	}
}

func TestDoubtPassesNeitherForm(t *testing.T) {
	check := journey.Check{Subject: journey.Text, Compare: journey.Contains, Value: "Saved"}
	for _, negated := range []bool{false, true} {
		if holds, err := compare.Holds(check, "Not saved", negated); holds != negated || err != nil {
			t.Errorf("negated %t: %t, %v", negated, holds, err)
		}
	}
}

func TestIncomparable(t *testing.T) {
	for _, c := range []struct {
		seen       string
		comparison journey.Comparison
		value      string
		noNumber   bool
	}{
		{"anything", journey.Contains, " ", false},
		{"anything", journey.Matches, "(", false},
		{"3", journey.Greater, "many", false},
		{"3 of 9", journey.Greater, "2", false},
		{"3", "resembles", "2", false},
		{"NaN", journey.AtMost, "2", true},
		{"", journey.Less, "2", true},
	} {
		_, err := compare.Holds(journey.Check{Subject: journey.Text, Compare: c.comparison, Value: c.value}, c.seen, false)
		if err == nil || errors.Is(err, compare.ErrNoNumber) != c.noNumber {
			t.Errorf("%q %s %q: %v", c.seen, c.comparison, c.value, err)
		}
	}
}
