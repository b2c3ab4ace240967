package browser

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"approxima/internal/compare"
	"approxima/internal/journey"
)

// control is what the page scripts know of a field.
type control struct {
	element
	// Kind is text, digits, select, list, widget, group, box, aria-slider, other, or the type of a picker or file input.
	Kind, Role, Where, Row, Value, Address        string
	Checked, Expanded, Selected                   *bool
	Disabled, ReadOnly, Gone, Multiline, Password bool
	Options                                       []option
	Boxes                                         []int
	// Typed is what it held after the latest key, if that is known.
	Typed *string
}

func (a *attempt) inspect(e element) (control, error) {
	found, err := call[control](a, e.view.world, "inspect", e.Ref)
	found.element = e
	if err == nil && !found.Gone {
		a.outcome.Evidence.Where = found.Where
	}
	return found, err
}

// control finds the op's field, or with no target the one that has the focus.
func (a *attempt) control(use purpose) (control, error) {
	target := a.op.Target
	if target == nil {
		for _, v := range slices.Backward(a.root.all()) {
			if ref, err := call[int](a, v.world, "focusedField"); err == nil && ref != 0 {
				return a.inspect(element{view: v, Ref: ref})
			}
		}
		target = &journey.Target{Role: journey.RoleField}
	}
	e, err := a.one(target, use)
	if err != nil {
		return control{}, err
	}
	return a.inspect(e)
}

func (a *attempt) fill() error {
	value := a.op.Value()
	var field control
	err := a.until(func() (err error) {
		if field, err = a.control(forFill); err != nil {
			return err
		}
		if err := a.mayType(value, field.Address, field.Password); err != nil {
			return err
		}
		switch field.Kind {
		case "text", "digits":
			return a.clickOn(field.element, plainClick)
		case "group", "box":
			return nil
		default:
			_, err = a.aim(field.element, aimNeeds{Enabled: true})
			return err
		}
	})
	if err != nil {
		return err
	}
	a.renew()
	switch field.Kind {
	case "text":
		return a.typeInto(field, value)
	case "digits":
		return a.typeDigits(field, value)
	case "select", "list", "widget", "group":
		return a.selectValues(a.op.Values)
	case "box":
		wanted, known := switchWords[strings.ToLower(value)]
		if !known && a.op.Kind == journey.Fill {
			return finalFault(journey.Unsure, "%s can be on or off, not %s", field.Where, journey.Quote(value))
		}
		return a.setBox(forFill, wanted)
	case "aria-slider":
		return a.stepSlider(field, value)
	case "file", "other":
		return finalFault(journey.Unsure, "%s takes no text", field.Where)
	default:
		return a.pick(field, value)
	}
}

var switchWords = map[string]bool{
	"on": true, "true": true, "yes": true, "checked": true, "enabled": true,
	"off": false, "false": false, "no": false, "unchecked": false, "disabled": false,
}

type typingState struct {
	Ref               int
	Focused, ReadOnly bool
	// Unheard says that nothing listens for keys or input in the field.
	Unheard bool
	Value   string
}

// typeInto replaces the content of a field that has just been clicked.
func (a *attempt) typeInto(field control, text string) error {
	w, appends := field.view.world, a.op.How == journey.Append
	ready, err := call[typingState](a, w, "readyToType", field.Ref, appends)
	if err != nil || ready.ReadOnly || !ready.Focused {
		// The click may have replaced the field, or be about to unlock it.
		err = a.until(func() error {
			if field, err = a.control(forFill); err != nil {
				return err
			}
			w = field.view.world
			if ready, err = call[typingState](a, w, "readyToType", field.Ref, appends); err != nil || ready.Focused && !ready.ReadOnly {
				return err
			}
			return &fault{cause: journey.Blocked, reason: field.Where + " is read-only or does not keep the focus", awaited: field.Where + " to take text"}
		})
		if err != nil {
			return err
		}
	}
	field.Ref = ready.Ref
	if appends {
		return a.typeText(text)
	}
	// An editor would close brackets and indent by itself if they were typed.
	pasted := utf8.RuneCountInString(text) > longestTyped || field.Multiline && strings.ContainsAny(text, "{[(<\n\"*_`#")
	switch {
	case text == "":
		err = a.pressKeys("Backspace")
	case pasted, ready.Unheard && !strings.ContainsFunc(text, func(r rune) bool { return !hasKey(r) }):
		err = a.insertText(text)
	default:
		err = a.typeText(text)
	}
	if err != nil {
		return err
	}
	if kept, err := a.keeps(field, text); kept || err != nil {
		return ignoreInterruption(err)
	}
	return a.typeSlowly(field, text, pasted)
}

