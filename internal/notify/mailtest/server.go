// Package mailtest is a real SMTP server on loopback, for tests.
package mailtest

import (
	"crypto/tls"
	"io"
	"log"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"approxima/internal/catalog"
)

// The one account that a Server knows.
const (
	Username = "postmaster"
	Password = "quince-jelly-7"
)

// Message is one that a Server took.
type Message struct {
	To, Raw             string
	Encrypted, SignedIn bool
}

// Server takes mail for all but "unknown@…", which it refuses, and "full@…", which it puts off.
type Server struct {
	// Settings send to it, with its account.
	Settings catalog.MailSettings

	mutex    sync.Mutex
	messages []Message
}

// Start closes the server with the test. config is needed unless security is catalog.NoTLS.
func Start(t testing.TB, security string, config *tls.Config) *Server {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	s := &Server{Settings: catalog.MailSettings{Password: Password, MailServer: catalog.MailServer{
		Host: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port, Security: security, Username: Username, From: "Approxima <qa@shop.example>",
	}}}
	server := smtp.NewServer(smtp.BackendFunc(func(connection *smtp.Conn) (smtp.Session, error) {
		return &session{server: s, connection: connection}, nil
	}))
	server.TLSConfig, server.AllowInsecureAuth, server.ErrorLog = config, true, log.New(io.Discard, "", 0)
	if security == catalog.ImplicitTLS {
		listener = tls.NewListener(listener, config)
	}
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(func() { _, _ = server.Close(), listener.Close() })
	return s
}

// Messages are those taken so far.
func (s *Server) Messages() []Message {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return slices.Clone(s.messages)
}

type session struct {
	server     *Server
	connection *smtp.Conn
	next       Message
}

func (*session) AuthMechanisms() []string             { return []string{sasl.Plain} }
func (*session) Mail(string, *smtp.MailOptions) error { return nil }
func (*session) Reset()                               {}
func (*session) Logout() error                        { return nil }

func (s *session) Auth(string) (sasl.Server, error) {
	return sasl.NewPlainServer(func(_, username, password string) error {
		if s.next.SignedIn = username == Username && password == Password; !s.next.SignedIn {
			return &smtp.SMTPError{Code: 535, Message: "no account has the password " + password}
		}
		return nil
	}), nil
}

func (s *session) Rcpt(to string, _ *smtp.RcptOptions) error {
	switch name, _, _ := strings.Cut(to, "@"); name {
	case "unknown":
		return &smtp.SMTPError{Code: 550, Message: "no such mailbox"}
	case "full":
		return &smtp.SMTPError{Code: 452, Message: "the mailbox is full"}
	}
	s.next.To = to
	return nil
}

func (s *session) Data(body io.Reader) error {
	raw, err := io.ReadAll(body)
	if err != nil {
		return err
	}
	s.next.Raw = string(raw)
	_, s.next.Encrypted = s.connection.TLSConnectionState()
	s.server.mutex.Lock()
	defer s.server.mutex.Unlock()
	s.server.messages = append(s.server.messages, s.next)
	return nil
}
