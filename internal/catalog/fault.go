package catalog

import (
	"errors"
	"maps"
	"slices"
	"strings"
)

// ErrNotFound means that nothing is stored under an id.
var ErrNotFound = errors.New("not found")

// Missing is an ErrNotFound in words of its own.
type Missing string

func (e Missing) Error() string { return string(e) }

// Unwrap makes it an ErrNotFound.
func (Missing) Unwrap() error { return ErrNotFound }

// Invalid is input that was refused. It maps each faulty field, by its JSON path
// such as "name" or "steps.2", to a sentence on what is wrong and how to mend it.
type Invalid map[string]string

func (e Invalid) Error() string {
	var lines []string
	for _, field := range slices.Sorted(maps.Keys(e)) {
		lines = append(lines, field+": "+e[field])
	}
	return strings.Join(lines, "\n")
}

// Refused is a sound request that the present state rules out, such as deleting a skill that is in use.
type Refused string

func (e Refused) Error() string { return string(e) }

// Conflict is a save over someone else's newer one.
type Conflict struct {
	Current Entry `json:"current"`
	// Kept is the number of the revision that holds the refused text.
	Kept int `json:"kept"`
}

func (e *Conflict) Error() string {
	return "Someone saved a newer revision meanwhile. Your text is kept in the history. To replace theirs, save again with the current revision."
}
