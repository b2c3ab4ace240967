package agent

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"

	"approxima/internal/datacheck"
	"approxima/internal/form"
	"approxima/internal/journey"
	"approxima/internal/secret"
)

// longestShown is how many bytes of data a piece of evidence shows.
const longestShown = 2000

// await waits as a check does for look to pass, and leaves as evidence what look last expected and saw.
func (s *step) await(ctx context.Context, isAbsence bool, look func(journey.Probe, *journey.Evidence) error) error {
	var seen journey.Evidence
	outcome := s.page.Await(ctx, isAbsence, s.job.Timeout, func(probe journey.Probe) error {
		err := look(probe, &seen)
		if mismatch, isMismatch := errors.AsType[*datacheck.Mismatch](err); isMismatch {
			return unmet(mismatch.Reason)
		}
		return err
	})
	evidence := outcome.Evidence
	evidence.Op, evidence.Caption, evidence.Expected, evidence.Seen = "", "", s.shown(seen.Expected), s.shown(seen.Seen)
	s.note(evidence)
	outcome.Reason = s.shown(outcome.Reason)
	return faultOf(outcome)
}

func unmet(reason string) error { return &journey.Unmet{Cause: journey.Mismatch, Reason: reason} }

const secretWords = `token|secret|jwt|session|sess(?:ion)?[_-]?id|[._]sid|authorization|credential|(?:api|access|private|secret)[_-]?key|csrf|xsrf|cookie`

var (
	secretName  = regexp.MustCompile(`(?i)(?:` + secretWords + `|^sid)['"\]]*$`)
	secretField = regexp.MustCompile(`(?i)((?:` + secretWords + `|pass(?:word|wd|phrase)\w*)(?:"\s*:\s*"|"\s+(?:value|content)="))(?:[^"\\]|\\.)+`)
	secretParam = regexp.MustCompile(`(?i)((?:` + secretWords + `|pass(?:word|wd|phrase)\w*)=)[^&\s"]+`)
)

// namesSecret reports whether a variable, a cookie or a place in data is named like a token or a password.
func namesSecret(name string) bool { return secret.NamesPassword(name) || secretName.MatchString(name) }

// shown is data as evidence may have it. It is redacted before it is cut, since half a secret would not be recognized.
func (s *step) shown(text string) string {
	text = s.options.Redactor.Redact(text)
	isCut := len(text) > longestShown
	text = strings.ToValidUTF8(strings.ReplaceAll(text[:min(len(text), longestShown)], "\x00", "�"), "�")
	text = secretParam.ReplaceAllString(secretField.ReplaceAllString(text, "${1}(hidden)"), "${1}(hidden)")
	if isCut {
		return text + "…"
	}
	return text
}

// defineSecret is define for a value that must reach no sink and no other host.
func (s *step) defineSecret(name, value string) {
	s.define(name, value)
	if !slices.Contains(s.job.Secrets, name) {
		s.job.Secrets = append(slices.Clone(s.job.Secrets), name)
	}
	s.options.Redactor.Add(name, value)
	s.protect()
}

// saveData defines the variables of a `save`.
func (s *step) saveData(subject datacheck.Subject, save map[string]string) error {
	values, err := datacheck.Save(subject, save, s.lookup)
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if namesSecret(name) || namesSecret(save[name]) {
			s.defineSecret(name, values[name])
		} else {
			s.define(name, values[name])
		}
	}
	return err
}

// checkData is datacheck.Check, with what was seen at a secret's place kept out of its findings and its error.
func (s *step) checkData(subject datacheck.Subject, expect map[string]form.Value) ([]datacheck.Finding, error) {
	findings, err := datacheck.Check(subject, expect, s.lookup)
	for i, finding := range findings {
		if namesSecret(finding.Place) {
			findings[i] = finding.Hidden()
			err = cmp.Or(findings[i].Err(), err)
		}
	}
	return findings, err
}

func (s *step) noteFindings(findings []datacheck.Finding) {
	for _, finding := range findings {
		evidence := journey.Evidence{Op: journey.Expect, Caption: "Check " + finding.Place, Expected: s.shown(finding.Expected), Seen: s.shown(finding.Seen)}
		if !finding.Holds {
			evidence.Status = journey.Failed
		}
		s.note(evidence)
	}
}
