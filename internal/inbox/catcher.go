package inbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"
	"golang.org/x/net/netutil"

	"approxima/internal/journey"
)

const (
	maxKept        = 1000
	maxKeptBytes   = 64 << 20
	maxConnections = 64
)

// catchers are this process's, by the address that each was asked to listen on.
var catchers sync.Map

// Catcher is an SMTP server that keeps the latest messages and sends none on.
type Catcher struct {
	// Address is where it listens.
	Address  string
	asked    string
	server   *smtp.Server
	listener net.Listener

	mutex sync.Mutex
	kept  []Message
	bytes int
	count uint64
}

// CheckAddress refuses all but HOST:PORT on loopback.
func CheckAddress(address string) error {
	if host, _, err := net.SplitHostPort(address); err != nil || !journey.Loopback(host) {
		return fmt.Errorf("the inbox %q is not HOST:PORT on loopback. It takes mail from anyone, so write it like 127.0.0.1:1025", address)
	}
	return nil
}

// Listen starts a catcher, which Open then finds under the same address. Close it when done.
func Listen(address string) (*Catcher, error) {
	if err := CheckAddress(address); err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("the inbox cannot listen: %w. Stop what uses that port, or choose another with --inbox", err)
	}
	c := &Catcher{Address: listener.Addr().String(), asked: address, listener: listener}
	c.server = smtp.NewServer(smtp.BackendFunc(func(*smtp.Conn) (smtp.Session, error) { return &session{catcher: c}, nil }))
	c.server.Domain, c.server.AllowInsecureAuth, c.server.EnableSMTPUTF8 = "localhost", true, true
	// Apps that do not fold their HTML send very long lines.
	c.server.MaxMessageBytes, c.server.MaxLineLength, c.server.MaxRecipients = MaxMessage, maxText, 100
	c.server.ReadTimeout, c.server.WriteTimeout, c.server.ErrorLog = 5*time.Minute, time.Minute, log.New(io.Discard, "", 0)
	go func() { _ = c.server.Serve(netutil.LimitListener(listener, maxConnections)) }() // It ends with Close.
	catchers.Store(address, c)
	return c, nil
}

// Close stops listening.
func (c *Catcher) Close() {
	catchers.CompareAndDelete(c.asked, c)
	_ = errors.Join(c.server.Close(), c.listener.Close()) // Whichever comes second finds it closed.
}

// Latest implements Mailbox.
func (c *Catcher) Latest(context.Context) (uint64, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.count, nil
}

// After implements Mailbox.
func (c *Catcher) After(_ context.Context, number uint64, recipient string) ([]Message, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(c.kept), func(m Message) bool { return m.Number <= number || !slices.Contains(m.To, recipient) }), nil
}

func (c *Catcher) keep(m Message) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.count++
	m.Number = c.count
	c.kept, c.bytes = append(c.kept, m), c.bytes+m.size()
	for len(c.kept) > maxKept || c.bytes > maxKeptBytes {
		c.bytes -= c.kept[0].size()
		c.kept = slices.Delete(c.kept, 0, 1)
	}
}

func (m Message) size() int {
	size := len(m.Text) + len(m.Subject) + len(m.Sender) + len(m.From)
	for _, link := range m.Links {
		size += len(link.Text) + len(link.Address)
	}
	return size
}

type session struct {
	catcher *Catcher
	to      []string
}

func (s *session) Reset()                               { s.to = nil }
func (s *session) Logout() error                        { return nil }
func (s *session) Mail(string, *smtp.MailOptions) error { return nil }
func (s *session) AuthMechanisms() []string             { return []string{"PLAIN", "LOGIN", "CRAM-MD5"} }

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	s.to = append(s.to, strings.ToLower(to))
	return nil
}

func (s *session) Data(content io.Reader) error {
	raw, err := io.ReadAll(content)
	if err != nil {
		return err
	}
	m := Parse(bytes.NewReader(raw))
	// The envelope decides who gets it, whatever the headers say.
	m.To = s.to
	s.catcher.keep(m)
	return nil
}

func (s *session) Auth(mechanism string) (sasl.Server, error) {
	prompts := map[string][]string{"LOGIN": {"Username:", "Password:"}, "CRAM-MD5": {"<inbox@localhost>"}}[mechanism]
	if prompts == nil {
		prompts = []string{""}
	}
	return &anyLogin{prompts: prompts}, nil
}

// anyLogin asks a mechanism's questions and takes any answers.
type anyLogin struct {
	prompts  []string
	hasAsked bool
}

func (l *anyLogin) Next(answer []byte) (challenge []byte, done bool, err error) {
	if l.hasAsked || answer != nil {
		l.prompts = l.prompts[1:]
	}
	if l.hasAsked = true; len(l.prompts) == 0 {
		return nil, true, nil
	}
	return []byte(l.prompts[0]), false, nil
}
