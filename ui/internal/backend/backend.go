// Package backend names what the dashboard's pages and the API stand on.
package backend

import (
	"context"
	"log/slog"
	"net/http"

	"approxima/internal/access"
	"approxima/internal/artifact"
	"approxima/internal/catalog"
	"approxima/internal/live"
	"approxima/internal/monitor"
	"approxima/internal/notify"
	"approxima/internal/retention"
	"approxima/internal/runner"
	"approxima/internal/workspace"
	"approxima/store"
)

// Backend is one server's parts. Store is for reading runs and batches.
type Backend struct {
	Store     *store.Store
	Artifacts *artifact.Folder
	Workspace *workspace.Workspace
	Queue     *runner.Queue
	Sessions  *runner.Sessions
	Hub       *live.Hub
	Notifier  *notify.Notifier
	Metrics   http.Handler
	Tokens    *access.Tokens
	Retention *retention.Keeper
	// Crew is nil without NATS.
	Crew monitor.Crew
	// OpenDemo starts the built-in shop, and adds its app if that is not there.
	OpenDemo func(context.Context) (catalog.App, error)
	// Streaming ends when the server shuts down, and all streams with it.
	Streaming context.Context
	Log       *slog.Logger
	Version   string
}
