package browser

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"approxima/internal/journey"
)

const (
	altBit = 1 << iota
	controlBit
	metaBit
	shiftBit
)

func platformKey(name string) string {
	switch {
	case name != journey.ControlOrMeta:
		return name
	case runtime.GOOS == "darwin":
		return "Meta"
	default:
		return "Control"
	}
}

func modifierBit(name string) int64 {
	return map[string]int64{"Alt": altBit, "Control": controlBit, "Meta": metaBit, "Shift": shiftBit}[platformKey(name)]
}

func modifierBits(names []string) (bits int64) {
	for _, name := range names {
		bits |= modifierBit(name)
	}
	return bits
}

var keysByName = sync.OnceValue(func() map[string]*kb.Key {
	keys := map[string]*kb.Key{}
	for _, key := range kb.Keys {
		keys[key.Key] = key
	}
	return keys
})

// keyNamed is a key of the US layout or, for any other letter, a key that just types it.
func keyNamed(name string) kb.Key {
	if key := keysByName()[platformKey(name)]; key != nil {
		return *key
	}
	return kb.Key{Key: name, Text: name, Unmodified: name, Print: true}
}

func keyEvent(kind input.DispatchKeyEventType, key kb.Key, modifiers int64) input.DispatchKeyEventParams {
	if key.Shift {
		modifiers |= shiftBit
	}
	event := input.DispatchKeyEventParams{Type: kind, Key: key.Key, Code: key.Code, WindowsVirtualKeyCode: key.Windows, Modifiers: modifiers}
	switch {
	case kind == "keyUp":
	case key.Print && modifiers&^shiftBit == 0:
		event.Text, event.UnmodifiedText = key.Text, key.Unmodified
	default:
		event.Type = "rawKeyDown"
		// On macOS editing shortcuts belong to the menu bar, which synthetic keys do not reach.
		if command := macCommands[key.Key]; runtime.GOOS == "darwin" && modifiers == metaBit && command != "" {
			event.Commands = []string{command}
		}
	}
	return event
}

var macCommands = map[string]string{"a": "selectAll", "c": "copy", "v": "paste", "x": "cut", "z": "undo"}

func queueChord(b *batch, chord journey.Chord) {
	held := int64(0)
	for _, name := range chord.Modifiers {
		held |= modifierBit(name)
		add(b, input.DispatchKeyEvent, keyEvent("keyDown", keyNamed(name), held))
	}
	name := chord.Key
	if held&shiftBit != 0 && utf8.RuneCountInString(name) == 1 {
		name = strings.ToUpper(name)
	}
	add(b, input.DispatchKeyEvent, keyEvent("keyDown", keyNamed(name), held))
	add(b, input.DispatchKeyEvent, keyEvent("keyUp", keyNamed(name), held))
	for _, name := range slices.Backward(chord.Modifiers) {
		held &^= modifierBit(name)
		add(b, input.DispatchKeyEvent, keyEvent("keyUp", keyNamed(name), held))
	}
}

func (a *attempt) pressKeys(names ...string) error {
	return a.deliver(func(b *batch) {
		for _, name := range names {
			queueChord(b, journey.Chord{Key: name})
		}
	})
}

// longestTyped is the length past which text is inserted whole, as a paste is.
const longestTyped = 80

func hasKey(r rune) bool { return r >= ' ' && r < 0x7f || r <= 0xffff && unicode.IsLetter(r) }

// typeText gives each letter its own key events, which masks and suggestions
// listen for. What no key types, such as an emoji or a line break, is inserted.
func (a *attempt) typeText(text string) error {
	for text != "" {
		end := strings.IndexFunc(text, func(r rune) bool { return !hasKey(r) })
		if end < 0 {
			end = len(text)
		}
		var err error
		if end > 0 {
			err = a.pressKeys(strings.Split(text[:end], "")...)
		} else {
			if end = strings.IndexFunc(text, hasKey); end < 0 {
				end = len(text)
			}
			err = a.insertText(text[:end])
		}
		if err != nil {
			return err
		}
		text = text[end:]
	}
	return nil
}

func (a *attempt) insertText(text string) error {
	return a.deliver(func(b *batch) { add(b, input.InsertText, input.InsertTextParams{Text: text}) })
}

func (a *attempt) press() error {
	for index, name := range a.op.Values {
		chord, known := journey.ParseChord(name)
		if !known {
			return finalFault(journey.Unsure, "%s is no key", journey.Quote(name))
		}
		err := a.until(func() error {
			if a.op.Target != nil && index == 0 {
				if err := a.focus(a.op.Target); err != nil {
					return err
				}
			}
			if err := a.begin(); err != nil {
				return err
			}
			if err := a.deliver(func(b *batch) { queueChord(b, chord) }); err != nil {
				return err
			}
			// A form is submitted in a task of its own, which this round trip lets run.
			return ignoreInterruption(a.tell(a.root.world, "guardState"))
		})
		if err != nil {
			return err
		}
		a.renew()
	}
	return nil
}

func (a *attempt) focus(target *journey.Target) error {
	e, err := a.one(target, forElement)
	if err != nil {
		return err
	}
	if _, err := a.aim(e, aimNeeds{Enabled: true}); err != nil {
		return err
	}
	focused, err := call[bool](a, e.view.world, "focus", e.Ref)
	if err == nil && !focused {
		return &fault{cause: journey.Blocked, reason: a.outcome.Evidence.Where + " cannot take the focus"}
	}
	return err
}
