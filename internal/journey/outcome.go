package journey

// Outcome is what a page made of one op.
type Outcome struct {
	// Choice is the index of the op that was taken among those offered.
	Choice   int
	Evidence Evidence
	// Cause and Reason are empty when the op passed.
	Cause  Cause
	Reason string
	// Acted says that input may have reached the app, so the op must not be done again.
	Acted bool
	// Stored is the value that a Store op read.
	Stored string
}

// Cause classes what kept an op from passing.
type Cause string

// The causes.
const (
	// Missing is a named target, option or dialog that is not on the page.
	Missing Cause = "missing"
	// Blocked is a target that is there but stays disabled, covered or busy.
	Blocked Cause = "blocked"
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
