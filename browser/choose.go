package browser

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"approxima/internal/compare"
	"approxima/internal/journey"
)

// offeredRank is OFFERED_RANK of page/find.js: from here up, a match is an entry of a list.
const offeredRank = 100

const (
	mostDropdownsTried = 200
	// chipReach is how many pixels above or below a dropdown its chips may lie.
	chipReach = 16
)

type option struct {
	Text, Value        string
	Selected, Disabled bool
}

func (a *attempt) selectOptions() error { return a.selectValues(a.op.Values) }

func (a *attempt) selectValues(values []string) error {
	if len(values) == 0 {
		// Clearing a dropdown returns it to its empty option.
		values = []string{""}
	}
	for index, value := range values {
		if err := a.selectValue(value, index > 0); err != nil {
			return err
		}
		a.renew()
	}
	return nil
}

// optionTarget describes the wanted entry of a list that the page draws itself.
func (a *attempt) optionTarget(value string) *journey.Target {
	target := &journey.Target{Role: journey.RoleOption, Name: value, Quoted: true}
	switch a.op.How {
	case journey.ByPosition:
		target.Name = ""
		target.Ordinal, _ = strconv.Atoi(value) // With no number the options tie, which is reported.
	case journey.ByValue:
		target.Name, target.CSS = "", fmt.Sprintf("[data-value=%[1]q], [role=option][value=%[1]q], [type=radio][value=%[1]q]", value)
	}
	return target
}

// selectValue chooses one option. adds says that earlier ones of the same step must stay.
func (a *attempt) selectValue(value string, adds bool) error {
	var opened control
	err := a.until(func() error {
		if a.op.Target == nil {
			return a.selectAnywhere(value, adds, nil)
		}
		field, err := a.control(forSelect)
		if err != nil {
			// "The Size section" may be a region with the choice somewhere in it.
			if found, scopeErr := a.locate(a.op.Target, forScope, nil); scopeErr == nil && len(found.matches) == 1 && a.isRegion(a.op.Target) {
				return a.selectAnywhere(value, adds, &found.matches[0])
			}
			return err
		}
		switch field.Kind {
		case "select", "list":
			return a.selectNative(field, value, adds)
		case "group":
			return a.clickOption(value, &field.element, 0)
		}
		if field.Role == "radio" || field.Role == "checkbox" {
			// The last box of a group opens no list, so a click would choose it.
			return a.clickOption(value, &field.element, 0)
		}
		if a.op.Kind == journey.Deselect {
			if removed, err := a.removeChip(field, value); err != nil || removed {
				return err
			}
		}
		if err := a.mayType(value, field.Address, false); err != nil {
			return err
		}
		opened = field
		if field.Expanded != nil && *field.Expanded || adds && a.isOffered(value) {
			return nil
		}
		return a.clickOn(field.element, plainClick)
	})
	if err != nil || opened.view == nil {
		return err
	}
	a.renew()
	return a.selectFromOpen(opened, value)
}

// removeChip deselects an option that a dropdown shows as a chip with a cross.
func (a *attempt) removeChip(field control, value string) (bool, error) {
	chip := &journey.Target{Name: value, Quoted: true}
	for _, cross := range []*journey.Target{
		{Name: "Remove " + value}, {Name: "×", Anchor: chip, Relation: journey.RightOf}, {Name: "Remove", Anchor: chip, Relation: journey.Near},
	} {
		found, err := a.locate(cross, forClick, nil)
		if err != nil {
			return false, err
		}
		found.matches = slices.DeleteFunc(found.matches, func(e element) bool {
			return e.view != field.view || max(e.Box.Y-field.Box.Y-field.Box.Height, field.Box.Y-e.Box.Y-e.Box.Height) > chipReach
		})
		if len(found.matches) == 1 {
			return true, a.clickOn(found.matches[0], plainClick)
		}
	}
	return false, nil
}

func (a *attempt) isRegion(target *journey.Target) bool {
	return target.Role != "" && target.Role != journey.RoleDropdown && target.Role != journey.RoleField
}

