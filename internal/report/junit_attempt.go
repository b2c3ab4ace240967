package report

import (
	"encoding/xml"
	"fmt"
	"strings"

	"approxima/internal/journey"
)

// junitAttempt is another attempt at a case, as Maven Surefire writes one.
type junitAttempt struct {
	XMLName xml.Name
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr"`
	Details string `xml:"stackTrace"`
	Output  string `xml:"system-out,omitempty"`
}

func junitAttempts(result journey.Result, attachment func(key string) string) []junitAttempt {
	var attempts []junitAttempt
	for _, attempt := range result.Attempts {
		when, what := "rerun", "Error"
		if result.Status == journey.Passed {
			when = "flaky"
		}
		if attempt.Status == journey.Failed {
			what = "Failure"
		}
		problem := problemOf(attempt)
		attempts = append(attempts, junitAttempt{xml.Name{Local: when + what}, problem.Message, string(attempt.Status), problem.Details, attachments(attempt, attachment)})
	}
	return attempts
}

func attachments(result journey.Result, attachment func(key string) string) string {
	var lines strings.Builder
	// The screenshot leads, because GitLab takes only the first.
	for _, key := range []string{result.Screenshot, result.ConsoleLog, result.NetworkLog} {
		if path := locateArtifact(attachment, key); path != "" {
			lines.WriteString("[[ATTACHMENT|" + path + "]]\n")
		}
	}
	return lines.String()
}

func attemptProperties(result journey.Result) []junitProperty {
	var properties []junitProperty
	if result.Repeat > 0 {
		properties = append(properties, junitProperty{"repeat", fmt.Sprint(result.Repeat)})
	}
	if len(result.Attempts) > 0 {
		properties = append(properties, junitProperty{"attempts", fmt.Sprint(len(result.Attempts) + 1)})
	}
	if result.Flaky {
		properties = append(properties, junitProperty{"flaky", "true"})
	}
	if result.Browser != "" {
		properties = append(properties, junitProperty{"browser", OneLine(result.Browser)})
	}
	if result.Quarantined {
		properties = append(properties, junitProperty{"quarantined", "true"})
	}
	return properties
}

func suiteProperties(results []journey.Result) []junitProperty {
	properties := totalProperties(results)
	if note := caveat(results); note != "" {
		properties = append(properties, junitProperty{"note", note})
	}
	for i, each := range journey.FlakinessOf(results) {
		properties = append(properties, junitProperty{fmt.Sprint("flakiness.", i+1), OneLine(each.Name) + ": " + each.Summary})
	}
	return properties
}
