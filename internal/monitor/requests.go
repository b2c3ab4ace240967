package monitor

import (
	"log/slog"
	"net/http"

	"github.com/felixge/httpsnoop"
)

// LogRequests gives each request a line at the debug level, without its query.
func LogRequests(log *slog.Logger, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !log.Enabled(r.Context(), slog.LevelDebug) {
			next.ServeHTTP(w, r)
			return
		}
		answer := httpsnoop.CaptureMetrics(next, w, r)
		log.Debug("request", "method", r.Method, "path", r.URL.Path, "status", answer.Code, "bytes", answer.Written, "duration_ms", answer.Duration.Milliseconds())
	})
}
