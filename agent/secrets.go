package agent

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"approxima/internal/journey"
	"approxima/internal/secret"
)

// spelledPassword finds a password that a step gives in so many words.
var spelledPassword = regexp.MustCompile(`(?i)\bpassword(?: is| of|:|=)? *(?:"([^"$]+)"|'([^'$]+)'|([^\s"'$]*\d[^\s,]*[^\s,.]))`)

// guardSecrets learns of the passwords before anything is shown or sent, since
// by the time one is typed the step that spells it out has been announced.
func (r *run) guardSecrets() {
	for name, value := range r.job.Variables {
		if secret.NamesPassword(name) || slices.Contains(r.job.Secrets, name) {
			r.options.Redactor.Add(name, value)
		}
	}
	for _, held := range r.accountSecrets() {
		r.options.Redactor.Add(held.name, held.value)
	}
	for index, step := range r.job.Journey.Recordable() {
		for _, use := range step.Uses {
			for name, value := range use.With {
				if len(journey.VariablesIn(value)) == 0 {
					r.guardValue(name, value)
				}
			}
		}
		if !secret.NamesPassword(step.Text) {
			continue
		}
		readings, refusal := readingsOf(step)
		if index < len(r.steps) {
			readings, refusal = r.readings(index)
		}
		for _, op := range slices.Concat(readings[:min(1, len(readings))]...) {
			if op.Kind == journey.Fill && op.Target != nil && secret.NamesPassword(op.Target.Name) && len(journey.VariablesIn(op.Value())) == 0 {
				r.learnPassword(op.Value())
			}
		}
		for _, groups := range spelledPassword.FindAllStringSubmatch(step.Text, -1) {
			if refusal != nil {
				r.learnPassword(cmp.Or(groups[1], groups[2], groups[3]))
			}
		}
	}
	r.protect()
}

// learnPassword makes a value secret, under the name of the variable that has it or else a new one.
func (r *run) learnPassword(value string) {
	if strings.TrimSpace(value) == "" || slices.Contains(r.options.Redactor.Values(), value) {
		return
	}
	for name, held := range r.variables {
		if held == value {
			r.options.Redactor.Add(name, value)
			return
		}
	}
	name := "TYPED_PASSWORD"
	if len(r.passwords) > 0 {
		name += fmt.Sprint("_", len(r.passwords)+1)
	}
	r.passwords[name], r.variables[name] = value, value
	r.options.Redactor.Add(name, value)
}

func (r *run) protect() {
	var hidden []string
	values := r.options.Redactor.Values()
	if r.signing != nil {
		values = append(values, r.signing.private.Values()...)
	}
	for _, value := range values {
		encoded := url.QueryEscape(value)
		quoted := strconv.Quote(value)
		hidden = append(hidden, value, quoted[1:len(quoted)-1], encoded, strings.ReplaceAll(encoded, "+", "%20"), base64.RawStdEncoding.EncodeToString([]byte(value)))
	}
	r.page.Protect(journey.Guard{Hidden: slices.Compact(hidden), Typing: r.vetTyping})
}

// vetTyping is asked just before a text goes into the page.
func (r *run) vetTyping(text, address string, isPassword bool) error {
	s := r.current
	// A model that makes up a short password to see it refused has typed nobody's secret.
	isInvented := s.result.By != journey.ByLiteral && s.typing.Value() == text && !strings.Contains(s.Text, text)
	if isPassword && !isInvented {
		r.learnPassword(text)
		r.protect()
	}
	var guarded []string
	for _, name := range r.job.Secrets {
		guarded = append(guarded, r.variables[name])
	}
	for _, held := range r.accountSecrets() {
		guarded = append(guarded, held.value)
	}
	if r.signing != nil {
		if err := r.signing.vetTyping(text, address); err != nil {
			return err
		}
		// A skill that brings its own password may send it at any moment from here on.
		r.signing.isSubmitted = r.signing.isSubmitted || isPassword && r.signing.credential.Password == ""
	}
	// Where a password that is no declared secret may go is the author's choice, but not the model's.
	if s.result.By != journey.ByLiteral {
		guarded = r.options.Redactor.Values()
	}
	if !r.allows(address) && slices.ContainsFunc(guarded, func(value string) bool { return value != "" && strings.Contains(text, value) }) {
		return errors.New(hostRefusal("a secret may not be typed on", address))
	}
	return nil
}

// spanName names a part of the step's own text, by its first and last byte.
var spanName = regexp.MustCompile(`^STEP_(\d+)_(\d+)$`)

// withoutPasswords leaves a slot in place of a password that the step spells out.
// A replay reads it from the step again.
func (s *step) withoutPasswords(text string) string {
	for name, value := range s.passwords {
		if start := strings.Index(s.Text, value); start >= 0 {
			slot := fmt.Sprintf("${STEP_%d_%d}", start, start+len(value))
			text = regexp.MustCompile(`\$\{?`+name+`\b\}?|`+wholeWord(value)).ReplaceAllLiteralString(text, slot)
		}
	}
	return text
}
