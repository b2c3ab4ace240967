package literal

import (
	"slices"
	"strings"

	"approxima/internal/journey"
)

// nounsByRole lists, between commas, the words for each kind of element.
var nounsByRole = map[journey.Role]string{
	journey.RoleButton: `button, btn, push button, icon button, toggle button, cta`,
	journey.RoleLink:   `link, hyperlink, text link, breadcrumb link`,
	journey.RoleField: `field, box, input, textbox, text box, text field, textfield, input field, input box, text input,
		form field, entry field, edit box, picker, datepicker, spinbutton, stepper, parameter, searchbox`,
	journey.RoleEditor: `editor, textarea, text area, text editor, rich text editor, rich-text editor`,
	journey.RoleDropdown: `dropdown, drop-down, drop down, dropdown menu, drop-down menu, drop down menu, dropdown list,
		drop-down list, drop down list, dropdown field, dropdown box, select, select box, select list, select menu,
		select field, selector, combobox, combo box, listbox, list box, multiselect, multi-select, picklist,
		autocomplete, autocomplete field, radio group`,
	journey.RoleCheckbox: `checkbox, check box, check-box, tickbox, tick box`,
	journey.RoleRadio:    `radio, radio button, radio option, radiobutton`,
	journey.RoleSwitch:   `switch, toggle, toggle switch`,
	journey.RoleSlider:   `slider, range slider, range input`,
	journey.RoleOption:   `option, choice, suggestion, menu item, menu option, menu entry, menuitem`,
	journey.RoleTab:      `tab`,
	journey.RoleHeading:  `heading, headline, title, subheading, subtitle, page heading, main heading, section heading, h1`,
	journey.RoleImage:    `image, picture, photo, thumbnail, img`,
	journey.RoleIcon:     `icon, symbol`,
	journey.RoleMessage: `message, toast, notification, error, warning, notice, flash, snackbar, alert, confirmation,
		error message, success message, warning message, status message, confirmation message, validation message,
		validation error, flash message, toast message, alert message, info message, toast notification,
		notification message, error toast, success toast, success notification, error notification, error text,
		error banner, success banner, error alert, success alert`,
	journey.RoleSpinner: `spinner, loader, loading spinner, loading indicator, loading icon, loading animation, throbber`,
	journey.RoleCell:    `cell, table cell`,
	journey.RoleRow:     `row, table row, data row`,
	journey.RoleItem: `item, card, list item, product, result, search result, entry, tile, product card, line item,
		task, todo, post, record, line`,
	journey.RoleColumn: `column, lane, swimlane`,
	journey.RoleSection: `section, panel, area, banner, widget, region, pane, block, group, fieldset, container, drawer,
		accordion, subsection, zone, drop zone, dropzone, side panel, tab panel, carousel`,
	journey.RoleTable: `table, grid, data table, data grid`,
	journey.RoleList:  `list`,
	journey.RoleForm:  `form`,
	journey.RoleMenu:  `menu, context menu, submenu, sub-menu`,
	journey.RoleDialog: `dialog, dialogue, modal, pop-up, popup, pop up, dialog box, modal dialog, modal window, overlay,
		lightbox, popover, confirmation dialog, confirm dialog, confirmation modal, confirmation pop-up,
		confirmation popup, confirmation box, alert dialog`,
	journey.RoleFrame:      `frame, iframe, embedded frame`,
	journey.RoleSidebar:    `sidebar, side bar, side menu, sidebar navigation, sidebar menu, side navigation, side nav`,
	journey.RoleHeader:     `header, page header, site header, top bar, masthead`,
	journey.RoleFooter:     `footer, page footer, site footer`,
	journey.RoleNavigation: `navigation, nav, navbar, nav bar, navigation bar, navigation menu, nav menu, menu bar, main menu, main navigation`,
	journey.RoleToolbar:    `toolbar, tool bar`,
	journey.RoleCanvas:     `canvas`,
	"": `element, text, label, word, phrase, string, sentence, badge, tag, chip, node, logo, avatar, tooltip, control,
		setting, file, folder, handle, hint`,
}

