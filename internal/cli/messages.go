package cli

import (
	"errors"
	"fmt"
	"strings"

	"approxima/internal/report"
)

// say prints each of the errors joined in err once, though many journeys may share it.
func (p *program) say(label string, err error) {
	said := map[string]bool{}
	for _, each := range separate(err) {
		if message := strings.TrimSpace(each.Error()); !said[message] {
			said[message] = true
			lines := strings.Split(p.redactor.Redact(message), "\n")
			for i, line := range lines {
				// CI servers obey a line that starts with "::", however far it is indented.
				if lines[i] = report.OneLine(line); i > 0 && strings.HasPrefix(strings.TrimSpace(lines[i]), "::") {
					lines[i] = "· " + lines[i]
				}
			}
			fmt.Fprintf(p.stderr, "%s: %s\n", label, strings.Join(lines, "\n  "))
		}
	}
}

// line makes text fit for standard output.
func (p *program) line(text string) string { return report.OneLine(p.redactor.Redact(text)) }

func (p *program) warn(message string) { p.say("warning", errors.New(message)) }

func separate(err error) []error {
	joined, several := err.(interface{ Unwrap() []error })
	if !several {
		return []error{err}
	}
	var all []error
	for _, each := range joined.Unwrap() {
		all = append(all, separate(each)...)
	}
	return all
}

// print writes one line to standard output.
func (p *program) print(format string, arguments ...any) {
	fmt.Fprintln(p.stdout, p.line(fmt.Sprintf(format, arguments...)))
}

func sentence(fault error) string {
	return strings.ToUpper(fault.Error()[:1]) + fault.Error()[1:] + "."
}
