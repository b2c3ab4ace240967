package remote

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/chromedp"
	"github.com/gorilla/websocket"

	"approxima/internal/secret"
)

const (
	// answerTime is how long a server may take over anything but starting a browser.
	answerTime = 10 * time.Second
	// A browser is asked something at every pulse, so one that says nothing for silence has gone.
	pulse   = 3 * time.Second
	silence = 15 * time.Second
	// pulseID is above the id of any other command.
	pulseID        = 1<<31 - 1
	largestMessage = 256 << 20
	// largestRefusal is how much the websocket library keeps of an answer that is no upgrade.
	largestRefusal = 1024
)

// socket carries the DevTools protocol over a websocket.
type socket struct {
	conn     *websocket.Conn
	redactor *secret.Redactor
	writing  sync.Mutex
	ended    chan struct{}
}

func (l *Link) dial(ctx context.Context, endpoint *url.URL) error {
	address, header := l.plain(endpoint)
	// A message that outgrows this buffer is sent in several frames, which not every gateway joins.
	dialer := websocket.Dialer{Proxy: http.ProxyFromEnvironment, WriteBufferSize: 1 << 20}
	// A service with no browser free holds back its answer, and the library would wait for it whatever became of ctx.
	keep := func() bool { return true }
	dialer.NetDialContext = func(ctx context.Context, network, host string) (net.Conn, error) {
		wire, err := (&net.Dialer{Timeout: answerTime}).DialContext(ctx, network, host)
		if err == nil {
			keep = context.AfterFunc(ctx, func() { _ = wire.Close() })
		}
		return wire, err
	}
	conn, response, err := dialer.DialContext(ctx, address, header)
	switch {
	case !keep():
		return context.Cause(ctx)
	case errors.Is(err, websocket.ErrBadHandshake):
		defer response.Body.Close()
		refused := refusalIn(response, largestRefusal)
		if response.StatusCode == http.StatusNotFound && endpoint == l.address {
			return fmt.Errorf("%w (a browser's websocket has a new path at each start; http://HOST:PORT finds it)", refused)
		}
		return refused
	case err != nil:
		return err
	}
	conn.SetReadLimit(largestMessage)
	l.socket = &socket{conn: conn, redactor: l.redactor, ended: make(chan struct{})}
	go l.every(pulse, func() {
		// A gateway would answer a ping in a dead browser's stead. A failure shows in Read.
		_ = l.Write(ctx, &cdproto.Message{ID: pulseID, Method: "Browser.getVersion"})
	})
	return nil
}

func (s *socket) every(interval time.Duration, do func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			do()
		case <-s.ended:
			return
		}
	}
}

// Read fails once the connection has dropped or fallen silent.
func (s *socket) Read(_ context.Context, message *cdproto.Message) error {
	_ = s.conn.SetReadDeadline(time.Now().Add(silence)) // A closed connection fails the read too.
	_, data, err := s.conn.ReadMessage()
	if err == nil {
		err = jsonv2.Unmarshal(data, message, chromedp.DefaultUnmarshalOptions)
	}
	if err != nil {
		// This frees whoever is writing.
		_ = s.conn.Close()
		return errors.New(s.redactor.Redact(err.Error()))
	}
	if message.Error != nil {
		message.Error.Message = s.redactor.Redact(message.Error.Message)
	}
	return nil
}

// Write may be called from any goroutine. Its failure ends the connection.
func (s *socket) Write(_ context.Context, message *cdproto.Message) error {
	data, err := jsonv2.Marshal(message, chromedp.DefaultMarshalOptions)
	if err != nil {
		return err
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	_ = s.conn.SetWriteDeadline(time.Now().Add(silence)) // It cannot fail.
	if err := s.conn.WriteMessage(websocket.TextMessage, data); err != nil {
		return errors.Join(err, s.conn.Close())
	}
	return nil
}

// hangUp says goodbye if the other side still listens.
func (s *socket) hangUp() {
	close(s.ended)
	_ = s.conn.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, ""), time.Now().Add(time.Second))
	_ = s.conn.Close()
}
