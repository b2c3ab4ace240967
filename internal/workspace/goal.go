package workspace

import (
	"context"

	"approxima/internal/catalog"
	"approxima/internal/journey"
)

// usableSkills lists those of an app that a journey could use, each expanded.
func (w *Workspace) usableSkills(ctx context.Context, appID string) ([]journey.Journey, error) {
	entries, err := w.AllEntries(ctx, appID, catalog.Skill)
	l := newLibrary(entries).toRun()
	var usable []journey.Journey
	for _, entry := range entries {
		if steps, err := l.expandSteps([]journey.Step{{Skill: entry.Name}}); err == nil && len(steps) > 0 {
			usable = append(usable, journey.Journey{Name: entry.Name, Description: entry.Description, Steps: steps})
		}
	}
	return usable, err
}
