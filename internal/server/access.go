package server

import (
	"context"
	"fmt"
	"slices"

	"approxima/internal/access"
	"approxima/internal/journey"
)

// prepareTokens goes by how the server was started. Behind a proxy, every request comes from loopback.
func (s *Server) prepareTokens(ctx context.Context, options Options) (err error) {
	s.Tokens = access.New(s.Store, options.Now)
	s.RequiresToken = s.Exposed || options.RequireToken || options.Token != "" || options.PublicURL != "" ||
		slices.ContainsFunc(options.Hosts, func(host string) bool { return !journey.Loopback(host) })
	if !s.RequiresToken {
		return nil
	}
	if s.FirstToken, err = s.Tokens.Prepare(ctx, options.Token); err != nil {
		return fmt.Errorf("prepare a token: %w", err)
	}
	return nil
}
