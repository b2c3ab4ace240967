package journey

// Outline is all that a page shows, as lines of text in reading order.
type Outline struct {
	URL, Title string
	// Dialog describes an open alert, confirm or prompt. The page cannot be read while there is one.
	Dialog string
	// Tabs are the titles or addresses of the open tabs; Tab is the current one, from 1.
	Tabs []string
	Tab  int
	// Downloads are the names of the files that have arrived.
	Downloads []string
	// Passing are the texts that appeared since the last action, and may be gone.
	Passing []string
	// Sent counts the requests and messages so far that may have changed the app, and
	// Storage is a digest of what the site keeps in the browser.
	Sent, Storage int
	// Width and Height are the viewport's, in the pixels that a Point uses.
	Width, Height float64
	Lines         []Line
}

// Line is a control, a text, or a container of the deeper lines that follow it.
type Line struct {
	// Ref stays the same for as long as the element does.
	Ref   int
	Depth int
	// Kind is a role, or empty for plain text.
	Kind string
	Text string
	// State is a field's value and whatever else is notable: `= "Ann" disabled`.
	State  string
	InView bool
}

// Wish says how an element of an outline is to be described as a Target.
type Wish struct {
	// Op is what the element is wanted for.
	Op Op
	// ByPosition describes it by its place among its like rather than by its name.
	ByPosition bool
	// At is a point of the viewport in it, for a canvas.
	At *Point
}

// Guard keeps secrets where they belong while a page is driven.
type Guard struct {
	// Hidden are texts to cover wherever the page draws them.
	Hidden []string
	// Typing is asked before a text goes into the document at address. An error stops the op.
	Typing func(text, address string, isPassword bool) error
}
