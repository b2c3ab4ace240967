package cases

import (
	"regexp"
	"slices"
	"strings"
)

// part is what a label such as "Expected results:" opens.
type part int

const (
	noPart part = iota
	stepsPart
	expectedPart
	preconditionsPart
	dataPart
	notesPart
	idPart
	tagsPart
	titlePart
)

// These name expected results wherever they stand: as a label, in a step, over a column or in front matter.
const (
	sureWords = `(?:(?:step ?)?expected(?: ?(?:results?|outcomes?|outputs?|behaviou?rs?|responses?))?|expectations?|(?:acceptance|pass|success) ?criteria)` +
		`(?: ?\d+| ?\([^()\n]{1,30}\)){0,2}`
	// resultWords may also stand over the verdicts of an earlier run.
	resultWords   = `expect|results?|outcomes?|verify|verifications?|checks`
	expectedWords = sureWords + `|` + resultWords
)

// labelPattern has a group for each part, in their order, and then one for the text after the label.
var labelPattern = regexp.MustCompile(`(?is)^[*_ ]*(?:` +
	`((?:test )?(?:steps?(?: \d+| to reproduce)?|actions?|procedure|instructions))|(` + expectedWords + `)|` +
	`(pre-?conditions?|pre-?requisites?|set-?up)|((?:test )?data)|` +
	`(description|objective|summary|purpose|notes?|comments?|references?|related [^:\n]{1,20}|post-?conditions?|actual(?: results?)?|priority|status|author|type)|` +
	`((?:test )?(?:case )?id)|(tags|labels)|(title|test case|test|scenario)` +
	`)(?:\(s\))?[*_ ]*(?::[*_]*(?:\s+(.*))?)?$`)

const expectedLabel = `[*_]*(?:` + expectedWords + `)(?:\(s\))?[*_ ]*:[*_]*\s*`

var (
	// opensExpected needs no space after the colon, unlike other labels, which "data:text/html" must not pass for.
	opensExpected = regexp.MustCompile(`(?i)^` + expectedLabel)
	// inlineExpected finds a result that is written into its step.
	inlineExpected = regexp.MustCompile(`(?i)(?:^|\n\s*(?:[-*+•]\s+|\d+[.)]\s+)?(?:\[[ x]\]\s+)?|[.;]\s+|\s+(?:[-–—→]|->|=>)\s+)` + expectedLabel)
	sureHeader     = regexp.MustCompile(`(?i)^(?:` + sureWords + `)$`)
	resultHeader   = regexp.MustCompile(`(?i)^(?:test ?)?(?:` + resultWords + `)$`)
	headerMarks    = strings.NewReplacer("_", " ", "-", " ", "*", "", ":", "", ".", " ")
	verdict        = regexp.MustCompile(`(?i)^(?:pass(?:ed)?|fail(?:ed)?|ok|blocked|skipped|untested|not run|n/a|[✅❌✓✔✗☐]\x{FE0F}?|\[[ x]\])$`)
)

func labelOf(text string) (named part, rest string) {
	found := labelPattern.FindStringSubmatch(text)
	if found == nil {
		if label := opensExpected.FindString(text); label != "" {
			return expectedPart, strings.TrimSpace(text[len(label):])
		}
		return noPart, ""
	}
	return part(slices.IndexFunc(found[1:], func(group string) bool { return group != "" }) + 1), strings.TrimSpace(found[len(found)-1])
}

// NamesExpected reports whether a header may stand over expected results, and whether over nothing else.
func NamesExpected(header string) (may, sure bool) {
	header = strings.Join(strings.Fields(headerMarks.Replace(header)), " ")
	sure = sureHeader.MatchString(header)
	return sure || resultHeader.MatchString(header), sure
}

// IsVerdict reports whether a cell only says how an earlier run went.
func IsVerdict(cell string) bool { return verdict.MatchString(cell) }