func (a *attempt) isOffered(value string) bool {
	found, err := a.locate(a.optionTarget(value), forOption, nil)
	return err == nil && len(found.matches) > 0 && found.matches[0].Rank >= offeredRank
}

// selectFromOpen takes an option from a list that a click has opened, typing to
// narrow it or scrolling through it if the option is not in sight.
func (a *attempt) selectFromOpen(field control, value string) error {
	typed := a.op.How == journey.ByPosition || a.op.How == journey.ByValue
	return a.until(func() error {
		miss := a.clickOption(value, nil, offeredRank)
		if f, isFault := errors.AsType[*fault](miss); !isFault || f.cause != journey.Missing {
			return miss
		}
		w := field.view.world
		if ref, err := call[int](a, w, "focusedField"); err == nil && ref != 0 && !typed {
			typed = true
			if ready, err := call[typingState](a, w, "readyToType", ref, false); err == nil && !ready.ReadOnly {
				a.renew()
				return cmp.Or(a.typeText(value), errInterrupted)
			}
		}
		if moved, _ := call[bool](a, w, "scrollOptions"); moved { // A page that is leaving has nothing to scroll.
			a.renewWithin(scrollTime)
		}
		return miss
	})
}

// selectAnywhere prefers an open list, then a native dropdown that has the option, then anything so named.
func (a *attempt) selectAnywhere(value string, adds bool, inside *element) error {
	if inside == nil && a.isOffered(value) {
		return a.clickOption(value, nil, offeredRank)
	}
	found, err := a.locate(&journey.Target{Role: journey.RoleDropdown}, forSelect, inside)
	if err != nil {
		return err
	}
	var offering []control
	for _, e := range found.matches[:min(len(found.matches), mostDropdownsTried)] {
		field, err := a.inspect(e)
		if err != nil {
			return err
		}
		if field.Kind != "widget" && a.optionIndex(field, value) >= 0 {
			offering = append(offering, field)
		}
	}
	switch len(offering) {
	case 0:
		return a.clickOption(value, inside, 0)
	case 1:
		return a.selectNative(offering[0], value, adds)
	default:
		return a.tie(&journey.Target{Role: journey.RoleDropdown}, []element{offering[0].element, offering[1].element})
	}
}

func (a *attempt) clickOption(value string, inside *element, leastRank int) error {
	target := a.optionTarget(value)
	found, err := a.locate(target, forOption, inside)
	if err != nil {
		return err
	}
	if len(found.matches) == 0 || target.Name != "" && found.matches[0].Rank < leastRank {
		found.beforeOrdinal = 0
		return a.missing(found, true)
	}
	e, err := a.single(found)
	if err != nil {
		return err
	}
	entry, err := a.inspect(e)
	if err != nil {
		return err
	}
	isKnown, isChosen := entry.Selected != nil || entry.Checked != nil, *cmp.Or(entry.Checked, entry.Selected, new(false))
	if a.op.Kind == journey.Deselect && !isKnown {
		return finalFault(journey.Unsure, "%s does not say whether it is chosen, so a click might choose it", entry.Where)
	}
	if isChosen == (a.op.Kind != journey.Deselect) {
		return nil
	}
	return a.clickOn(e, plainClick)
}

// optionIndex matches by text alone unless the step says otherwise: values and places drift.
func (a *attempt) optionIndex(field control, value string) int {
	switch {
	case a.op.How == journey.ByPosition:
		position, _ := strconv.Atoi(value) // With no number there is no such option.
		// "Choose one" is a prompt, not the first option.
		if len(field.Options) > 0 && field.Options[0].Value == "" && position > 0 {
			position++
		}
		if position < 0 {
			position += len(field.Options) + 1
		}
		if position > len(field.Options) {
			return -1
		}
		return position - 1
	case a.op.How == journey.ByValue || value == "":
		return slices.IndexFunc(field.Options, func(o option) bool { return o.Value == value })
	}
	if index := slices.IndexFunc(field.Options, func(o option) bool { return o.Text == value }); index >= 0 {
		return index
	}
	return slices.IndexFunc(field.Options, func(o option) bool { return compare.Same(o.Text, value) })
}

