package api

import (
	"context"

	"approxima/internal/catalog"
)

// maxLogin is the largest captured login, which may hold a whole IndexedDB.
const maxLogin = 32 << 20

// credentialEdit takes all that a read returns, of which the credential's fields count.
type credentialEdit struct{ catalog.Credential }

type credentialTrial struct {
	Environment string `json:"environment,omitempty"`
}

func (r routes) credentials() {
	answer(r, "GET /apps/{id}/credentials", "List credentials", func(ctx context.Context, in *listing) (catalog.Paged[catalog.Credential], error) {
		credentials, err := r.Workspace.Credentials(ctx, in.ID)
		return catalog.PageOf(credentials, in.paging()), err
	})
	create(r, "POST /apps/{id}/credentials", "Create a credential", func(ctx context.Context, in *given[catalog.CredentialFields]) (catalog.Credential, error) {
		return r.Workspace.CreateCredential(ctx, in.ID, in.Body)
	})
	answer(r, "GET /credentials/{id}", "Read a credential", func(ctx context.Context, in *Identified) (catalog.Credential, error) {
		return r.Workspace.Credential(ctx, in.ID)
	})
	answer(r, "PUT /credentials/{id}", "Save a credential", func(ctx context.Context, in *given[credentialEdit]) (catalog.Credential, error) {
		return r.Workspace.SaveCredential(ctx, in.ID, in.Body.CredentialFields)
	})
	do(r, "DELETE /credentials/{id}", "Delete a credential", func(ctx context.Context, in *Identified) error {
		return r.Workspace.DeleteCredential(ctx, in.ID)
	})

	create(r, "POST /credentials/{id}/try", "Try a credential", func(ctx context.Context, in *given[credentialTrial]) (catalog.Session, error) {
		return r.Sessions.TryCredential(ctx, in.ID, in.Body.Environment)
	})

	capture := r.operation("PUT /credentials/{id}/login", "Save a captured login")
	capture.MaxBodyBytes = maxLogin
	reply(r, capture, func(ctx context.Context, in *given[catalog.CapturedLogin]) (catalog.Credential, error) {
		return r.Workspace.CaptureLogin(ctx, in.ID, in.Body)
	})
	do(r, "DELETE /credentials/{id}/login", "Forget saved logins", func(ctx context.Context, in *Identified) error {
		if _, err := r.Store.Credential(ctx, in.ID); err != nil {
			return err
		}
		return r.Workspace.ForgetLogins(ctx, in.ID)
	})
}
