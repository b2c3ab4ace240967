// Package form holds the steps that are no sentences: their fields, titles and rules. It does no I/O.
// Files, the API, the editor and the JSON Schema all take them from here.
package form

// Fields are those of one kind of step. Each is a struct whose json tags are the keys in a file, the first
// being the kind's own. The tags doc and example describe a field, enum lists its values, and code marks
// text that has several lines and in which variables are never filled in.
type Fields interface {
	// Title says in one line what the step does, with its variables unresolved.
	Title() string
	// Faults has a sentence for each faulty key, on what is wrong and how to mend it.
	Faults() map[string]string
}

// Definer is a step that defines variables.
type Definer interface{ Defines() []string }

// HostUser is a step that may run on the machine or open its files, which only --allow-scripts permits.
type HostUser interface{ UsesHost() bool }

// Kind is one sort of step.
type Kind struct {
	Key     string
	Summary string
	// Lists are the keys under which it holds steps.
	Lists []string
	New   func() Fields
}

// Kinds are all of them, in the order that people are offered them.
func Kinds() []Kind {
	return append(append(flowKinds(), webKinds()...), outsideKinds()...)
}
