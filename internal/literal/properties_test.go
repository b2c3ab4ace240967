package literal

import (
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"approxima/internal/journey"
	"approxima/internal/proptest"
)

// The sentences that the properties are tried on. Each # is a quoted text.
var (
	actions = []string{
		`Click #`, `Click the # button in the # row`, `Double-click # next to #`, `Hover over #`, `Tick the # checkbox`, `Type # into the # field`,
		`Fill in # with #`, `Select # from the # dropdown`, `Drag # onto #`, `Clear the # field`, `Scroll to #`, `In the # dialog, click #`,
	}
	// claims have each claim, and then the ways to deny it.
	claims = [][]string{
		{`I should see #`, `I should not see #`, `I don't see #`, `I should never see #`, `I can no longer see #`},
		{`# is shown`, `# is not shown`, `# isn't shown`, `# is no longer shown`, `# should not be shown`},
		{`The # row contains #`, `The # row does not contain #`, `The # row shouldn't contain #`, `The # row no longer contains #`},
		{`The # button is enabled`, `The # button is not enabled`, `The # button must not be enabled`},
		{`The # checkbox is checked`, `The # checkbox isn’t checked`, `The # checkbox is never checked`},
		{`The # field is #`, `The # field is not #`, `The # field should not be #`},
		{`The page title starts with #`, `The page title does not start with #`},
		{`# is to the left of #`, `# is not to the left of #`},
	}
	sentences = slices.Concat(actions, slices.Concat(claims...))
)

var (
	plainText = rapid.StringMatching(`Q[a-z]{2,5}( [a-z]{2,5})?`)
	// trickyText is made of what means something outside quotes.
	trickyText = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
		"not", "no longer", "gone", "closed", "wait until", "hidden", "and click Save", "then", "if", "or", "in the second row", "button", "3 times",
		"is disabled", "the last", "$NAME", "Ann's", "(bottom left)", ",", ".", ":", "**", "→", "  ",
	}), 1, 4), func(pieces []string) string { return "Q " + strings.Join(pieces, " ") + " z" })
)

func filled(sentence string, texts []string, opener, closer string) string {
	parts := strings.Split(sentence, "#")
	for at, text := range texts[:len(parts)-1] {
		parts[at] += opener + text + closer
	}
	return strings.Join(parts, "")
}

func mustRead(t *rapid.T, step string) []journey.Plan {
	readings, err := Read(step)
	if err != nil {
		t.Fatalf("%s: %v", step, err)
	}
	return readings
}

func mustReadAlike(t *rapid.T, step string, want []journey.Plan) {
	if got := mustRead(t, step); !reflect.DeepEqual(got, want) {
		t.Fatalf("%s\n got %s\nwant %s", step, fingerprint(slices.Concat(got...)), fingerprint(slices.Concat(want...)))
	}
}

// readingsWith gives the readings that a sentence has with the dullest of texts, and puts texts in their place.
func readingsWith(t *rapid.T, sentence string, texts []string) []journey.Plan {
	readings := mustRead(t, filled(sentence, []string{"Qa", "Qb"}, `"`, `"`))
	for _, reading := range readings {
		for at, op := range reading {
			reading[at] = op.Rewritten(strings.NewReplacer("Qa", texts[0], "Qb", texts[1]).Replace)
		}
	}
	return readings
}

func TestQuotedTextIsNeverReadAsWords(t *testing.T) {
	proptest.Check(t, 200, func(t *rapid.T) {
		sentence, texts := rapid.SampledFrom(sentences).Draw(t, "sentence"), rapid.SliceOfNDistinct(trickyText, 2, 2, rapid.ID).Draw(t, "texts")
		mustReadAlike(t, filled(sentence, texts, `"`, `"`), readingsWith(t, sentence, texts))
	})
}

func TestAVariableIsReadAsQuotedTextWhateverItsName(t *testing.T) {
	name := rapid.SampledFrom([]string{"$A", "$not", "$gone", "$button", "${and click}", "{{no longer}}", "{{ second row }}", "{{if hidden}}"})
	proptest.Check(t, 150, func(t *rapid.T) {
		sentence, names := rapid.SampledFrom(sentences).Draw(t, "sentence"), rapid.SliceOfNDistinct(name, 2, 2, rapid.ID).Draw(t, "names")
		// Later readings may take the word after a variable for a part of the name.
		step := filled(sentence, names, "", "")
		if got, want := mustRead(t, step)[0], readingsWith(t, sentence, names)[0]; !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\n got %s\nwant %s", step, fingerprint(got), fingerprint(want))
		}
	})
}

