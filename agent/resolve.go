package agent

import (
	"crypto/rand"
	"fmt"
	"maps"
	mathrand "math/rand/v2"
	"net/url"
	"path/filepath"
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

// resolve fills in an op's variables, and makes its address or files absolute.
func (r *run) resolve(step journey.Step, op journey.Op) (journey.Op, error) {
	var err error
	op = op.Rewritten(func(text string) string {
		return journey.Substitute(text, func(name string) (string, bool) {
			value, known := r.variables[name]
			if !known {
				err = fmt.Errorf("the variable %s has no value", name)
			}
			return value, known
		})
	})
	if check := op.Check; err == nil && check != nil && check.Subject == journey.URL && check.Compare == journey.Equals && strings.HasPrefix(check.Value, "/") {
		// A path means the same in a check as in "Go to".
		if base, parseErr := url.Parse(r.job.BaseURL); parseErr == nil && !strings.HasPrefix(check.Value, base.Path) {
			check.Value = strings.TrimSuffix(base.Path, "/") + check.Value
		}
	}
	for i := 0; i < len(op.Values) && err == nil; i++ {
		switch value := op.Values[i]; {
		case op.Kind == journey.Open:
			op.Values[i], err = addressOf(r.job.BaseURL, value)
		case op.Kind == journey.Upload && !filepath.IsAbs(value):
			op.Values[i], err = filepath.Abs(filepath.Join(filepath.Dir(step.Origin.File), value))
		}
	}
	return op, err
}

// addressOf puts a path under the base URL, whose own path it keeps.
func addressOf(base, path string) (string, error) {
	// A path is often typed with spaces or a percent sign, which the browser copes with and url.Parse does not.
	if scheme, _, found := strings.Cut(path, "://"); found && !strings.ContainsAny(scheme, "/?#") {
		return path, nil
	}
	if base == "" {
		return "", fmt.Errorf("%s needs a base URL: give one with --url", journey.Quote(path))
	}
	root, err := url.Parse(base)
	if err != nil || path == "" {
		return base, err
	}
	root.RawQuery, root.Fragment = "", ""
	if strings.HasPrefix(path, "?") || strings.HasPrefix(path, "#") {
		return root.String() + path, nil
	}
	return strings.TrimSuffix(root.String(), "/") + "/" + strings.TrimPrefix(path, "/"), nil
}
