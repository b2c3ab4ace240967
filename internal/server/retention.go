package server

import (
	"context"
	"fmt"

	"approxima/internal/catalog"
	"approxima/internal/retention"
)

// startRetention saves the limits of the flags, so that the dashboard and `approxima prune` go by them too.
func (s *Server) startRetention(ctx context.Context, options Options) error {
	if options.Retention != (catalog.RetentionChange{}) {
		if err := s.Store.ChangeRetention(ctx, options.Retention); err != nil {
			return fmt.Errorf("save the limits of retention: %w", err)
		}
	}
	s.Retention = retention.NewKeeper(s.Store, s.Artifacts, options.Now, s.Log)
	s.keep(s.Retention.Serve)
	return nil
}
