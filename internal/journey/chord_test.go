package journey_test

import (
	"strings"
	"testing"

	"approxima/internal/journey"
)

func TestParseChord(t *testing.T) {
	for text, want := range map[string]string{
		"Enter": "Enter", "return": "Enter", "down arrow": "ArrowDown", "Page Up": "PageUp", "Space": " ",
		"f12": "F12", "A": "A", "f": "f", "é": "é", "+": "+", "Shift": "Shift",
		"Ctrl+A": "Control a", "Cmd + Shift + K": "Meta Shift k", "alt-F4": "Alt F4",
		"Ctrl++": "Control +", "Ctrl+-": "Control -", "Mod+Enter": "ControlOrMeta Enter",
	} {
		chord, ok := journey.ParseChord(text)
		if got := strings.Join(append(chord.Modifiers, chord.Key), " "); !ok || got != want {
			t.Errorf("ParseChord(%q) = %q, %t; want %q", text, got, ok, want)
		}
	}
	for _, text := range []string{"", "Save", "F0", "F13", "12", "Ctrl+", "Hyper+A", "A+B", "Ctrl+Save", "sign-up"} {
		if chord, ok := journey.ParseChord(text); ok {
			t.Errorf("%q is taken as %v", text, chord)
		}
	}
}