// textNouns say only that a name is text on the page.
var textNouns = setOf(`text word words phrase string sentence value tooltip`)

type nounEntry struct {
	role   journey.Role
	plural bool
}

var nouns = func() map[string]nounEntry {
	entries := map[string]nounEntry{}
	for role, words := range nounsByRole {
		for noun := range strings.SplitSeq(words, ",") {
			noun = strings.TrimSpace(noun)
			entries[noun], entries[sForm(noun)] = nounEntry{role: role}, nounEntry{role, true}
		}
	}
	return entries
}()

// scanNoun reads a word for a kind of element.
func scanNoun(p *parser, s span) []phrase {
	word := p.lower(s)
	entry, known := nouns[word]
	if !known {
		return nil
	}
	noun := phrase{target: &journey.Target{Role: entry.role, Noun: word}}
	if entry.plural {
		noun.marks |= plural
	}
	if p.tokens[s.from].proper() && word != "h1" {
		noun.marks |= proper
	}
	return one(noun)
}

// scanKind reads the author's own noun beside a quoted name: "node", "status tag", "settings tab".
func scanKind(p *parser, s span) []phrase {
	if _, known := nouns[p.lower(s)]; known {
		return nil
	}
	kind := phrase{cost: 1, target: &journey.Target{Noun: p.lower(s)}}
	for _, t := range p.tokens[s.from:s.to] {
		_, known := nouns[t.lower]
		if !plainWord(t) || stepVerbs[t.lower] && !known || t.proper() && strings.ToUpper(t.text) != t.text && !known ||
			ordinalOf(t) != 0 || t.lower == "next" || t.lower == "back" || t.lower == "all" {
			return nil
		}
		// Such a word tells how the thing is or looks, which a check would have to verify.
		if !known && (hasSuffix(t.lower, "ed", "ing", "ly", "able") || lookWord(t) || stateWords[t.lower]) {
			kind.marks |= loose
		}
	}
	for from := s.to - 1; from > s.from; from-- {
		if entry, known := nouns[p.lower(span{from, s.to})]; known {
			// A "policy group" is no group of the page.
			if t := (&journey.Target{Role: entry.role}); isControl(t) || hasRole(t, journey.RoleMessage, journey.RoleHeading, journey.RoleDialog, journey.RoleRow) {
				kind.target.Role = entry.role
			}
		}
	}
	return one(kind)
}

var stateWords = setOf(`open hidden unread read complete done italic overdue stuck gone off on`)

func plainWord(t token) bool {
	return t.kind == wordToken && !t.data() && !strings.ContainsAny(t.text, `'"’”/?!()[]<>{}*`) &&
		!clauseWords[t.lower] && !glueWords[t.lower] && !vagueWords[t.lower]
}

func lookWord(t token) bool { return t.among(colours) || t.among(shapes) || t.among(sides) }

func hasSuffix(word string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(word, suffix) })
}

func hasRole(t *journey.Target, roles ...journey.Role) bool {
	return t != nil && slices.Contains(roles, t.Role)
}

// holdsValue reports whether the target is a control that is typed into or chosen from.
func holdsValue(t *journey.Target) bool {
	return hasRole(t, journey.RoleField, journey.RoleEditor, journey.RoleDropdown, journey.RoleSlider)
}

func tickable(t *journey.Target) bool {
	return hasRole(t, journey.RoleCheckbox, journey.RoleRadio, journey.RoleSwitch)
}

func isControl(t *journey.Target) bool {
	return holdsValue(t) || tickable(t) ||
		hasRole(t, journey.RoleButton, journey.RoleLink, journey.RoleOption, journey.RoleTab, journey.RoleIcon)
}

// edited returns a changed copy, since readings share their targets.
func edited(t *journey.Target, edit func(*journey.Target)) *journey.Target {
	copied := *t
	edit(&copied)
	return &copied
}

func withRole(t *journey.Target, role journey.Role) *journey.Target {
	return edited(t, func(t *journey.Target) { t.Role = role })
}
