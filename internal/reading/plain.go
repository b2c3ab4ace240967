package reading

import (
	"hash/maphash"
	"slices"
	"sync"

	"approxima/internal/journey"
	"approxima/internal/literal"
)

// mostRemembered keeps plainSteps to a few megabytes.
const mostRemembered = 200_000

// plainSteps has the hashes of steps that have nothing to do with variables or files. A server checks the same
// journeys each time that it queues them, and to read their steps again would be its largest cost for a run.
var plainSteps = struct {
	sync.Mutex
	seed   maphash.Seed
	hashes map[uint64]bool
}{seed: maphash.MakeSeed(), hashes: map[uint64]bool{}}

// readForUse is literal.Read, but gives no op for a step that is known to be plain.
func readForUse(text string) ([]journey.Plan, error) {
	hash := maphash.String(plainSteps.seed, text)
	plainSteps.Lock()
	isKnown := plainSteps.hashes[hash]
	plainSteps.Unlock()
	if isKnown {
		return []journey.Plan{{}}, nil
	}
	plans, err := literal.Read(text)
	if len(journey.VariablesIn(text)) == 0 && !slices.ContainsFunc(slices.Concat(plans...), usesVariableOrFile) {
		plainSteps.Lock()
		defer plainSteps.Unlock()
		if len(plainSteps.hashes) == mostRemembered {
			clear(plainSteps.hashes)
		}
		plainSteps.hashes[hash] = true
	}
	return plans, err
}

func usesVariableOrFile(op journey.Op) bool {
	uses := op.Kind == journey.Store || op.Kind == journey.Upload
	op.Rewritten(func(text string) string {
		uses = uses || len(journey.VariablesIn(text)) > 0
		return text
	})
	return uses
}
