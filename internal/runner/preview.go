package runner

import (
	"context"

	"approxima/internal/workspace"
	"approxima/store"
)

// isPreview reports whether a run is at another address than its environment's. What it learns there is of
// pages that may never be merged, so it changes no recording, suggestion or goal of the journey.
func isPreview(claim store.Claim) bool { return claim.Options.URL != "" }

// keepAsDraft leaves to a person the steps that a preview has validated.
func keepAsDraft(ctx context.Context, w *workspace.Workspace, validationID string) error {
	finding, err := w.Store().Finding(ctx, validationID)
	if err != nil {
		return err
	}
	finding.Reason = "The steps passed, but on a preview, which may differ from the environment."
	return w.Store().SettleFinding(ctx, finding)
}
