package fleet

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"iter"
	"maps"
	"time"

	"github.com/nats-io/nats.go"
	"golang.org/x/crypto/nacl/box"
)

const (
	// maxChunk keeps a large message from holding up the beats on the same connection.
	maxChunk     = 256 << 10
	envelopeRoom = 512
	nonceSize    = 24
	// requestTimeout bounds one exchange with NATS, or of one chunk.
	requestTimeout = 5 * time.Second
	retryWait      = 250 * time.Millisecond
)

// keyPair lives in memory, for as long as its process.
type keyPair struct{ public, private *[32]byte }

func newKeyPair() (keyPair, error) {
	public, private, err := box.GenerateKey(rand.Reader)
	return keyPair{public, private}, err
}

// sharedKey is known to one server and one worker.
type sharedKey [32]byte

func (k keyPair) sharedWith(peer []byte) *sharedKey {
	var shared [32]byte
	box.Precompute(&shared, (*[32]byte)(peer), k.private)
	return (*sharedKey)(&shared)
}

func (k *sharedKey) seal(plain []byte) []byte {
	sealed := make([]byte, nonceSize, nonceSize+len(plain)+box.Overhead)
	rand.Read(sealed)
	return box.SealAfterPrecomputation(sealed, plain, (*[nonceSize]byte)(sealed), (*[32]byte)(k))
}

func (k *sharedKey) open(sealed []byte) ([]byte, bool) {
	if k == nil || len(sealed) < nonceSize {
		return nil, false
	}
	return box.OpenAfterPrecomputation(nil, sealed[nonceSize:], (*[nonceSize]byte)(sealed), (*[32]byte)(k))
}

// chunks yields each message of a body, and whether it is the last.
func chunks(conn *nats.Conn, head envelope, body []byte) iter.Seq2[[]byte, bool] {
	room := max(min(int(conn.MaxPayload())-envelopeRoom, maxChunk), envelopeRoom)
	return func(yield func([]byte, bool) bool) {
		for head.Size = len(body); ; head.Offset += room {
			end := min(head.Offset+room, len(body))
			message := append(append(encode(head), '\n'), body[head.Offset:end]...)
			if !yield(message, end == len(body)) || end == len(body) {
				return
			}
		}
	}
}

func readChunk(message []byte) (head envelope, part []byte, ok bool) {
	line, part, _ := bytes.Cut(message, []byte("\n"))
	ok = json.Unmarshal(line, &head) == nil && head.Offset >= 0 && head.Offset <= head.Size-len(part) &&
		head.Size <= MaxSize+maxChunk && head.KeySize >= 0 && head.KeySize <= head.Size
	return head, part, ok
}

// extend adds what a chunk has that is new. It is not ok if an earlier chunk is missing.
func extend(body []byte, head envelope, part []byte) (_ []byte, ok bool) {
	if head.Offset > len(body) {
		return body, false
	}
	return append(body, part[min(len(body)-head.Offset, len(part)):]...), true
}

// post sends a letter over core NATS. It waits for each chunk to be taken before the next,
// since NATS drops a client for whom too much is waiting.
func post(ctx context.Context, conn *nats.Conn, subject string, head envelope, body []byte) error {
	head.Letter = rand.Text()
	for message, isLast := range chunks(conn, head, body) {
		if isLast {
			return conn.Publish(subject, message)
		}
		chunkCtx, cancel := context.WithTimeout(ctx, requestTimeout)
		_, err := conn.RequestWithContext(chunkCtx, subject, message)
		cancel()
		if err != nil {
			return err
		}
	}
	return nil
}

// letterbox makes a subscription's handler, which joins chunks and delivers whole letters.
func letterbox(deliver func(envelope, []byte)) nats.MsgHandler {
	type partial struct {
		body    []byte
		grownAt time.Time
	}
	partials := map[string]partial{}
	var sweptAt time.Time
	return func(message *nats.Msg) {
		now := time.Now()
		if now.Sub(sweptAt) > requestTimeout {
			maps.DeleteFunc(partials, func(_ string, p partial) bool { return now.Sub(p.grownAt) > 4*requestTimeout })
			sweptAt = now
		}
		head, part, ok := readChunk(message.Data)
		if !ok {
			return
		}
		if len(part) == head.Size {
			deliver(head, part)
			return
		}
		body, ok := extend(partials[head.Letter].body, head, part)
		if ok && len(body) == head.Size {
			delete(partials, head.Letter)
			deliver(head, body)
		} else if ok {
			partials[head.Letter] = partial{body, now}
			_ = message.Respond(nil) // The sender gives up, and the letter is sent again or is news.
		}
	}
}
