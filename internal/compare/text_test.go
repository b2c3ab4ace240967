package compare_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"approxima/internal/compare"
	"approxima/internal/proptest"
)

func seed(t *testing.T) {
	t.Helper()
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
}

func TestShows(t *testing.T) {
	for _, c := range []struct {
		text, phrase string
		want         bool
	}{
		{"You have 3 items.", "3 items", true},
		{"13 items, then 3 items", "3 items", true},
		{"ORDER\u00a0 PLACED", "order placed", true},
		{"It’s “done” – now", `It's "done" - now`, true},
		{"Cafe\u0301", "Café", true},
		{"STRASSE", "Straße", true},
		{"Total:\n$5", "Total: $5", true},
		{"注文が完了しました", "完了", true},
		{"C++ (new)", "C++ (new)", true},
		{"Not saved\nSaved", "Saved", true},
		{"Archived: no\nSaved", "Saved", true},
		{"13 items", "3 items", false},
		{"1.3 items", "3 items", false},
		{"1,300 items", "300 items", false},
		{"1\u202f300 items", "300 items", false},
		{"Total 1\u202f300", "Total 1", false},
		{"-3 items", "3 items", false},
		{"$.50", "50", false},
		{"$18.50", "$18", false},
		{"-$18", "$18", false},
		{"10:30", "30", false},
		{"1. 5", "1.5", false},
		{"10²", "102", false},
		{"Unsaved", "saved", false},
		{"Неоплачен", "оплачен", false},
		{"Not saved", "Saved", false},
		{"cart.saved", "Saved", false},
		{"Done.Saved", "Saved", true},
		{"report.pdf", "pdf", true},
		{"Couldn’t be saved", "saved", false},
		{"Non-refundable", "refundable", false},
		{"You can't edit", "You can", false},
		{"mary.ann@example.com", "ann@example.com", false},
		{"abc", "a.c", false},
		{"anything", "", false},
		{"anything", "\u200b", false},
		{"any, thing", "\u200b", false},
	} {
		if got := compare.Shows(c.text, c.phrase); got != c.want {
			t.Errorf("Shows(%q, %q) = %t", c.text, c.phrase, got)
		}
	}
}

func TestSame(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"Saved!", "saved", true},
		{"“Dune”", "Dune", true},
		{"", "", true},
		{"...", "", false},
		{"Saved?", "Saved", false},
		{"Save draft", "Save", false},
		{"1 2", "12", false},
	} {
		if got := compare.Same(c.a, c.b); got != c.want {
			t.Errorf("Same(%q, %q) = %t", c.a, c.b, got)
		}
	}
}

func TestExcerpt(t *testing.T) {
	filler := strings.Repeat("lorem ipsum ", 100)
	for _, text := range []string{"Menu\nHelp\nCart\nYou have 13 items\nContact", filler + "13 items " + filler} {
		if got := compare.Excerpt(text, "3 items"); !strings.Contains(got, "13 items") || len(got) > 210 || strings.Contains(got, "Menu") {
			t.Errorf("the excerpt is %q", got)
		}
	}
	if got := compare.Excerpt("Team Wiki\nSearch\nTeam Wiki\nGoodbye team\nHelp", "Hello team"); got != "Team Wiki · Goodbye team" {
		t.Errorf("of equally near lines it has %q", got)
	}
	if got := compare.Excerpt("Token "+strings.Repeat("x", 300), ""); got != "Token…" {
		t.Errorf("a word was cut: %q", got)
	}
}

func TestAnyLineIsFoundInItsPage(t *testing.T) {
	seed(t)
	proptest.Check(t, 100, func(t *rapid.T) {
		line := rapid.StringMatching(`[!-~éß語😀][ -~éß語😀\x{a0}\x{200b}]{0,20}`).Draw(t, "line")
		if !compare.Shows("Top\n"+line+"\nBottom", line) || !compare.Same(line, line) {
			t.Fatalf("%q is not found", line)
		}
	})
}

func TestOneNumberIsNeverTakenForAnother(t *testing.T) {
	seed(t)
	proptest.Check(t, 100, func(t *rapid.T) {
		number := rapid.StringMatching(`[1-9]\d{0,2}`).Draw(t, "number")
		longer := fmt.Sprintf(rapid.SampledFrom([]string{"1%s", "%s0", "0.%s", "%s.5", "%s,000", "-%s"}).Draw(t, "form"), number)
		if compare.Mentions("Stock "+longer+" left", number) {
			t.Fatalf("%s is found in %s", number, longer)
		}
	})
}
