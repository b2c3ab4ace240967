package browser

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"
)

var errBrowserGone = errors.New("the browser crashed or was closed")

// conn shares one chromedp transport among protocol sessions. chromedp's own
// client drops the messages of cross-site frames and cannot send a command
// before the last is answered, and the engine needs both.
type conn struct {
	transport chromedp.Transport
	lost      chan struct{}

	mu       sync.Mutex
	lastID   int64
	replies  map[int64]chan *cdproto.Message
	handlers map[target.SessionID]func(*cdproto.Message)
}

func newConn(transport chromedp.Transport) *conn {
	c := &conn{
		transport: transport,
		lost:      make(chan struct{}),
		replies:   map[int64]chan *cdproto.Message{},
		handlers:  map[target.SessionID]func(*cdproto.Message){},
	}
	go c.read()
	return c
}

func (c *conn) read() {
	defer close(c.lost)
	for {
		message := new(cdproto.Message)
		if c.transport.Read(context.Background(), message) != nil {
			return
		}
		c.mu.Lock()
		reply, handle := c.replies[message.ID], c.handlers[message.SessionID]
		delete(c.replies, message.ID)
		c.mu.Unlock()
		if reply != nil {
			reply <- message
		} else if handle != nil && message.Method != "" {
			handle(message)
		}
	}
}

func (c *conn) isLost() bool {
	select {
	case <-c.lost:
		return true
	default:
		return false
	}
}

// session is the browser itself, a tab, or a frame in a process of its own.
type session struct {
	conn *conn
	id   target.SessionID
}

// listen has the session's events handled in order on the reading goroutine, so
// handle must never wait for a reply. Nil stops listening.
func (s session) listen(handle func(*cdproto.Message)) {
	s.conn.mu.Lock()
	defer s.conn.mu.Unlock()
	if handle == nil {
		delete(s.conn.handlers, s.id)
	} else {
		s.conn.handlers[s.id] = handle
	}
}

// reply is the answer to a command that has been sent.
type reply[R any] struct {
	conn   *conn
	id     int64
	method string
	answer chan *cdproto.Message
	err    error
}

// send writes a command and does not wait, so that several can be in flight in order.
func send[P, R any](s session, command cdp.Command[P, R], params P) reply[R] {
	c := s.conn
	r := reply[R]{conn: c, method: command.Method, answer: make(chan *cdproto.Message, 1)}
	encoded, err := jsonv2.Marshal(params, chromedp.DefaultMarshalOptions)
	if err != nil {
		r.err = fmt.Errorf("encoding %s: %w", command.Method, err)
		return r
	}
	c.mu.Lock()
	c.lastID++
	r.id = c.lastID
	c.replies[r.id] = r.answer
	c.mu.Unlock()
	message := &cdproto.Message{ID: r.id, SessionID: s.id, Method: cdproto.MethodType(command.Method), Params: encoded}
	if c.transport.Write(context.Background(), message) != nil {
		r.err = errBrowserGone
	}
	return r
}

// wait returns the answer, or the cause with which ctx ended.
func (r reply[R]) wait(ctx context.Context) (R, error) {
	var result R
	if r.err != nil {
		return result, r.err
	}
	select {
	case message := <-r.answer:
		if message.Error != nil {
			return result, fmt.Errorf("%s: %w", r.method, message.Error)
		}
		return result, jsonv2.Unmarshal(message.Result, &result, chromedp.DefaultUnmarshalOptions)
	case <-r.conn.lost:
		return result, errBrowserGone
	case <-ctx.Done():
		r.drop()
		return result, context.Cause(ctx)
	}
}

// drop gives up on the answer, which a closed tab never sends.
func (r reply[R]) drop() {
	r.conn.mu.Lock()
	defer r.conn.mu.Unlock()
	delete(r.conn.replies, r.id)
}

// on hands a message to handle if it is the given event.
func on[E any](message *cdproto.Message, event cdp.Event[E], handle func(E)) {
	var payload E
	if string(message.Method) == event.Method && jsonv2.Unmarshal(message.Params, &payload, chromedp.DefaultUnmarshalOptions) == nil {
		handle(payload)
	}
}

// isRefusal reports whether the browser answered a command with an error, as it
// does when the document or element has just gone.
func isRefusal(err error) bool {
	_, refused := errors.AsType[*cdproto.Error](err)
	return refused
}
