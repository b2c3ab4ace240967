package journey

// Check compares one thing about the page with an expected value.
type Check struct {
	Subject Subject `json:"subject"`
	// Name is the state, attribute, CSS property, dimension or file that Subject needs.
	Name    string     `json:"name,omitempty"`
	Compare Comparison `json:"compare,omitempty"`
	Value   string     `json:"value,omitempty"`
	// Lapses says that an absence is about something going away, so it may have been shown since the last action.
	Lapses bool `json:"lapses,omitempty"`
	// Distinct says that Value singles out its element, so the target's scope may stand in for a selector that finds nothing.
	Distinct bool `json:"distinct,omitempty"`
	// Formula says that Value is arithmetic on variables: "$BEFORE + 2 * $PRICE".
	Formula bool `json:"formula,omitempty"`
	// Every says that the target means several elements, and the check is about all of them.
	Every bool `json:"every,omitempty"`
	// Other is the second element of a Placement.
	Other *Target `json:"other,omitempty"`
}

// Subject is what a check looks at.
type Subject string

// The subjects.
const (
	// Text is the visible text of the target, or of the page with no target. A
	// target that is a field gives its value, and a label the value beside it.
	// `"Saved" is shown` and `a message saying "Saved" appears` are both Text
	// Contains with no target; `"Saved" is shown in the sidebar` has the sidebar
	// as its target.
	Text Subject = "text"
	// Value is what a field holds, or the text of a dropdown's chosen options.
	Value Subject = "value"
	// Options are the entries that a dropdown offers; Contains matches one whole.
	Options Subject = "options"
	// Count is the number of visible elements that match the target. Rows leave
	// out the header. A target with RoleItem and no name counts the rows or items
	// of its scope.
	Count Subject = "count"
	// State is whether the target is in the state Name. It takes no comparison.
	State Subject = "state"
	URL   Subject = "url"
	Title Subject = "title"
	// Attribute and Style are the target's HTML attribute and computed CSS property Name.
	Attribute Subject = "attribute"
	Style     Subject = "style"
	// Box is the target's x, y, width or height, as Name says, in CSS pixels.
	Box Subject = "box"
	// Placement is whether the target stands in the Relation Name to Other.
	Placement Subject = "placement"
	// DialogText is the message of the open alert, confirm or prompt, or else the
	// text of the page's own modal. With no comparison, any dialog will do.
	DialogText Subject = "dialog"
	// DownloadName is the name of a downloaded file. With no comparison, any file will do.
	DownloadName Subject = "download-name"
	// DownloadContent is the text of the downloaded file Name, or of the latest.
	DownloadContent Subject = "download-content"
	// ConsoleError is any that the page has logged or thrown. It is only ever expected not to appear.
	ConsoleError Subject = "console-error"
	// TabCount is the number of open browser tabs.
	TabCount Subject = "tabs"
	// Looks is a claim, in Value, that only eyes can check. A model judges it on every run.
	Looks Subject = "looks"
)

// The states. Hidden, unchecked and the like are ExpectNot of their opposite.
// Every state but Visible needs its target to exist, also when negated.
const (
	Visible  = "visible"
	InView   = "in-view"
	Enabled  = "enabled"
	Disabled = "disabled"
	Checked  = "checked"
	// Selected also covers an active or current tab, link or option.
	Selected = "selected"
	Expanded = "expanded"
	Focused  = "focused"
	Empty    = "empty"
	ReadOnly = "read-only"
	Required = "required"
	Invalid  = "invalid"
)

// Comparison relates what was seen to the expected value. Texts are compared
// by whole words and numbers, ignoring case and spacing.
type Comparison string

// The comparisons.
const (
	Equals     Comparison = "equals"
	Contains   Comparison = "contains"
	StartsWith Comparison = "starts-with"
	EndsWith   Comparison = "ends-with"
	// Matches takes a regular expression in Go's syntax.
	Matches Comparison = "matches"
	Greater Comparison = "greater-than"
	Less    Comparison = "less-than"
	AtLeast Comparison = "at-least"
	AtMost  Comparison = "at-most"
	// Ascending and Descending are about the order of Every element, and take no value.
	Ascending  Comparison = "ascending"
	Descending Comparison = "descending"
)
