package store

import (
	"context"
	"time"

	"approxima/internal/catalog"
)

// Message is what several deliveries have to say.
type Message struct {
	ID, SuiteID string
	// BatchID is empty for a test, which replaces the suite's last test.
	BatchID string
	Subject string
	// Report is stored as JSON.
	Report any
}

// AddMessage stores a message with its deliveries, which are due from their QueuedAt.
func (s *Store) AddMessage(ctx context.Context, message Message, deliveries []catalog.Delivery) error {
	return s.withStatements(ctx, nil, func(db *statements) error {
		if message.BatchID == "" {
			if err := db.exec(ctx, `DELETE FROM messages WHERE suite_id = ? AND batch_id IS NULL`, message.SuiteID); err != nil {
				return err
			}
		}
		err := db.exec(ctx, `INSERT INTO messages (id, suite_id, batch_id, subject, report) VALUES (?, ?, nullif(?, ''), ?, ?)`,
			message.ID, message.SuiteID, message.BatchID, message.Subject, inJSON{message.Report})
		for i := 0; err == nil && i < len(deliveries); i++ {
			d := deliveries[i]
			err = db.exec(ctx, `INSERT INTO deliveries (id, message_id, channel, recipient, state, queued_at, next_at) VALUES (?1, ?2, ?3, ?4, 'pending', ?5, ?5)`,
				d.ID, message.ID, d.Channel, d.To, d.QueuedAt.UnixMilli())
		}
		return err
	})
}

const (
	fromDeliveries   = ` FROM deliveries JOIN messages ON messages.id = message_id`
	selectDeliveries = `SELECT deliveries.id, suite_id, coalesce(batch_id, ''), subject, channel, recipient, state, attempts, error, queued_at, next_at, ended_at` + fromDeliveries
)

func deliveryColumns(d *catalog.Delivery) []any {
	return []any{
		&d.ID, &d.SuiteID, &d.BatchID, &d.Subject, &d.Channel, &d.To, &d.State, &d.Attempts, &d.Error,
		inMillis{&d.QueuedAt}, inMillisOrNull{&d.NextAt}, inMillisOrNull{&d.EndedAt},
	}
}

// inMillisOrNull leaves the time zero for NULL.
type inMillisOrNull inMillis

func (c inMillisOrNull) Scan(stored any) error {
	if stored == nil {
		return nil
	}
	return inMillis(c).Scan(stored)
}

func deliveryCondition(filter catalog.DeliveryFilter) (condition, id string) {
	if filter.BatchID != "" {
		return `batch_id = ?`, filter.BatchID
	}
	return `suite_id = ?`, filter.SuiteID
}

// Deliveries lists deliveries.
func (s *Store) Deliveries(ctx context.Context, filter catalog.DeliveryFilter) (catalog.Paged[catalog.Delivery], error) {
	page := catalog.Paged[catalog.Delivery]{Page: filter.Number(), PerPage: filter.Limit()}
	condition, id := deliveryCondition(filter)
	err := s.Snapshot(ctx, func(s *Store) (err error) {
		if page.Total, err = oneOf(ctx, s, "the deliveries", itself[int], `SELECT count(*)`+fromDeliveries+` WHERE `+condition, id); err != nil {
			return err
		}
		page.Items, err = listOf(ctx, s, "the deliveries", deliveryColumns,
			selectDeliveries+` WHERE `+condition+` ORDER BY serial DESC LIMIT ? OFFSET ?`, id, filter.Limit(), filter.Offset())
		return err
	})
	return page, err
}

// Delivery reads one.
func (s *Store) Delivery(ctx context.Context, id string) (catalog.Delivery, error) {
	return oneOf(ctx, s, "the delivery", deliveryColumns, selectDeliveries+` WHERE deliveries.id = ?`, id)
}

// DueDeliveries lists the oldest due delivery to each recipient of each suite, the oldest first.
func (s *Store) DueDeliveries(ctx context.Context, now time.Time) ([]catalog.Delivery, error) {
	return listOf(ctx, s, "the due deliveries", deliveryColumns, selectDeliveries+` WHERE serial IN (
		SELECT min(serial)`+fromDeliveries+` WHERE state = 'pending' AND next_at <= ? GROUP BY suite_id, channel, recipient
	) ORDER BY serial`, now.UnixMilli())
}

// ReadReport decodes what a delivery has to say into report, which is a pointer.
func (s *Store) ReadReport(ctx context.Context, deliveryID string, report any) error {
	_, err := oneOf(ctx, s, "the delivery", func(*struct{}) []any { return []any{inJSON{report}} },
		`SELECT report`+fromDeliveries+` WHERE deliveries.id = ?`, deliveryID)
	return err
}

// UpdateDelivery stores how far it has come.
func (s *Store) UpdateDelivery(ctx context.Context, d catalog.Delivery) error {
	return s.alter(ctx, "the delivery", `UPDATE deliveries SET state = ?, attempts = ?, error = ?, queued_at = ?, next_at = ?, ended_at = ? WHERE id = ?`,
		d.State, d.Attempts, d.Error, d.QueuedAt.UnixMilli(), instant(d.NextAt), instant(d.EndedAt), d.ID)
}

// CountDeliveries counts those in a state.
func (s *Store) CountDeliveries(ctx context.Context, state catalog.DeliveryState) (int, error) {
	return oneOf(ctx, s, "the deliveries", itself[int], `SELECT count(*) FROM deliveries WHERE state = ?`, state)
}
