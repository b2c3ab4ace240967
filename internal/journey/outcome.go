package journey

// Outcome is what a page made of one op.
type Outcome struct {
	// Choice is the index of the op that was taken among those offered.
	Choice   int
	Evidence Evidence
	// Cause and Reason are empty when the op passed.
	Cause  Cause
	Reason string
	// IsAbsent says that the target or its scope was not found.
	IsAbsent bool
	// IsVoid says that a check could not hold because the page was blank, an error or busy.
	IsVoid bool
	// Acted says that input may have reached the app, so the op must not be done again.
	Acted bool
	// Stored is the value that a Store op read.
	Stored string
	// Signals are those of the element that was acted on, if the page was asked to keep them.
	Signals *Signals
}

// Cause classes what kept an op from passing.
type Cause string

// The causes.
const (
	// Missing is a named target, option or dialog that is not on the page.
	Missing Cause = "missing"
	// Blocked is a target that is there but stays disabled or busy.
	Blocked Cause = "blocked"
	// Covered is a target that something else lies over.
	Covered Cause = "covered"
	// Rejected is a field that does not hold what was typed into it.
	Rejected Cause = "rejected"
	// Mismatch is a check that does not hold.
	Mismatch Cause = "mismatch"
	// Unsure is a tie, or words that the engine cannot apply to this page.
	Unsure Cause = "unsure"
	// Broken is a fault of the browser or the network.
	Broken Cause = "broken"
)

// Status is the verdict that a cause leads to.
func (c Cause) Status() Status {
	switch c {
	case "":
		return Passed
	case Unsure, Broken:
		return Indeterminate
	default:
		return Failed
	}
}