func (a *attempt) selectNative(field control, value string, adds bool) error {
	index := a.optionIndex(field, value)
	if index < 0 {
		return &fault{
			cause: journey.Missing, reason: fmt.Sprintf("%s has no option %s", field.Where, journey.Quote(value)),
			awaited: "the option " + journey.Quote(value),
			candidates: func() (labels []string) {
				for _, o := range field.Options[:min(len(field.Options), 2*mostCandidates)] {
					labels = append(labels, "option "+journey.Quote(o.Text))
				}
				return labels
			},
		}
	}
	wanted, deselects := field.Options[index], a.op.Kind == journey.Deselect
	if _, err := a.aim(field.element, aimNeeds{Enabled: true}); err != nil {
		return err
	}
	switch {
	case wanted.Selected != deselects:
		return nil
	case wanted.Disabled:
		return &fault{cause: journey.Blocked, reason: fmt.Sprintf("the option %s of %s is disabled", journey.Quote(wanted.Text), field.Where)}
	case field.Kind == "select" && deselects:
		return finalFault(journey.Unsure, "%s always has one option chosen; select another instead", field.Where)
	case field.Kind == "select":
		return a.nudgeSelect(field, index)
	}
	ref, err := call[int](a, field.view.world, "optionRef", field.Ref, index)
	if err != nil {
		return err
	}
	// Selecting adds to a list's choice, and setting replaces it.
	s := plainClick
	if adds || a.op.Kind != journey.Fill {
		s.modifiers = modifierBit(journey.ControlOrMeta)
	}
	return a.clickOn(element{view: field.view, Ref: ref}, s)
}

// nudgeSelect fails if the page puts the old choice back. Going back to a prompt is what a menu of actions does.
func (a *attempt) nudgeSelect(field control, index int) error {
	if err := a.nudge(field, "", index); err != nil {
		return err
	}
	now, err := a.inspect(field.element)
	if err == nil && !now.Gone && now.Value == field.Value && slices.ContainsFunc(now.Options, func(o option) bool { return o.Selected && o.Value != "" }) {
		return finalFault(journey.Rejected, "%s went back to %s", field.Where, journey.Quote(now.Value))
	}
	return ignoreInterruption(err)
}

func (a *attempt) tick() error { return a.setBox(forTick, a.op.Kind == journey.Tick) }

// setBox clicks a box at most once, and then waits for it to show the new state.
func (a *attempt) setBox(use purpose, wanted bool) error {
	var found control
	isSet := func() bool { return found.Checked != nil && *found.Checked == wanted }
	err := a.until(func() (err error) {
		if found, err = a.control(use); err != nil || isSet() {
			return err
		}
		if found.Role == "radio" && !wanted {
			return finalFault(journey.Unsure, "%s cannot be unticked; choose another of its group", found.Where)
		}
		return a.clickOn(found.element, plainClick)
	})
	if err != nil || isSet() {
		return err
	}
	a.renew()
	if peek(a.page, func() bool { return a.page.dialog != nil }) {
		return nil
	}
	clicked := found
	return a.until(func() (err error) {
		if found, err = a.inspect(clicked.element); err != nil || found.Gone {
			// A box may be redrawn, or vanish as a finished task does.
			again, err := a.locate(a.op.Target, use, nil)
			if err != nil || len(again.matches) != 1 {
				return err
			}
			if found, err = a.inspect(again.matches[0]); err != nil || found.Where != clicked.Where || found.Row != clicked.Row {
				return err
			}
		}
		if isSet() {
			return nil
		}
		state := map[bool]string{true: "ticked", false: "unticked"}[wanted]
		return &fault{cause: journey.Rejected, reason: fmt.Sprintf("%s was clicked but is not %s", found.Where, state), awaited: found.Where + " to be " + state}
	})
}
