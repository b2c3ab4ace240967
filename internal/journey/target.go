package journey

// Target describes an element as a person would. At least one of Name, Role,
// Column and CSS is set.
type Target struct {
	// Name is what the element is called: its label or its text. It is matched
	// whole, ignoring case, spacing and decoration, so "Save" is not "Save draft".
	// A row, item or section is called by a text in it or by its heading. As the
	// subject of a check, a name with no role also finds the value that it labels
	// ("total" finds the amount beside "Total:"). A name that is a CSS selector
	// is tried as one last.
	Name string `json:"name,omitempty"`
	// Quoted says that the author gave Name in quotes or as a variable, which
	// makes it page text rather than a description.
	Quoted bool `json:"quoted,omitempty"`
	// Partial says that a row or item need only mention Name, as in "the row containing Berg".
	Partial bool `json:"partial,omitempty"`
	// Role is the kind of element. Empty means whatever suits the op.
	Role Role `json:"role,omitempty"`
	// Noun is the author's own word for the element ("pop-up", "node",
	// "product"), in lower case. It only breaks ties.
	Noun string `json:"noun,omitempty"`
	// Within is the scope that holds the element.
	Within *Target `json:"within,omitempty"`
	// Anchor is the element that this one stands in Relation to.
	Anchor   *Target  `json:"anchor,omitempty"`
	Relation Relation `json:"relation,omitempty"`
	// Column is the header, or the number from 1, of a table cell's column.
	// The cell's row is Within.
	Column string `json:"column,omitempty"`
	// Ordinal picks among equal matches in screen order: 1 is the first and -1
	// the last. Zero demands a single match.
	Ordinal int `json:"ordinal,omitempty"`
	// Hints are single lower-case words that break ties: top, bottom, left,
	// right, or a colour. Other words are ignored.
	Hints []string `json:"hints,omitempty"`
	// At breaks ties by distance from a point of the viewport.
	At  *Point `json:"at,omitempty"`
	CSS string `json:"css,omitempty"`
	// Offset is where in a canvas to point, as shares of its width and height.
	Offset *Point `json:"offset,omitempty"`
	// Signals are what else was known of the element when it was recorded.
	Signals *Signals `json:"signals,omitempty"`
}

// Point is a place in the viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Role is a kind of element, as people tell them apart.
type Role string

// Controls and content.
const (
	RoleButton Role = "button"
	RoleLink   Role = "link"
	// RoleField is any form control; with no name, one that takes text.
	RoleField Role = "field"
	// RoleEditor is a field of several lines.
	RoleEditor   Role = "editor"
	RoleDropdown Role = "dropdown"
	RoleCheckbox Role = "checkbox"
	RoleRadio    Role = "radio"
	RoleSwitch   Role = "switch"
	RoleSlider   Role = "slider"
	// RoleOption is an entry of a dropdown, menu or list of suggestions, or a radio button.
	RoleOption  Role = "option"
	RoleTab     Role = "tab"
	RoleHeading Role = "heading"
	RoleImage   Role = "image"
	RoleIcon    Role = "icon"
	// RoleMessage is a toast, alert, flash, error or notification.
	RoleMessage Role = "message"
	// RoleAmount is a sum of money that stands alone, such as a price.
	RoleAmount  Role = "amount"
	RoleSpinner Role = "spinner"
	RoleCell    Role = "cell"
)

// Containers.
const (
	RoleRow Role = "row"
	// RoleItem is one of several alike: a card, list item, product or result.
	RoleItem Role = "item"
	// RoleColumn is a column of a table or a board.
	RoleColumn Role = "column"
	// RoleSection is any region: a section, panel, area, banner or widget.
	RoleSection    Role = "section"
	RoleTable      Role = "table"
	RoleList       Role = "list"
	RoleForm       Role = "form"
	RoleMenu       Role = "menu"
	RoleDialog     Role = "dialog"
	RoleFrame      Role = "frame"
	RoleSidebar    Role = "sidebar"
	RoleHeader     Role = "header"
	RoleFooter     Role = "footer"
	RoleNavigation Role = "navigation"
	RoleToolbar    Role = "toolbar"
	RoleCanvas     Role = "canvas"
)

// Relation is where a target stands from its anchor.
type Relation string

// The relations. Near covers "next to", "beside" and "for". Under covers what
// follows a heading as well as what is simply lower on the screen.
const (
	Near    Relation = "near"
	Under   Relation = "under"
	Above   Relation = "above"
	LeftOf  Relation = "left-of"
	RightOf Relation = "right-of"
)

// Described reports whether the target is a region told in the author's own
// words ("the response body"). When it cannot be located, the words may be at
// fault rather than the app.
func (t *Target) Described() bool {
	if t.Quoted || t.CSS != "" || t.Column != "" {
		return false
	}
	switch t.Role {
	case "", RoleSection, RoleList, RoleMenu, RoleForm, RoleSidebar, RoleHeader, RoleFooter,
		RoleNavigation, RoleToolbar, RoleCanvas, RoleEditor, RoleIcon, RoleImage:
		return true
	case RoleTable, RoleDialog, RoleFrame:
		return t.Name != ""
	default:
		return false
	}
}

// rewritten returns a deep copy whose texts have passed through rewrite.
func (t *Target) rewritten(rewrite func(string) string) *Target {
	if t == nil {
		return nil
	}
	copied := *t
	copied.Name, copied.Column, copied.CSS = rewrite(t.Name), rewrite(t.Column), rewrite(t.CSS)
	copied.Within, copied.Anchor = t.Within.rewritten(rewrite), t.Anchor.rewritten(rewrite)
	copied.Signals = t.Signals.rewritten(rewrite)
	return &copied
}
