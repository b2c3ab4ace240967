package journey_test

import (
	"net/url"
	"strings"
	"testing"

	"approxima/internal/journey"
)

// FuzzText covers variables, keys and addresses.
func FuzzText(f *testing.F) {
	for _, text := range []string{"$A ${B c} {{ D }} $$E $${F} $${{G}} ${{H}} $5", "Ctrl + Shift+K", "down arrow", "f12", "wss://me:pw@a.example:1/b?token=c", `http://b.example\@a.example/`} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		escaped := journey.VariablePattern.ReplaceAllStringFunc(text, journey.Escape)
		if got := journey.Substitute(escaped, func(string) (string, bool) { return "filled", true }); got != text {
			t.Fatalf("%q, escaped as %q, becomes %q", text, escaped, got)
		}
		if got := journey.Substitute("$A", func(string) (string, bool) { return text, true }); got != text {
			t.Fatalf("the value %q becomes %q", text, got)
		}
		if chord, valid := journey.ParseChord(text); valid && chord.Key != " " {
			written := strings.Join(append(chord.Modifiers, chord.Key), "+")
			if again, _ := journey.ParseChord(written); chord.Key == "" || again.Key != chord.Key || len(again.Modifiers) != len(chord.Modifiers) {
				t.Fatalf("%q is %+v, and %q is %+v", text, chord, written, again)
			}
		}
		if address, err := url.Parse(text); err == nil && journey.OnHosts(text, []string{"a.example"}) && strings.ToLower(address.Hostname()) != "a.example" {
			t.Fatalf("%q is taken to be on a.example", text)
		}
		remote := journey.RemoteBrowser{Address: text}
		if strings.ContainsAny(remote.Origin(), "@?") {
			t.Fatalf("%q is shown as %q", text, remote.Origin())
		}
	})
}