// keeps reports whether a field holds a text, allowing for what a mask adds.
func (a *attempt) keeps(field control, text string) (bool, error) {
	now, err := a.inspect(field.element)
	if err != nil || now.Gone {
		return true, err
	}
	if !field.Password {
		a.outcome.Evidence.Seen = compare.Excerpt(now.Value, "")
		// Redaction does not know a secret that the field has cut or regrouped.
		if a.typesSecret && now.Value != "" && now.Value != text {
			a.outcome.Evidence.Seen = "(hidden)"
		}
	}
	bare := func(text string) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return unicode.ToLower(r)
			}
			return -1
		}, text)
	}
	have, want := bare(now.Value), bare(text)
	// A mask may group digits or add decimals, but an amount must stay that amount.
	if amount, err := strconv.ParseFloat(text, 64); err == nil && (strings.ContainsAny(text, ".-") || have != want && strings.Trim(strings.Replace(have, want, "", 1), "0") == "") {
		return slices.Equal(compare.Numbers(now.Value), []float64{amount}) || now.Value == text, nil
	}
	// A field that sends what was typed may empty itself, as one for a code does. One that drops each key never had it to send.
	hadAll := now.Typed == nil || strings.Contains(bare(*now.Typed), want) || strings.ContainsAny(text, ",\n")
	if now.Value == "" && hadAll && a.hasRequested() {
		return true, nil
	}
	if want == "" {
		return now.Value == text || text == "" && (have == "" || strings.ContainsAny(now.Value, "_") || strings.Trim(have, "0") == ""), nil
	}
	// A mask may add a country code or decimals; a tag field takes the text away at a comma.
	added := strings.Replace(have, want, "", 1)
	return have == want || len(added) < len(have) && (strings.Trim(added, "0") == "" && len(now.Value) > len(have) || strings.HasPrefix(now.Value, "+")) ||
		strings.HasSuffix(text, ",") && have == "" || field.Multiline && len(text) > longestTyped && strings.Contains(want, have) && have != "", nil
}

// hasRequested reports whether this action has reached a server, after which nothing is typed again.
func (a *attempt) hasRequested() bool {
	return peek(a.page, func() bool { return a.page.since.requested })
}

// typeSlowly is for masks that move the caret between keys, and so scramble fast typing.
func (a *attempt) typeSlowly(field control, text string, pasted bool) error {
	w := field.view.world
	if err := a.tell(w, "afterPaint"); err != nil || pasted {
		return cmp.Or(ignoreInterruption(err), a.mustKeep(field, text))
	}
	if kept, err := a.keeps(field, text); kept || err != nil {
		return ignoreInterruption(err)
	}
	if a.hasRequested() || a.outcome.Evidence.Seen == "" && !field.Password {
		// The page has taken the text away or sent it on, and must not get it twice.
		return a.mustKeep(field, text)
	}
	err := cmp.Or(a.tell(w, "readyToType", field.Ref, false), a.pressKeys("Backspace"), a.tell(w, "afterPaint"))
	for _, r := range text {
		if err != nil {
			return ignoreInterruption(err)
		}
		err = cmp.Or(a.typeText(string(r)), a.tell(w, "afterPaint"))
	}
	return a.mustKeep(field, text)
}

func (a *attempt) mustKeep(field control, text string) error {
	if kept, err := a.keeps(field, text); kept || err != nil {
		return ignoreInterruption(err)
	}
	if field.Password || a.typesSecret {
		return finalFault(journey.Rejected, "%s did not keep what was typed", field.Where)
	}
	return finalFault(journey.Rejected, "%s holds %s after %s was entered", field.Where, journey.Quote(a.outcome.Evidence.Seen), journey.Quote(text))
}

// typeDigits fills a row of one-character boxes, whether or not they pass the focus on.
func (a *attempt) typeDigits(field control, text string) error {
	characters := strings.Split(strings.NewReplacer(" ", "", "-", "").Replace(text), "")
	if len(characters) > len(field.Boxes) || len(characters) == 1 {
		field.Boxes = field.Boxes[:1]
		characters = []string{text}
	}
	for index, ref := range field.Boxes {
		if index >= len(characters) && field.Value == "" {
			break
		}
		if err := a.tell(field.view.world, "readyToType", ref, false); err != nil {
			return ignoreInterruption(err)
		}
		typed := func() error { return a.pressKeys("Delete") }
		if index < len(characters) {
			typed = func() error { return a.typeText(characters[index]) }
		}
		if err := typed(); err != nil {
			return err
		}
	}
	// A page that checks the code as it is completed may empty the boxes at once.
	if now, err := a.inspect(field.element); err != nil || now.Value == "" || len(field.Boxes) == 1 && strings.HasPrefix(now.Value, text) {
		return ignoreInterruption(err)
	}
	return a.mustKeep(field, text)
}
