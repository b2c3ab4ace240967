// Package notifications has the parts of pages that set up notifications and show their deliveries.
package notifications

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/a-h/templ"

	"approxima/internal/catalog"
	"approxima/ui/internal/backend"
)

// Script and Style are the files that a page with any of these parts needs. Deliveries need no script.
const (
	Script = "notifications.js"
	Style  = "notifications.css"
)

// shownOfSuite is how many deliveries a suite's page has. Older ones are on their batches' pages.
const shownOfSuite = 10

var whenWords = map[string]string{"": "On failure", catalog.OnFailure: "On failure", catalog.OnChange: "On change", catalog.Always: "Always"}

type deliveries struct {
	catalog.Paged[catalog.Delivery]
	// live says that there will be news within moments.
	live bool
}

func read(ctx context.Context, b *backend.Backend, filter catalog.DeliveryFilter) (deliveries, error) {
	// This is read first: if no more will come, the list that is read after it is whole.
	more, moreErr := b.Store.MayNotify(ctx, filter)
	page, err := b.Store.Deliveries(ctx, filter)
	sending := slices.ContainsFunc(page.Items, func(d catalog.Delivery) bool { return d.State == catalog.Pending && d.Error == "" })
	return deliveries{page, more || sending}, errors.Join(moreErr, err)
}

// OfSuite is a card with whom a suite notifies, and its latest deliveries.
func OfSuite(ctx context.Context, b *backend.Backend, suite catalog.Suite) (templ.Component, error) {
	list, err := read(ctx, b, catalog.DeliveryFilter{SuiteID: suite.ID, Paging: catalog.Paging{PerPage: shownOfSuite}})
	mail, mailErr := b.Workspace.MailState(ctx)
	sendsMail := slices.ContainsFunc(suite.Notify, func(n catalog.Notification) bool { return len(n.Email) > 0 })
	return suiteCard(suite, list, sendsMail && mail.InUse == ""), errors.Join(err, mailErr)
}

// OfBatch is a card with a batch's deliveries, which is hidden while there are none.
func OfBatch(ctx context.Context, b *backend.Backend, batchID string) (templ.Component, error) {
	list, err := read(ctx, b, catalog.DeliveryFilter{BatchID: batchID, Paging: catalog.Paging{PerPage: catalog.MaxPageSize}})
	return batchCard(list), err
}

func recipients(n catalog.Notification) string {
	if n.Webhook != "" {
		return "the webhook " + n.Webhook
	}
	return strings.Join(n.Email, ", ")
}

func usesOwnSecret(suite catalog.Suite) bool {
	return slices.ContainsFunc(suite.Notify, func(n catalog.Notification) bool { return n.Webhook != "" && n.Secret == "" })
}
