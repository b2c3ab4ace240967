package journey

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Chord is a key pressed while modifiers are held. Keys have their DOM names.
type Chord struct {
	Modifiers []string
	Key       string
}

// ControlOrMeta is Meta on macOS and Control elsewhere.
const ControlOrMeta = "ControlOrMeta"

var modifierNames = map[string]string{
	"ctrl": "Control", "control": "Control", "shift": "Shift", "alt": "Alt", "option": "Alt",
	"meta": "Meta", "cmd": "Meta", "command": "Meta", "⌘": "Meta", "win": "Meta",
	"mod": ControlOrMeta, "controlormeta": ControlOrMeta,
}

var keyNames = map[string]string{
	"enter": "Enter", "return": "Enter", "tab": "Tab", "esc": "Escape", "escape": "Escape",
	"space": " ", "spacebar": " ", "backspace": "Backspace", "delete": "Delete", "del": "Delete",
	"insert": "Insert", "home": "Home", "end": "End", "plus": "+", "minus": "-",
	"pageup": "PageUp", "pgup": "PageUp", "pagedown": "PageDown", "pgdn": "PageDown",
	"up": "ArrowUp", "arrowup": "ArrowUp", "uparrow": "ArrowUp",
	"down": "ArrowDown", "arrowdown": "ArrowDown", "downarrow": "ArrowDown",
	"left": "ArrowLeft", "arrowleft": "ArrowLeft", "leftarrow": "ArrowLeft",
	"right": "ArrowRight", "arrowright": "ArrowRight", "rightarrow": "ArrowRight",
}

// ParseChord reads a key or chord as people write it: "Enter", "down arrow",
// "F2", "a", "Ctrl+Shift+K", "Cmd + Enter".
func ParseChord(text string) (Chord, bool) {
	var chord Chord
	rest := strings.Join(strings.Fields(text), "")
	for {
		cut := strings.IndexAny(rest, "+-")
		if cut <= 0 || cut == len(rest)-1 {
			break
		}
		modifier, known := modifierNames[strings.ToLower(rest[:cut])]
		if !known {
			return Chord{}, false
		}
		chord.Modifiers, rest = append(chord.Modifiers, modifier), rest[cut+1:]
	}
	lower := strings.ToLower(rest)
	number, err := strconv.Atoi(strings.TrimPrefix(lower, "f"))
	switch {
	case keyNames[lower] != "":
		chord.Key = keyNames[lower]
	case modifierNames[lower] != "":
		chord.Key = modifierNames[lower]
	case utf8.RuneCountInString(rest) == 1 && len(chord.Modifiers) > 0:
		// "Ctrl+A" names the key, not the capital letter.
		chord.Key = lower
	case utf8.RuneCountInString(rest) == 1:
		chord.Key = rest
	case strings.HasPrefix(lower, "f") && err == nil && number >= 1 && number <= 12:
		chord.Key = "F" + strconv.Itoa(number)
	default:
		return Chord{}, false
	}
	return chord, true
}
