package journey_test

import (
	"net/url"
	"slices"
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
	})
}

func FuzzBrowserAddress(f *testing.F) {
	f.Add(`wss://me:pw@a.example:1/0123456789abcdef?token=c&caps={"user":["d"]}`, "p@ss/w#rd")
	f.Add(" http://[::1]:4444/wd/hub", "a b+c")
	f.Fuzz(func(t *testing.T, address, token string) {
		remote := journey.RemoteBrowser{Address: address}
		if strings.ContainsAny(remote.Origin(), "@?") {
			t.Fatalf("%q is shown as %q", address, remote.Origin())
		}
		if _, err := remote.URL(); err == nil && !journey.IsBrowserAddress(address) {
			t.Fatalf("%q is an address, and would be taken for a program", address)
		} else if err != nil && !slices.Contains(remote.Secrets(), address) {
			t.Fatalf("%q cannot be read, and is not hidden", address)
		}
		for _, holder := range []url.URL{{User: url.UserPassword("me", token)}, {User: url.User(token)}, {RawQuery: "a=1&b=" + url.QueryEscape(token)}} {
			holder.Scheme, holder.Host = "wss", "a.example"
			remote.Address = holder.String()
			if _, err := remote.URL(); err == nil && token != "" && !slices.Contains(remote.Secrets(), token) {
				t.Fatalf("the secrets of %q are %q", remote.Address, remote.Secrets())
			}
		}
	})
}
