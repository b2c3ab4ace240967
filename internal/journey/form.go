package journey

import "encoding/json"

// Form is a step that is no sentence. Its Step's Text is its title.
type Form struct {
	// Kind is the key that says what it is, such as "if" or "request".
	Kind string `json:"kind"`
	// Fields is the step as a JSON object, without the steps inside it. Its texts keep their variables unresolved.
	Fields json.RawMessage `json:"fields"`
	// Steps are the body of a loop, or the "then" of an "if".
	Steps []Step `json:"steps,omitempty"`
	Else  []Step `json:"else,omitempty"`
}
