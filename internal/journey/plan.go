package journey

// Plan is the compiled form of one step.
//
// A step may have several plans, its readings, ranked with the whole name
// first. At each position the engine takes the first op whose target is on the
// page, among the readings that begin with what it has done so far. An op with
// no target is always taken. A check that something is absent must hold in
// every reading, since a misread name is always absent.
type Plan []Op

// Op is one action or check. Kind says which of the other fields it uses.
// Every text in an op may hold variables.
type Op struct {
	Kind   Kind     `json:"op"`
	Target *Target  `json:"target,omitempty"`
	Values []string `json:"values,omitempty"`
	How    Manner   `json:"how,omitempty"`
	To     *Target  `json:"to,omitempty"`
	Check  *Check   `json:"check,omitempty"`

	// Why is the model's own line on what the op is for.
	Why string `json:"why,omitempty"`
	// Optional marks an action on something that appears only sometimes, such as a banner.
	Optional bool `json:"optional,omitempty"`
	// Witness marks a check that did not hold before its step's actions, and so shows that they worked.
	Witness bool `json:"witness,omitempty"`
}

// Kind names an op.
type Kind string

// The ops.
const (
	// Open goes to Values[0], an address or a path under the base URL. How may be InNewTab.
	Open    Kind = "open"
	Back    Kind = "back"
	Forward Kind = "forward"
	Reload  Kind = "reload"
	// Click clicks Target, holding the modifier keys in Values. How may be
	// Expand or Collapse, which leave a target that is already so alone.
	Click       Kind = "click"
	DoubleClick Kind = "dblclick"
	RightClick  Kind = "rightclick"
	Hover       Kind = "hover"
	// Fill gives Target the value Values[0], whatever control it is: a dropdown
	// is selected from, and a checkbox takes on, off, true, false, yes or no.
	// With no Target it types into the focused field. How may be Append.
	Fill  Kind = "fill"
	Clear Kind = "clear"
	// Press presses each of Values in turn, after focusing Target if there is one.
	// A value is a key or chord in the form that ParseChord accepts.
	Press Kind = "press"
	// Select chooses the options Values in Target: a dropdown, list, autocomplete
	// or group of radio buttons. With no Target it chooses from whatever offers
	// them, suggestions included. How may be ByValue, or ByPosition (from 1, or -1
	// for the last).
	Select   Kind = "select"
	Deselect Kind = "deselect"
	// Tick and Untick set a checkbox, radio button or switch.
	Tick   Kind = "check"
	Untick Kind = "uncheck"
	// Upload gives the files Values to Target, or to the open file chooser or the
	// only file field.
	Upload Kind = "upload"
	// Download clicks Target and waits until a file has arrived.
	Download Kind = "download"
	// Drag moves Target onto To or, with no To, by Values[0] and Values[1] pixels
	// to the right and down.
	Drag Kind = "drag"
	// Scroll scrolls Target, or the page. How is Top, Bottom, Up, Down, Left or
	// Right; a direction may have a distance in Values[0], "300" pixels or "50%"
	// of the whole. With To, it scrolls until To is in view, downwards by default.
	Scroll Kind = "scroll"
	// Wait pauses for Values[0], a Go duration, or with no value until the page
	// has settled. Waiting for something to appear is an Expect.
	Wait Kind = "wait"
	// Dialog answers an alert, confirm or prompt, or the page's own modal. How
	// is Accept or Dismiss, and Values[0] is a prompt's answer.
	Dialog Kind = "dialog"
	// Tab switches browser tab or window. How is Newest, Previous, Close,
	// ByPosition (from 1), or empty to match Values[0] with a title or address.
	Tab Kind = "tab"
	// Viewport resizes to Values[0] by Values[1] pixels, or to Values[0] alone:
	// "mobile" or "desktop".
	Viewport Kind = "viewport"
	// Store reads Check.Subject of Target into the variable named Values[0], which has no "$".
	Store Kind = "store"
	// Expect and ExpectNot assert that Check holds, or does not, for Target.
	Expect    Kind = "expect"
	ExpectNot Kind = "expect-not"
)

// Manner varies an op.
type Manner string

// The manners. Each Kind says which it takes.
const (
	InNewTab   Manner = "new-tab"
	Expand     Manner = "expand"
	Collapse   Manner = "collapse"
	Append     Manner = "append"
	ByValue    Manner = "value"
	ByPosition Manner = "position"
	Top        Manner = "top"
	Bottom     Manner = "bottom"
	Up         Manner = "up"
	Down       Manner = "down"
	Left       Manner = "left"
	Right      Manner = "right"
	Accept     Manner = "accept"
	Dismiss    Manner = "dismiss"
	Newest     Manner = "newest"
	Previous   Manner = "previous"
	Close      Manner = "close"
)

// IsCheck reports whether the op asserts rather than acts.
func (o Op) IsCheck() bool { return o.Kind == Expect || o.Kind == ExpectNot }

// Value returns the first of Values, or "".
func (o Op) Value() string {
	if len(o.Values) == 0 {
		return ""
	}
	return o.Values[0]
}

// Rewritten returns a deep copy whose texts have passed through rewrite. It is
// how variables are filled in after reading, so that a value never alters the grammar.
func (o Op) Rewritten(rewrite func(string) string) Op {
	o.Target, o.To = o.Target.rewritten(rewrite), o.To.rewritten(rewrite)
	o.Why = rewrite(o.Why)
	o.Values = rewriteAll(o.Values, rewrite)
	if o.Check != nil {
		check := *o.Check
		check.Name, check.Value, check.Other = rewrite(check.Name), rewrite(check.Value), check.Other.rewritten(rewrite)
		o.Check = &check
	}
	return o
}

// Clone returns a deep copy.
func (o Op) Clone() Op { return o.Rewritten(func(text string) string { return text }) }

// Stated is a deep copy without what only a recording knows of the op, and no step says.
func (o Op) Stated() Op {
	o = o.Clone()
	o.Why, o.Witness = "", false
	if o.Check != nil {
		o.Check.Distinct = false
	}
	return o
}

// Variables lists those that a replay of the plan fills in.
func (p Plan) Variables() []string {
	var names []string
	for _, op := range p {
		op.Why = ""
		op.Rewritten(func(text string) string {
			names = append(names, VariablesIn(text)...)
			return text
		})
	}
	return names
}
