package project

import (
	"regexp"
	"strconv"
	"strings"

	"approxima/internal/catalog"
)

var (
	// A marker needs a space after it, so that "-5 is shown" and "1.5 kg is listed" stay whole.
	pastedBulletPattern   = regexp.MustCompile(`^(?:[-*+–—](?:[\s\pZ]+|$)|[•◦▪▫‣●○■·\x{F0B7}][\s\pZ]*)`)
	pastedNumberPattern   = regexp.MustCompile(`^(?:(?:\d{1,4}[.)]|\(\d{1,4}\)|(?i:step) \d{1,4}(?:[.):]| [-–—]))(?:[\s\pZ]+|$)|\d{1,4}\t\s*)`)
	pastedCheckboxPattern = regexp.MustCompile(`^(?:\[[ xX]?\](?:[\s\pZ]+|$)|[☐☑☒✅]\x{FE0F}?[\s\pZ]*)`)
	pastedSkillPattern    = regexp.MustCompile(`^(?i:skill):[\s\pZ]*(\S.*)$`)
	// pastedCellPattern finds a spreadsheet's cell in quotes, which may span lines.
	pastedCellPattern = regexp.MustCompile(`(?m)^"(?:[^"]|"")*"$`)
	// pastedFramePattern finds the lines around a list that was copied from a file or a Markdown page.
	pastedFramePattern = regexp.MustCompile("^(?:(?i:steps):|---|```\\w*)$")
)

// SplitSteps makes steps of a pasted list, one to a line, without the list's numbers, bullets,
// checkboxes and quotes.
func SplitSteps(text string) []catalog.Step {
	text = lineEndings.Replace(strings.TrimPrefix(text, "\uFEFF"))
	text = pastedCellPattern.ReplaceAllStringFunc(text, func(cell string) string { return strings.ReplaceAll(cell, "\n", " ") })
	var steps []catalog.Step
	for line := range strings.SplitSeq(text, "\n") {
		line = strings.TrimSpace(line)
		if pastedFramePattern.MatchString(line) || strings.HasPrefix(line, "# ") {
			continue
		}
		for _, marker := range []*regexp.Regexp{pastedBulletPattern, pastedNumberPattern, pastedCheckboxPattern} {
			line = line[len(marker.FindString(line)):]
		}
		if found := pastedSkillPattern.FindStringSubmatch(line); found != nil && unquoted(found[1]) != "" {
			steps = append(steps, catalog.Step{Skill: unquoted(found[1])})
		} else if line = unquoted(line); line != "" {
			// Tabs part the cells of a spreadsheet's row.
			steps = append(steps, catalog.Step{Text: strings.ReplaceAll(line, "\t", " ")})
		}
	}
	return steps
}

// unquoted removes the quotes of YAML or of a spreadsheet, where they hold the whole of text.
func unquoted(text string) string {
	if len(text) < 2 || text[0] != text[len(text)-1] {
		return text
	}
	quote, inside := text[:1], text[1:len(text)-1]
	if plain, err := strconv.Unquote(text); quote == `"` && err == nil {
		return strings.TrimSpace(plain)
	}
	if (quote == `"` || quote == "'") && !strings.Contains(strings.ReplaceAll(inside, quote+quote, ""), quote) {
		return strings.TrimSpace(strings.ReplaceAll(inside, quote+quote, quote))
	}
	return text
}
