// Package secret keeps secret values out of text.
package secret

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Redactor replaces secret values with their names. It is safe for concurrent use.
type Redactor struct {
	mutex   sync.Mutex
	secrets []named
	// finders are built on first use, and never changed afterwards.
	finders []*finder
}

type named struct{ name, value string }

// NewRedactor returns a Redactor that knows no secrets.
func NewRedactor() *Redactor { return &Redactor{} }

// Add makes value a secret, to be shown as $name. A name may have several
// values. A blank value is ignored.
func (r *Redactor) Add(name, value string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if added := (named{name, value}); strings.TrimSpace(value) != "" && !slices.Contains(r.secrets, added) {
		r.secrets, r.finders = append(r.secrets, added), nil
	}
}

// Values returns the plain values, longest first.
func (r *Redactor) Values() []string {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	var values []string
	for _, secret := range r.secrets {
		if !slices.Contains(values, secret.value) {
			values = append(values, secret.value)
		}
	}
	slices.SortStableFunc(values, func(a, b string) int { return len(b) - len(a) })
	return values
}

// maxPasses bounds the work on text in which each replacement uncovers another,
// as when one ends the word that hid an ordinary secret.
const maxPasses = 8

// Redact replaces every secret in text, whether plain, URL-encoded,
// JSON-escaped, HTML-escaped or in base64. Redacted text passes unchanged.
func (r *Redactor) Redact(text string) string {
	finders := r.built()
	for range maxPasses {
		var found []match
		for _, finder := range finders {
			found = union(found, finder.find(text))
		}
		redacted := replace(text, found)
		if redacted == text {
			break
		}
		text = redacted
	}
	return text
}

func (r *Redactor) built() []*finder {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.finders != nil || len(r.secrets) == 0 {
		return r.finders
	}
	var exact, anyCase []pattern
	for _, secret := range r.secrets {
		// A label stands for itself, which shields it from a secret such as "password".
		exact = append(exact, pattern{text: "$" + secret.name, label: "$" + secret.name})
	}
	for _, secret := range r.secrets {
		label, ordinary := "$"+secret.name, Ordinary(secret.value)
		for _, form := range textForms(secret.value) {
			anyCase = append(anyCase, pattern{text: form, label: label, wholeWord: ordinary})
		}
		for _, form := range base64Forms(secret.value) {
			// Fewer than four characters turn up by chance in any blob.
			exact = append(exact, pattern{text: form, label: label, wholeWord: len(form) < 4})
		}
	}
	r.finders = []*finder{
		newFinder(exact, func(c rune) rune { return c }),
		newFinder(anyCase, func(c rune) rune { return unicode.ToLower(unicode.ToUpper(c)) }),
	}
	return r.finders
}

// union merges two ordered lists of matches. Of two equal spans, first's is kept.
func union(first, second []match) []match {
	var merged []match
	for len(first)+len(second) > 0 {
		if len(second) == 0 || len(first) > 0 && first[0].end <= second[0].end {
			merged, first = keepLongest(merged, first[0]), first[1:]
		} else {
			merged, second = keepLongest(merged, second[0]), second[1:]
		}
	}
	return merged
}

// replace covers all of two matches that overlap, so that no tail of either is left.
func replace(text string, matches []match) string {
	if len(matches) == 0 {
		return text
	}
	var redacted strings.Builder
	var last match
	for _, next := range matches {
		if next.start >= last.end {
			redacted.WriteString(text[last.end:next.start])
		}
		if next.start >= last.end || next.label != last.label {
			redacted.WriteString(next.label)
		}
		last = next
	}
	redacted.WriteString(text[last.end:])
	return redacted.String()
}

// longWords are the everyday words above eight letters that people use as passwords.
var longWords = []string{
	"administrator", "anonymous", "developer", "development", "moderator", "production", "superuser", "temporary",
}

// Ordinary reports whether value is likely to occur in text by chance: it has
// fewer than six characters, or looks like a word. Such a secret is replaced
// only where it stands as a whole word, and the user deserves a warning.
func Ordinary(value string) bool {
	value = strings.TrimSpace(value)
	length := utf8.RuneCountInString(value)
	if length < 6 {
		return true
	}
	_, initial := utf8.DecodeRuneInString(value)
	rest := value[initial:]
	word := !strings.ContainsFunc(value, func(c rune) bool { return !unicode.IsLetter(c) }) &&
		(rest == strings.ToLower(rest) || value == strings.ToUpper(value))
	return word && (length <= 8 || slices.Contains(longWords, strings.ToLower(value)))
}
