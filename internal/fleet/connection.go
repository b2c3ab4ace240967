// Package fleet carries errands between a server and its workers over NATS.
package fleet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// DefaultPrefix begins the names of subjects and streams, unless a Connection has its own.
const DefaultPrefix = "approxima"

// Connection says how to reach NATS.
type Connection struct {
	// URL may hold a user and password or a token, and may be several, with commas between.
	URL       string
	CredsFile string
	CAFile    string
	CertFile  string
	KeyFile   string
	// Prefix lets installations share a NATS.
	Prefix string
}

// String gives the addresses without their credentials.
func (c Connection) String() string {
	addresses, ok := c.addresses()
	if !ok {
		return "an address that cannot be read"
	}
	for i, address := range addresses {
		if at := strings.LastIndex(address, "@"); at >= 0 {
			addresses[i] = scheme.FindString(address) + "***" + address[at:]
		}
	}
	return strings.Join(addresses, ",")
}

var (
	scheme      = regexp.MustCompile(`^[a-z]+://`)
	validPrefix = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)
)

// addresses is not ok if a part of a password could be taken for a host, and so be shown or looked up.
func (c Connection) addresses() (addresses []string, ok bool) {
	for address := range strings.SplitSeq(c.URL, ",") {
		address = strings.TrimSpace(address)
		addresses = append(addresses, address)
		if !scheme.MatchString(address) {
			if len(addresses) > 1 && strings.Contains(address, "@") {
				return nil, false
			}
			address = "nats://" + address
		}
		parsed, err := url.Parse(address)
		if err != nil || parsed.Hostname() == "" || strings.Contains(parsed.Path+parsed.RawQuery+parsed.Fragment, "@") {
			return nil, false
		}
	}
	return addresses, true
}

// Check finds what is wrong without asking NATS.
func (c Connection) Check() error {
	if !validPrefix.MatchString(c.prefix()) {
		return fmt.Errorf("the NATS prefix %q must be 1 to 64 letters, digits, - or _", c.Prefix)
	}
	if (c.CertFile == "") != (c.KeyFile == "") {
		return errors.New("a certificate for NATS and its key go together: give both --nats-cert and --nats-key")
	}
	if _, ok := c.addresses(); !ok {
		return errors.New("the NATS address cannot be read: write it as nats://HOST:4222 or tls://USER:PASSWORD@HOST:4222, with signs in the password percent-encoded")
	}
	return nil
}

func (c Connection) prefix() string { return cmp.Or(c.Prefix, DefaultPrefix) }

// open connects, and makes sure of JetStream.
func (c Connection) open(ctx context.Context, name string, log *slog.Logger, onReconnect func(), more ...nats.Option) (*nats.Conn, jetstream.JetStream, error) {
	conn, err := c.connect(name, log, onReconnect, more)
	if err != nil {
		return nil, nil, err
	}
	js, err := jetstream.New(conn, jetstream.WithDefaultTimeout(requestTimeout))
	if err == nil {
		_, err = js.AccountInfo(ctx)
	}
	if err != nil {
		defer conn.Close()
		if denied := c.denial(conn); denied != nil {
			return nil, nil, denied
		}
		return nil, nil, fmt.Errorf("cannot use JetStream at %s: %w; start nats-server with -js, and allow JetStream to this account", c, err)
	}
	return conn, js, nil
}

// denial is set if NATS has kept the user from a subject. It tells of that apart from the request, which only times out.
func (c Connection) denial(conn *nats.Conn) error {
	if err := conn.LastError(); errors.Is(err, nats.ErrPermissionViolation) {
		return fmt.Errorf("cannot use NATS at %s: %w; check the user in --nats, and that its permissions fit --nats-prefix", c, err)
	}
	return nil
}

// problemLogger tells of each problem once a minute, since a refused password or subject is tried several times a second.
// The client calls it from one goroutine.
func problemLogger(log *slog.Logger) nats.ErrHandler {
	told, since := map[string]bool{}, time.Now()
	return func(_ *nats.Conn, _ *nats.Subscription, err error) {
		if time.Since(since) > time.Minute {
			told, since = map[string]bool{}, time.Now()
		}
		if !told[err.Error()] {
			told[err.Error()] = true
			log.Warn("NATS reported a problem", "error", err)
		}
	}
}

// connect fails if NATS is not there now, and afterwards tries for ever.
func (c Connection) connect(name string, log *slog.Logger, onReconnect func(), more []nats.Option) (*nats.Conn, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	options := []nats.Option{
		nats.Name(name),
		nats.Timeout(5 * time.Second),
		nats.MaxReconnects(-1),
		nats.IgnoreAuthErrorAbort(),
		nats.ReconnectWait(reconnectWait),
		nats.ReconnectJitter(reconnectWait, reconnectWait),
		// What matters is sent again by its sender, and the rest would be stale.
		nats.ReconnectBufSize(-1),
		nats.PingInterval(5 * time.Second),
		nats.FlusherTimeout(10 * time.Second),
		nats.NoCallbacksAfterClientClose(),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			log.Warn("lost the connection to NATS, and will keep trying", "nats", c.String(), "error", err)
		}),
		nats.ReconnectHandler(func(*nats.Conn) {
			log.Info("connected to NATS again", "nats", c.String())
			onReconnect()
		}),
		nats.ErrorHandler(problemLogger(log)),
	}
	if c.CredsFile != "" {
		if _, err := os.Stat(c.CredsFile); err != nil {
			return nil, fmt.Errorf("cannot read the file of --nats-creds: %w", err)
		}
		options = append(options, nats.UserCredentials(c.CredsFile))
	}
	if c.CAFile != "" {
		options = append(options, nats.RootCAs(c.CAFile))
	}
	if c.CertFile != "" {
		options = append(options, nats.ClientCert(c.CertFile, c.KeyFile))
	}
	conn, err := nats.Connect(c.URL, append(options, more...)...)
	if err != nil {
		return nil, fmt.Errorf("cannot connect to NATS at %s: %w; %s", c, err, adviceOn(err))
	}
	return conn, nil
}

// adviceOn reads the text, since NATS sends its refusals as text, and the client wraps few of them.
func adviceOn(err error) string {
	text := strings.ToLower(err.Error())
	switch {
	case strings.Contains(text, "authoriz"), strings.Contains(text, "authentic"), strings.Contains(text, "jwt"), strings.Contains(text, "nkey"):
		return "check the user and password or the token in --nats, or the file of --nats-creds"
	case strings.Contains(text, "certificate"), strings.Contains(text, "tls"), strings.Contains(text, "rootca"), strings.Contains(text, "secure"):
		return "check tls:// in --nats, and the files of --nats-ca, --nats-cert and --nats-key"
	}
	return "check --nats, and that `nats-server -js` runs there"
}

const reconnectWait = 200 * time.Millisecond
