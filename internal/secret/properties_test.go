package secret

import (
	"encoding/base64"
	"encoding/json"
	"html"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"approxima/internal/proptest"
)

func TestNoEncodingSurvives(t *testing.T) {
	proptest.Check(t, 200, func(t *rapid.T) {
		value := rapid.StringMatching(`k[ -~é😀\n]{6,20}7`).Draw(t, "value")
		before, after := rapid.StringN(0, 8, -1).Draw(t, "before"), rapid.StringN(0, 8, -1).Draw(t, "after")
		r := redactorOf("SECRET", value)
		inJSON, _ := json.Marshal(value)
		for _, form := range []string{value, strings.ToUpper(value), url.QueryEscape(value), url.PathEscape(value),
			html.EscapeString(value), unquoted(string(inJSON))} {
			if got := r.Redact(before + form + after); got != before+"$SECRET"+after {
				t.Fatalf("%q became %q", form, got)
			}
		}
		for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
			blob := encoding.EncodeToString([]byte(before + value + after))
			head, tail, found := strings.Cut(r.Redact(blob), "$SECRET")
			if hidden := len(blob) - len(head) - len(tail); !found || hidden < len(value)*8/6-1 {
				t.Fatalf("%q became %q", blob, r.Redact(blob))
			}
		}
	})
}

func TestIdempotent(t *testing.T) {
	proptest.Check(t, 200, func(t *rapid.T) {
		value := rapid.StringMatching(`[abAB$1 -]{1,7}`)
		first, second := value.Draw(t, "first"), value.Draw(t, "second")
		pieces := rapid.SliceOfN(rapid.SampledFrom([]string{first, second, "$A", "$AB", "a", " ", "$"}), 0, 6).Draw(t, "pieces")
		r := redactorOf("A", first, "AB", second)
		if once := r.Redact(strings.Join(pieces, "")); r.Redact(once) != once {
			t.Fatalf("%q became %q", once, r.Redact(once))
		}
	})
}

// What a request or a log holds is often encoded twice: JSON in a query, or an address in JSON.
func TestNoSecretSurvivesTwoEncodings(t *testing.T) {
	inJSON := func(text string) string { encoded, _ := json.Marshal(text); return unquoted(string(encoded)) }
	inScript := func(text string) string { return jsonEscape(text, unicode.MaxRune) }
	encoders := []func(string) string{url.QueryEscape, inJSON, inScript, html.EscapeString}
	proptest.Check(t, 100, func(t *rapid.T) {
		value := rapid.StringMatching(`k[a-c "'&<+/%\\é]{6,12}7`).Draw(t, "value")
		r := redactorOf("SECRET", value)
		for _, inner := range encoders {
			for _, outer := range encoders {
				if form := outer(inner(value)); r.Redact(form) != "$SECRET" {
					t.Fatalf("%q became %q", form, r.Redact(form))
				}
			}
		}
	})
}

// With so few letters, secrets overlap, nest and touch all the time.
func TestExactlyTheSecretsAreHidden(t *testing.T) {
	value := rapid.StringMatching(`[12-]{6,8}`)
	proptest.Check(t, 300, func(t *rapid.T) {
		values := rapid.SliceOfN(value, 1, 3).Draw(t, "values")
		piece := rapid.OneOf(rapid.SampledFrom(values), rapid.StringMatching(`[12é-]{0,4}`), rapid.Map(rapid.SampledFrom(values), func(v string) string { return v[2:] }))
		text := strings.Join(rapid.SliceOfN(piece, 0, 8).Draw(t, "pieces"), "")
		r, hidden := NewRedactor(), []byte(text)
		for _, value := range values {
			r.Add("S", value)
			for at := range len(text) {
				if strings.HasPrefix(text[at:], value) {
					copy(hidden[at:], strings.Repeat("#", len(value)))
				}
			}
		}
		labels := regexp.MustCompile(`(#|\$S)+`)
		if got, want := labels.ReplaceAllString(r.Redact(text), "#"), labels.ReplaceAllString(string(hidden), "#"); got != want {
			t.Fatalf("%q became %q, want %q", text, got, want)
		}
	})
}

func FuzzRedact(f *testing.F) {
	f.Add("p@ss wörd/1", "Type $A: ", "cEBzcyB3w7ZyZC8x")
	f.Add("admin", "user%3D", "istrator")
	f.Fuzz(func(t *testing.T, value, before, after string) {
		if len(value) > 100 || !utf8.ValidString(value) {
			return
		}
		r := redactorOf("A", value)
		once := r.Redact(before + value + after)
		// A label may spell a part of a secret.
		if !Ordinary(value) && strings.Contains(strings.ReplaceAll(once, "$A", "\xff"), value) {
			t.Fatalf("%q is left in %q", value, once)
		}
		if !strings.ContainsAny(value, "$Aa") && !Ordinary(value) && r.Redact(once) != once {
			t.Fatalf("%q became %q", once, r.Redact(once))
		}
	})
}
