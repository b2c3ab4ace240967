package journey

import "regexp"

// ExpectedLabel opens a sentence that may only check, wherever it stands in a journey.
const ExpectedLabel = "Expected: "

var expectedPattern = regexp.MustCompile(`^(?i)expected(?: results?)?:\s*`)

// Expected returns what a sentence claims, and whether it opens with ExpectedLabel.
func Expected(sentence string) (claim string, isExpected bool) {
	label := expectedPattern.FindString(sentence)
	return sentence[len(label):], label != ""
}
