package api

import (
	"context"

	"approxima/internal/catalog"
)

type mailTrial struct {
	catalog.MailSettings
	To string `json:"to"`
}

// mailEdit takes all that a read returns, of which the server's fields count.
type mailEdit struct {
	catalog.MailState
	Password string `json:"password,omitempty" doc:"Left out, the stored one is kept, unless the host, port, security or user name changes"`
	To       string `json:"to,omitempty" doc:"Ignored, so that settings can be saved as they were tried"`
}

type testDeliveries struct {
	Items []catalog.Delivery `json:"items"`
}

type signingSecret struct {
	Secret string `json:"secret"`
}

func (r routes) notifications() {
	answer(r, "GET /suites/{id}/deliveries", "List a suite's deliveries", func(ctx context.Context, in *listing) (none catalog.Paged[catalog.Delivery], err error) {
		if _, err := r.Store.Suite(ctx, in.ID); err != nil {
			return none, err
		}
		return r.Store.Deliveries(ctx, catalog.DeliveryFilter{SuiteID: in.ID, Paging: in.paging()})
	})
	answer(r, "GET /batches/{id}/deliveries", "List a batch's deliveries", func(ctx context.Context, in *listing) (none catalog.Paged[catalog.Delivery], err error) {
		if _, err := r.Store.Batch(ctx, in.ID); err != nil {
			return none, err
		}
		return r.Store.Deliveries(ctx, catalog.DeliveryFilter{BatchID: in.ID, Paging: in.paging()})
	})
	create(r, "POST /suites/{id}/deliveries", "Send a test to all whom a suite notifies", func(ctx context.Context, in *Identified) (testDeliveries, error) {
		deliveries, err := r.Notifier.Test(ctx, in.ID)
		return testDeliveries{deliveries}, err
	})
	answer(r, "POST /deliveries/{id}/again", "Try a delivery again", func(ctx context.Context, in *Identified) (catalog.Delivery, error) {
		return r.Notifier.Retry(ctx, in.ID)
	})
	answer(r, "POST /suites/{id}/signing-secret", "Show a suite's signing secret", func(ctx context.Context, in *struct {
		Identified
		Renew bool `query:"renew" doc:"Replace it first"`
	}) (shown signingSecret, err error) {
		if in.Renew {
			shown.Secret, err = r.Workspace.RenewSigningSecret(ctx, in.ID)
		} else {
			shown.Secret, err = r.Workspace.SigningSecret(ctx, in.ID)
		}
		return shown, err
	})

	answer(r, "GET /settings/mail", "Read the mail settings", func(ctx context.Context, _ *struct{}) (catalog.MailState, error) {
		return r.Workspace.MailState(ctx)
	})
	answer(r, "PUT /settings/mail", "Save the mail settings", func(ctx context.Context, in *body[mailEdit]) (catalog.MailState, error) {
		return r.Workspace.SaveMail(ctx, catalog.MailSettings{MailServer: in.Body.MailServer, Password: in.Body.Password})
	})
	do(r, "POST /settings/mail/try", "Send a test email", func(ctx context.Context, in *body[mailTrial]) error {
		return r.Notifier.TryMail(ctx, in.Body.MailSettings, in.Body.To)
	})
}
