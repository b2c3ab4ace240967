package api

import (
	"context"

	"approxima/internal/catalog"
)

func (r routes) tokens() {
	answer(r, "GET /tokens", "List the tokens", func(ctx context.Context, in *Pages) (catalog.Paged[catalog.Token], error) {
		tokens, err := r.Tokens.Tokens(ctx)
		return catalog.PageOf(tokens, in.paging()), err
	})
	create(r, "POST /tokens", "Create a token", func(ctx context.Context, in *body[catalog.TokenFields]) (catalog.NewToken, error) {
		return r.Tokens.CreateToken(ctx, in.Body.Name)
	})
	do(r, "DELETE /tokens/{id}", "Revoke a token", func(ctx context.Context, in *Identified) error {
		return r.Tokens.RevokeToken(ctx, in.ID)
	})
}
