package cases

import (
	"regexp"
	"slices"
	"strings"

	messages "github.com/cucumber/messages/go/v34"

	"approxima/internal/journey"
	"approxima/internal/literal"
)

var (
	// onlyFills matches a sentence that says no more than to fill in the table under it.
	onlyFills   = regexp.MustCompile(`(?i)^(?:(?:I|we|they|the user) )?(?:fill|enter|type|complete)s?(?: (?:in|out|the|form|fields|with|these|following|values|details|data|as|follows))*:?$`)
	fieldHeader = regexp.MustCompile(`(?i)^(?:field|label|name|key|field name)\|value$`)
	// labelLike is what a field may be called, unlike an address or a number.
	labelLike    = regexp.MustCompile(`^[^\d@]+$`)
	theFollowing = regexp.MustCompile(`(?i)\b(?:the following|this)(?: text)?\b`)
)

// withArgument brings a table or a doc string to its step. What has no literal form is added to the sentence, for the model.
func withArgument(step Step, bare string, argument *messages.PickleStepArgument) []Step {
	if argument == nil {
		return []Step{step}
	}
	var rows [][]string
	if argument.DataTable != nil {
		for _, row := range argument.DataTable.Rows {
			var cells []string
			for _, cell := range row.Cells {
				cells = append(cells, cell.Value)
			}
			rows = append(rows, cells)
		}
	}
	switch text := argument.DocString; {
	case text != nil:
		if sentence, found := withText(step, text.Content); found && rows == nil {
			step.Text = sentence
			return []Step{step}
		}
		step.Text += "\n\"\"\"\n" + text.Content + "\n\"\"\""
	case step.Check:
		if step.Form = tableCheck(bare, rows); step.Form != nil {
			return []Step{step}
		}
	case onlyFills.MatchString(bare):
		if steps := fills(rows, step.Line); steps != nil {
			return steps
		}
	}
	lines := []string{step.Text}
	for _, row := range rows {
		lines = append(lines, "| "+strings.Join(row, " | ")+" |")
	}
	step.Text = strings.Join(lines, "\n")
	return []Step{step}
}

// fills reads a field and its value from each row, or else the fields from the first row and their values from the second.
func fills(rows [][]string, line int) []Step {
	switch {
	case fieldHeader.MatchString(strings.Join(rows[0], "|")):
		rows = rows[1:]
	case len(rows) == 2 && (len(rows[0]) != 2 || !labelLike.MatchString(rows[1][0]) && labelLike.MatchString(rows[0][1])):
		var pairs [][]string
		for at, name := range rows[0] {
			pairs = append(pairs, []string{name, rows[1][at]})
		}
		rows = pairs
	case len(rows[0]) != 2:
		return nil
	}
	var steps []Step
	for _, row := range rows {
		sentence := `Set "` + row[0] + `" to "` + row[1] + `"`
		if !carries(sentence, row[1]) {
			return nil
		}
		steps = append(steps, Step{Text: sentence, Line: line})
	}
	return steps
}

// withText quotes a doc string in its sentence, where the literal reader then types or expects just that text.
func withText(step Step, text string) (string, bool) {
	sentence := strings.TrimSuffix(step.Text, ":")
	for _, quoted := range []string{`"` + text + `"`, "“" + text + "”"} {
		for _, candidate := range []string{theFollowing.ReplaceAllLiteralString(sentence, quoted), sentence + " " + quoted} {
			if carries(Step{Text: candidate, Check: step.Check}.Sentence(), text) {
				return candidate, true
			}
		}
	}
	return "", false
}

func carries(sentence, value string) bool {
	readings, err := literal.Read(sentence)
	return err == nil && slices.ContainsFunc(readings[0], func(op journey.Op) bool {
		return slices.Contains(op.Values, value) || op.Check != nil && op.Check.Value == value
	})
}
