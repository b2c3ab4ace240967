package agent

import (
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	mathrand "math/rand/v2"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"approxima/internal/journey"
)

// variablesFor gives journey.BuiltInVariables their values for one run.
func variablesFor(job journey.Job) map[string]string {
	token := func() string { return strings.ToLower(rand.Text()[:10]) }
	letters := strings.Map(func(r rune) rune {
		if r < 'a' {
			return 'a' + r - '2'
		}
		return r
	}, token())
	now := time.Now()
	if zone, err := time.LoadLocation(job.Journey.Device.Timezone); err == nil && job.Journey.Device.Timezone != "" {
		now = now.In(zone)
	}
	variables := map[string]string{
		"RANDOM_EMAIL":    "test-" + token() + "@example.com",
		"RANDOM_NAME":     "Test " + strings.ToUpper(letters[:1]) + letters[1:],
		"RANDOM_NUMBER":   strconv.Itoa(100_000_000 + mathrand.IntN(900_000_000)),
		"RANDOM_PASSWORD": "Pw7!" + token() + "Q",
		"RANDOM_STRING":   token(),
		"RANDOM_USERNAME": "user" + token(),
		"TIMESTAMP":       strconv.FormatInt(now.UnixMilli(), 10),
		"TODAY":           now.Format(time.DateOnly),
		"TOMORROW":        now.AddDate(0, 0, 1).Format(time.DateOnly),
		"UUID":            uuid.NewString(),
	}
	maps.Copy(variables, job.Variables)
	return variables
}

func (s *step) lookup(name string) (string, bool) {
	if span := spanName.FindStringSubmatch(name); span != nil {
		start, _ := strconv.Atoi(span[1]) // The pattern has only digits, and too many fail the test below.
		end, _ := strconv.Atoi(span[2])
		if start < end && end <= len(s.Text) {
			return s.Text[start:end], true
		}
	}
	value, known := s.variables[name]
	return value, known
}

// filled is a text with the variables that have values filled in.
func (s *step) filled(text string) string { return journey.Substitute(text, s.lookup) }

// extracted is the part of a stored value that the op's pattern picks out.
func extracted(value string, check journey.Check) (string, error) {
	if check.Compare != journey.Matches {
		return value, nil
	}
	pattern, err := regexp.Compile(check.Value)
	if err != nil {
		return "", fmt.Errorf("reading the pattern: %w", err)
	}
	lines := strings.Split(value, "\n")
	for i, line := range lines {
		groups := pattern.FindStringSubmatch(line)
		if groups == nil {
			return "", fmt.Errorf("expected %s to match %s", journey.Quote(line), journey.Quote(check.Value))
		}
		lines[i] = groups[min(1, len(groups)-1)]
	}
	return strings.Join(lines, "\n"), nil
}

// resolve fills in an op's variables, computes its formula, and makes its address or files absolute.
func (s *step) resolve(unresolved journey.Op) (journey.Op, error) {
	var err error
	fill := func(text string, escape func(string) string) string {
		return journey.Substitute(text, func(name string) (string, bool) {
			value, known := s.lookup(name)
			if !known {
				err = fmt.Errorf("the variable %s has no value", name)
			}
			return escape(value), known
		})
	}
	unresolved.Why = ""
	op := unresolved.Rewritten(func(text string) string { return fill(text, func(value string) string { return value }) })
	if check := unresolved.Check; err == nil && check != nil && check.Formula {
		op.Check.Value, err = evaluate(check.Value, s.lookup)
	} else if check != nil && check.Compare == journey.Matches && journey.VariablePattern.FindString(check.Value) != check.Value {
		op.Check.Value = fill(check.Value, regexp.QuoteMeta)
	}
	if check := op.Check; err == nil && check != nil && check.Subject == journey.URL && check.Compare == journey.Equals && strings.HasPrefix(check.Value, "/") {
		// A path means the same in a check as in "Go to".
		if base, parseErr := url.Parse(s.job.BaseURL); parseErr == nil {
			check.Value = strings.TrimSuffix(base.Path, "/") + journey.WithoutBasePath(base, check.Value)
		}
	}
	for i := 0; i < len(op.Values) && err == nil; i++ {
		switch value := op.Values[i]; {
		case op.Kind == journey.Open:
			op.Values[i], err = journey.AddressOf(s.job.BaseURL, value)
			if err == nil && !s.allows(op.Values[i]) && slices.ContainsFunc(journey.VariablesIn(unresolved.Values[i]), func(name string) bool { return slices.Contains(s.job.Secrets, name) }) {
				err = errors.New(hostRefusal("a secret may not be sent to", op.Values[i]))
			}
		case op.Kind == journey.Upload && !s.job.Confined:
			op.Values[i], err = s.reach(value)
		}
	}
	return op, err
}
