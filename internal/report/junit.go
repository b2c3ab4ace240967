package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"approxima/internal/journey"
)

// junitSteps is how many steps lead up to a failure's explanation. CI servers refuse large files.
const junitSteps = 30

type junitTotals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
	Time     string `xml:"time,attr"`
}

type junitReport struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suite junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitTotals
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitCase struct {
	Class      string          `xml:"classname,attr"`
	Name       string          `xml:"name,attr"`
	File       string          `xml:"file,attr,omitempty"`
	Time       string          `xml:"time,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Failure    *junitProblem   `xml:"failure"`
	Error      *junitProblem   `xml:"error"`
	Skipped    *junitProblem   `xml:"skipped"`
	Attempts   []junitAttempt
	// Output holds attachments only: a page's text here could attach any file of the CI machine.
	Output string `xml:"system-out,omitempty"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

// junitProblem avoids CDATA, the one place where encoding/xml lets illegal characters through.
type junitProblem struct {
	Message string `xml:"message,attr"`
	Details string `xml:",chardata"`
}

// WriteJUnit writes one test case per journey: a failure for a failed one, and
// an error for one with no verdict, unless it is in quarantine. Attachment turns an artifact key into the
// path that the CI server should attach. It may be nil, or return "".
func WriteJUnit(w io.Writer, results []journey.Result, attachment func(key string) string) error {
	// CI servers show a file with no cases as green.
	if len(results) == 0 {
		results = []journey.Result{{Name: "approxima", Status: journey.Indeterminate, Reason: "No journey was run."}}
	}
	suite := junitSuite{junitTotals: junitTotals{Name: "approxima", Tests: len(results)}, Properties: suiteProperties(results)}
	var milliseconds int64
	names := uniqueNames(results)
	for i, result := range results {
		milliseconds += result.DurationMS
		test := junitCase{Class: "approxima", Name: names[i], File: result.File, Time: seconds(result.DurationMS)}
		test.Properties, test.Attempts = append(journeyProperties(result), attemptProperties(result)...), junitAttempts(result, attachment)
		switch {
		case result.Status == journey.Passed:
		case result.Quarantined && Troubled(result.Status):
			suite.Skipped++
			test.Skipped, test.Attempts = problemOf(result), nil
			test.Skipped.Message = "Quarantined, " + word(result.Status) + ": " + test.Skipped.Message
		case result.Status == journey.Failed:
			suite.Failures++
			test.Failure = problemOf(result)
		case result.Status == journey.Skipped:
			suite.Skipped++
			test.Skipped = problemOf(result)
		default:
			suite.Errors++
			test.Error = problemOf(result)
		}
		if result.Status != journey.Passed {
			test.Output = attachments(result, attachment)
		}
		suite.Cases = append(suite.Cases, test)
	}
	suite.Time = seconds(milliseconds)

	document, err := xml.MarshalIndent(junitReport{junitTotals: suite.junitTotals, Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, document)
	}
	if err != nil {
		return fmt.Errorf("write the JUnit report: %w", err)
	}
	return nil
}

// uniqueNames numbers repeats, since GitLab drops a case whose name it has seen.
func uniqueNames(results []journey.Result) []string {
	names := make([]string, len(results))
	uses := map[string]int{}
	for i, result := range results {
		plain := OneLine(cmp.Or(result.Name, result.File, "journey"))
		name := plain
		for uses[name] > 0 {
			uses[plain]++
			name = fmt.Sprintf("%s (%d)", plain, uses[plain])
		}
		names[i], uses[name] = name, 1
	}
	return names
}

func totalProperties(results []journey.Result) []junitProperty {
	all := tallyOf(results)
	return []junitProperty{
		{"model_calls", fmt.Sprint(all.calls)}, {"input_tokens", fmt.Sprint(all.usage.InputTokens)},
		{"cached_tokens", fmt.Sprint(all.usage.CachedTokens)}, {"output_tokens", fmt.Sprint(all.usage.OutputTokens)},
		{"cost_usd", fmt.Sprintf("%.6f", all.usage.CostUSD)}, {"healed_steps", fmt.Sprint(all.Healed)},
	}
}

// journeyProperties say who did which steps, also for a pass, which has no body.
func journeyProperties(result journey.Result) []junitProperty {
	properties := totalProperties([]journey.Result{result})
	if result.Model != "" && result.ModelCalls > 0 {
		properties = append(properties, junitProperty{"model", OneLine(result.Model)})
	}
	for _, fact := range suggested(result, "").cut(listValues, lineLetters) {
		properties = append(properties, junitProperty{strings.ReplaceAll(fact.Label, " ", "_"), OneLine(strings.Join(fact.Values, " | "))})
	}
	numbers := map[journey.Source][]string{}
	var remarked []junitProperty
	for i, step := range result.Steps {
		numbers[step.By] = append(numbers[step.By], fmt.Sprint(i+1))
		remarks := Facts{}.with("branch", step.Branch)
		for each := range journey.WalkResults(result.Steps[i : i+1]) {
			remarks = append(remarks, Remarks(*each)...)
		}
		for _, fact := range remarks {
			value := OneLine(clip(strings.Join(fact.Values, "; "), lineLetters))
			remarked = append(remarked, junitProperty{fmt.Sprintf("step.%d.%s", i+1, fact.Label), value})
		}
	}
	for _, source := range sources {
		if len(numbers[source]) > 0 {
			properties = append(properties, junitProperty{"steps." + string(source), strings.Join(numbers[source], " ")})
		}
	}
	for _, fact := range discoveryFacts(result) {
		properties = append(properties, junitProperty{fact.Label, OneLine(strings.Join(fact.Values, "; "))})
	}
	return append(properties, remarked[max(0, len(remarked)-junitSteps):]...)
}

func problemOf(result journey.Result) *junitProblem {
	var details strings.Builder
	last := DecidingStep(result)
	for i := max(0, last+1-junitSteps); i <= last; i++ {
		step := result.Steps[i]
		lines := stepLines(Title(step))
		if who := doer(step); who != "" {
			lines[0] += "  (" + who + ")"
		}
		fmt.Fprintf(&details, "%s %d. %s\n", marks[step.Status], i+1, strings.Join(lines, "\n  │ "))
		inside := linesInside(step, 1)
		for _, line := range inside[max(0, len(inside)-junitSteps):] {
			fmt.Fprintf(&details, "%*s%s %s\n", 2*line.depth, "", marks[line.Status], line)
		}
	}
	for _, fact := range Explain(result).cut(listValues, lineLetters) {
		for _, value := range fact.Values {
			fmt.Fprintf(&details, "%s: %s\n", fact.Label, OneLine(value))
		}
	}
	return &junitProblem{
		Message: OneLine(clip(cmp.Or(result.Reason, word(result.Status)), lineLetters)),
		Details: details.String(),
	}
}

func locateArtifact(locate func(key string) string, key string) string {
	if locate == nil || key == "" {
		return ""
	}
	return locate(key)
}

func seconds(milliseconds int64) string { return fmt.Sprintf("%.3f", float64(milliseconds)/1000) }
