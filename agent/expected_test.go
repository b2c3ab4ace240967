package agent_test

import (
	"testing"

	"approxima/internal/journey"
)

func TestAnExpectedResultCannotBeMadeTrueAndIsReplayed(t *testing.T) {
	a := newApp(t, editor, "Expected: A writer would worry about losing work", `Click "Publish"`)
	model := a.model(clickSave, `done {"checks": [{"value": "Unsaved changes"}]}`)
	a.expect(a.run(model), journey.Passed, "", "publish")
	model.wasTold(1, "only checks")
	a.change("Unsaved changes", "Nothing new")
	a.expect(a.run(nil), journey.Failed, "Unsaved changes")
}