func TestSpacingQuotesAndMarkersDoNotMatter(t *testing.T) {
	quotes := rapid.SampledFrom([][2]string{{`"`, `"`}, {"“", "”"}, {"“", `"`}, {"'", "'"}, {"‘", "’"}, {"„", "“"}, {"« ", " »"}, {"「", "」"}, {"`", "`"}, {"**", "**"}})
	space := rapid.SampledFrom([]string{" ", "  ", "\t", "\n", "\u00a0", " \r\n "})
	proptest.Check(t, 200, func(t *rapid.T) {
		sentence, texts := rapid.SampledFrom(sentences).Draw(t, "sentence"), rapid.SliceOfNDistinct(plainText, 2, 2, rapid.ID).Draw(t, "texts")
		spaced := regexp.MustCompile(" ").ReplaceAllStringFunc(sentence, func(string) string { return space.Draw(t, "space") })
		pair := quotes.Draw(t, "quotes")
		step := rapid.SampledFrom([]string{"", " ", "\uFEFF", "- ", "12. ", "Step 3: ", "And "}).Draw(t, "before") +
			filled(spaced, texts, pair[0], pair[1]) + rapid.SampledFrom([]string{"", ".", " \n"}).Draw(t, "after")
		mustReadAlike(t, step, readingsWith(t, sentence, texts))
	})
}

func TestADenialIsTheNegativeOfItsClaim(t *testing.T) {
	proptest.Check(t, 100, func(t *rapid.T) {
		claim, texts := rapid.SampledFrom(claims).Draw(t, "claim"), rapid.SliceOfNDistinct(trickyText, 2, 2, rapid.ID).Draw(t, "texts")
		opening := rapid.SampledFrom([]string{"", "Then ", "Verify that ", "Expected: "}).Draw(t, "opening")
		denial := filled(opening+rapid.SampledFrom(claim[1:]).Draw(t, "denial"), texts, `"`, `"`)
		want := mustRead(t, filled(claim[0], texts, `"`, `"`))[0][0]
		want.Kind = journey.ExpectNot
		readings := mustRead(t, denial)
		if notation(readings[0]) != notation(journey.Plan{want}) || slices.ContainsFunc(readings, func(reading journey.Plan) bool { return denials(reading) != 1 }) {
			t.Fatalf("%s gives %q", denial, allReadings(readings, nil))
		}
	})
}

// A word is put anywhere in the examples' checks. The step is then refused, or no longer means what it did.
func TestAStrayNegationOrNameIsNeverPassedOver(t *testing.T) {
	word := regexp.MustCompile(`"[^"]*"|\S+`)
	var checks []string
	for _, topic := range slices.Concat(loadTopics(t, "testdata/examples.txt"), loadTopics(t, "testdata/wordings.txt")) {
		for _, example := range topic.examples {
			if strings.HasPrefix(example.want, "expect") && !strings.Contains(example.step, "(") {
				checks = append(checks, example.step)
			}
		}
	}
	proptest.Check(t, 400, func(t *rapid.T) {
		check := rapid.SampledFrom(checks).Draw(t, "check")
		words := word.FindAllString(check, -1)
		stray := rapid.SampledFrom([]string{"not", "never", "no", "NOT", `"Qa"`, "$QA"}).Draw(t, "stray")
		step := strings.Join(slices.Insert(words, rapid.IntRange(0, len(words)).Draw(t, "place"), stray), " ")
		if readings, err := Read(step); err == nil && slices.Contains(allReadings(readings, nil), notation(mustRead(t, check)[0])) {
			t.Fatalf("%s gives %q", step, allReadings(readings, nil))
		}
	})
}

func TestNoClauseIsDropped(t *testing.T) {
	known := rapid.SampledFrom(slices.Concat(actions[:len(actions)-1], []string{`verify that # is shown`, `I should not see #`}))
	unknown := rapid.SampledFrom([]string{"frobnicate #", "the total adds up to #", "do the same for #", "make # look right"})
	joiner := rapid.SampledFrom([]string{" and ", ", then ", " and then ", ". ", "; ", ", and "})
	proptest.Check(t, 100, func(t *rapid.T) {
		step, texts, isKnown := "", []string{}, true
		for at := range rapid.IntRange(2, 3).Draw(t, "clauses") {
			clause := known.Draw(t, "clause")
			if rapid.IntRange(0, 5).Draw(t, "unknown") == 5 {
				clause, isKnown = unknown.Draw(t, "clause"), false
			}
			if at > 0 {
				step += joiner.Draw(t, "joiner")
			}
			own := []string{"Qa" + string(rune('a'+at)), "Qb" + string(rune('a'+at))}
			step, texts = step+filled(strings.ToLower(clause), own, `"`, `"`), append(texts, own[:strings.Count(clause, "#")]...)
		}
		readings, err := Read(step)
		if isKnown && err != nil {
			t.Fatalf("%s: %v", step, err)
		}
		for _, reading := range readings {
			if slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(notation(reading), text) }) {
				t.Fatalf("%s gives %s", step, notation(reading))
			}
		}
	})
}
