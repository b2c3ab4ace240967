package runner

import (
	"context"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/live"
	"approxima/internal/workspace"
)

// Sessions are the browsers that the editor keeps open.
type Sessions struct{}

// NewSessions opens none yet. Each has a stream in hub until it is closed.
func NewSessions(runner *Runner, workspace *workspace.Workspace, hub *live.Hub) *Sessions {
	return &Sessions{}
}

// Open returns at once. The stream shows the steps, and then live.Ready.
func (s *Sessions) Open(ctx context.Context, request catalog.SessionRequest) (catalog.Session, error) {
	panic("unbuilt")
}

// Try does one step on the session's page, and the stream shows it. Of a skill, it returns the last step that was reached.
func (s *Sessions) Try(ctx context.Context, id string, step catalog.Step) (journey.StepResult, error) {
	panic("unbuilt")
}

// Pick words the element at a point, given in fractions of the viewport. It does not act on the page.
func (s *Sessions) Pick(ctx context.Context, id string, x, y float64) (catalog.Picked, error) {
	panic("unbuilt")
}

// Close ends a session.
func (s *Sessions) Close(id string) error { panic("unbuilt") }

// CloseAll ends them all, and returns once their pages have closed.
func (s *Sessions) CloseAll() { panic("unbuilt") }
