package journey

// Discovery is what came of exploring a goal.
type Discovery struct {
	// Steps reach the goal and prove it. There are none if it was not reached.
	Steps []Step `json:"steps,omitempty"`
	// Tried tells what the agent did, a line each, dead ends included.
	Tried []string `json:"tried,omitempty"`
}
