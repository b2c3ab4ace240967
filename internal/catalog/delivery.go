package catalog

import "time"

// OverlapReason is that of a batch that stands for a skipped time of a schedule.
const OverlapReason = "The suite's previous run was still going."

// Channel is the way that a delivery goes.
type Channel string

// The channels.
const (
	ByEmail   Channel = "email"
	ByWebhook Channel = "webhook"
)

// DeliveryState says how far a delivery has come.
type DeliveryState string

// The states of a delivery.
const (
	Pending     DeliveryState = "pending"
	Delivered   DeliveryState = "delivered"
	Undelivered DeliveryState = "failed"
)

// Recipient is one place that a suite notifies.
type Recipient struct {
	Channel Channel `json:"channel" enum:"email,webhook"`
	// To is an email address, or a webhook as the suite has it, with its variables not filled in.
	To string `json:"to"`
}

// Recipients are those of one notification.
func (n Notification) Recipients() []Recipient {
	if n.Webhook != "" {
		return []Recipient{{ByWebhook, n.Webhook}}
	}
	var recipients []Recipient
	for _, address := range n.Email {
		recipients = append(recipients, Recipient{ByEmail, address})
	}
	return recipients
}

// Delivery is one message to one recipient.
type Delivery struct {
	ID      string `json:"id"`
	SuiteID string `json:"suite_id"`
	// BatchID is empty for a test.
	BatchID string `json:"batch_id,omitempty"`
	Subject string `json:"subject"`
	Recipient
	State DeliveryState `json:"state" enum:"pending,delivered,failed"`
	// Attempts are counted from QueuedAt, which is when it was made or last asked for again.
	Attempts int       `json:"attempts"`
	QueuedAt time.Time `json:"queued_at"`
	// Error is that of the last attempt.
	Error string `json:"error,omitempty"`
	// NextAt is set while it is pending, and EndedAt afterwards.
	NextAt  time.Time `json:"next_at,omitzero"`
	EndedAt time.Time `json:"ended_at,omitzero"`
}

// DeliveryFilter selects the deliveries of a batch, or else of a suite. The newest come first.
type DeliveryFilter struct {
	SuiteID, BatchID string
	Paging
}

// How the connection to a mail server is protected.
const (
	StartTLS    = "starttls"
	ImplicitTLS = "tls"
	NoTLS       = "none"
)

// MailServer is where email is handed over.
type MailServer struct {
	// Host is empty for no server.
	Host string `json:"host,omitempty"`
	// Port, left out, is the usual one for Security.
	Port int `json:"port,omitempty"`
	// Security is "starttls", "tls" or "none". Left out, it is "starttls".
	Security string `json:"security,omitempty"`
	Username string `json:"username,omitempty"`
	// From is such as "Approxima <qa@example.com>".
	From string `json:"from,omitempty"`
}

// MailSettings are what can be set of the server's email.
type MailSettings struct {
	MailServer
	// Password, left out, keeps the stored one, unless the host, port, security or user name changes.
	Password string `json:"password,omitempty"`
}

// MailState is the saved settings, without their password.
type MailState struct {
	MailServer
	HasPassword bool `json:"has_password"`
	// InUse is the host and port that mail goes to, if any. Source says who chose them: "flag" or "settings".
	InUse  string `json:"in_use,omitempty"`
	Source string `json:"source,omitempty"`
}
