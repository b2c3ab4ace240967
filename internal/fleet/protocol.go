package fleet

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"
)

// protocol changes whenever a server and a worker of different releases would misunderstand each other,
// here or in what the runner puts in orders, questions, news and outcomes.
const protocol = 2

// The lease time's default and its least.
const (
	DefaultWorkerTimeout = 15 * time.Second
	MinWorkerTimeout     = time.Second
)

// MaxSize is the most bytes in one order, question, answer, piece of news, file or outcome.
const MaxSize = 256 << 20

var errTooLarge = fmt.Errorf("more than %d MB cannot be sent between a server and a worker", MaxSize>>20)

// names makes the subjects and streams of one installation from its prefix.
type names string

// Only these two are stored.
func (n names) jobStream() string    { return string(n) + "_jobs" }
func (n names) resultStream() string { return string(n) + "_results" }

func (n names) allJobs() string          { return string(n) + ".jobs.*" }
func (n names) jobs(label string) string { return string(n) + ".jobs." + queueOf(label) }
func (n names) results() string          { return string(n) + ".results" }

func (n names) rollCall() string           { return string(n) + ".server.who" }
func (n names) beats() string              { return string(n) + ".server.beats" }
func (n names) serverLetters() string      { return string(n) + ".server.letters" }
func (n names) summons() string            { return string(n) + ".workers" }
func (n names) statusOf(id string) string  { return string(n) + ".worker." + id + ".status" }
func (n names) lettersTo(id string) string { return string(n) + ".worker." + id + ".letters" }

// serverInbox is where JetStream delivers the results. It is apart from _INBOX, which workers must be allowed to read.
func (n names) serverInbox() string { return string(n) + "_inbox" }

// queueOf names a label's subject and consumer. A label may hold what neither may.
func queueOf(label string) string {
	if label == "" {
		return "any"
	}
	return "label-" + digest([]byte(label))
}

func digest(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:10])
}

// ticket is all that the job stream holds of an errand. It is only a right to ask, so a spare one does no harm.
type ticket struct {
	Protocol int    `json:"protocol"`
	RunID    string `json:"run_id"`
}

// identity is the part of a beat that every version must be able to read.
type identity struct {
	Protocol int    `json:"protocol"`
	ID       string `json:"id"`
	Name     string `json:"name"`
	Version  string `json:"version"`
}

// beat is a worker's whole state, so that a lost one is made good by the next.
type beat struct {
	identity
	Number int64 `json:"number"`
	// Key is public, and its digest is the worker's ID.
	Key      []byte    `json:"key,omitempty"`
	Labels   []string  `json:"labels,omitempty"`
	Slots    int       `json:"slots,omitempty"`
	Holds    []hold    `json:"holds,omitempty"`
	Ended    int       `json:"ended,omitempty"`
	Since    time.Time `json:"since,omitzero"`
	Draining bool      `json:"draining,omitempty"`
	Goodbye  bool      `json:"goodbye,omitempty"`
	// Pulse marks a server's message to itself, which travels with the beats so that it is late when they are.
	Pulse bool `json:"pulse,omitempty"`
}

// hold is an errand that a worker has claimed. It has no lease until its order has arrived.
type hold struct {
	RunID string `json:"run"`
	Claim string `json:"claim,omitempty"`
	Lease string `json:"lease,omitempty"`
	// Done says that its slot is free, and that the worker keeps the outcome until the server has stored it.
	Done bool `json:"done,omitempty"`
}

// status is the server's reply to a beat. Every version must be able to read Refused.
type status struct {
	Refused string        `json:"refused,omitempty"`
	Key     []byte        `json:"key,omitempty"`
	Timeout time.Duration `json:"timeout,omitempty"`
	// Leases leaves out those of which the server knows nothing yet.
	Leases map[string]terms `json:"leases,omitempty"`
}

type terms struct {
	Watched   bool `json:"watched,omitempty"`
	Cancelled bool `json:"cancelled,omitempty"`
	// Over says that the lease is revoked, or its outcome stored.
	Over bool `json:"over,omitempty"`
}

type kind string

// Letters from a worker. A reminder stands for a claim or a question whose reply is late.
const (
	kindClaim    kind = "claim"
	kindQuestion kind = "question"
	kindReminder kind = "reminder"
	kindNews     kind = "news"
)

// Letters from the server. Only an answer has a body, which for a claim is the order.
const (
	kindAnswer   kind = "answer"
	kindRepeat   kind = "repeat"
	kindTaken    kind = "taken"
	kindOver     kind = "over"
	kindTooLarge kind = "too-large"
)

// Messages in the result stream. The server sends itself a marker to learn that it has read all that came before.
const (
	kindFile    kind = "file"
	kindOutcome kind = "outcome"
	kindMarker  kind = "marker"
)

// envelope heads each chunk of a letter, a file or an outcome.
type envelope struct {
	Kind  kind   `json:"kind"`
	From  string `json:"from,omitempty"`
	RunID string `json:"run,omitempty"`
	Lease string `json:"lease,omitempty"`
	// Call joins a reply to its claim or question.
	Call string `json:"call,omitempty"`
	// Number counts a lease's letters of news, or its files and outcome. In a marker it is the server's pulse.
	Number int64 `json:"number,omitempty"`
	// Told is, in an outcome, the number of the last letter of news.
	Told    int64 `json:"told,omitempty"`
	Watched bool  `json:"watched,omitempty"`
	// KeySize says how much of a file's body is its key.
	KeySize int `json:"key_size,omitempty"`

	// Letter joins the chunks of one sending.
	Letter string `json:"letter,omitempty"`
	Offset int    `json:"offset,omitempty"`
	Size   int    `json:"size,omitempty"`
}

// encode is for this package's own types, which always can be.
func encode(value any) []byte {
	encoded, _ := json.Marshal(value)
	return encoded
}
