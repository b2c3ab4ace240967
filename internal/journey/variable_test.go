package journey_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"approxima/internal/journey"
	"approxima/internal/proptest"
)

func TestSubstitute(t *testing.T) {
	values := map[string]string{"USER": "mira", "Plan name": "Gold", "Größe": "L", "EMPTY": ""}
	lookup := func(name string) (string, bool) {
		value, known := values[name]
		return value, known
	}
	for _, c := range []struct {
		text, want string
		names      []string
	}{
		{"Hi $USER.", "Hi mira.", []string{"USER"}},
		{"${USER}_2 $USER_2", "mira_2 $USER_2", []string{"USER", "USER_2"}},
		{"{{ Plan name }}/{{Größe}}", "Gold/L", []string{"Plan name", "Größe"}},
		{"[$EMPTY]", "[]", []string{"EMPTY"}},
		{"$$USER $${USER}", "$USER ${USER}", nil},
		{`$18.00, $ and {{"a": 1}}`, `$18.00, $ and {{"a": 1}}`, nil},
	} {
		if got := journey.Substitute(c.text, lookup); got != c.want {
			t.Errorf("Substitute(%q) = %q, want %q", c.text, got, c.want)
		}
		if got := journey.VariablesIn(c.text); !slices.Equal(got, c.names) {
			t.Errorf("VariablesIn(%q) = %q, want %q", c.text, got, c.names)
		}
	}
}

func TestValuesAreInsertedAsTheyAre(t *testing.T) {
	proptest.Check(t, 100, func(t *rapid.T) {
		value := rapid.StringMatching(`(\$|\$A|\$1|\{\{A\}\}|\$\{A\}|\\|.){0,6}`).Draw(t, "value")
		got := journey.Substitute("$A ${A} {{A}}", func(string) (string, bool) { return value, true })
		if got != value+" "+value+" "+value {
			t.Fatalf("%q became %q", value, got)
		}
	})
}

func TestWhatMayNameAVariable(t *testing.T) {
	for name, want := range map[string]bool{
		"ORDER_ID": true, "_a": true, "Name with spaces": true, "Größe": true, "api.key-2": true, strings.Repeat("é", 200): true,
		"": false, "$A": false, "2nd": false, " A": false, "A ": false, "A=b": false, "A}}{{B": false, strings.Repeat("a", 201): false,
	} {
		if got := journey.ValidVariableName(name); got != want {
			t.Errorf("%q: got %t", name, got)
		}
	}
}
