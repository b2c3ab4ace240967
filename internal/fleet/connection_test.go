//go:build services

package fleet

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nkeys"
)

const password = "s3cr3t"

// expectRefusal tries both ends.
func expectRefusal(t *testing.T, connection Connection, want string) {
	t.Helper()
	_, serverErr := NewDispatcher(t.Context(), connection, DispatcherOptions{})
	_, workerErr := NewWorker(t.Context(), connection, WorkerOptions{Slots: 1})
	for _, err := range []error{serverErr, workerErr} {
		if text := fmt.Sprint(err); !strings.Contains(text, want) || strings.Contains(text, password) {
			t.Errorf("got %q, want %q and no password", text, want)
		}
	}
}

func writeFile(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, content, 0o600))
	return path
}

// certificate is its own authority, and serves both a server and a client.
func certificate(t *testing.T) (certFile, keyFile string) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	private, err := x509.MarshalPKCS8PrivateKey(key)
	must(t, err)
	return writeFile(t, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert})),
		writeFile(t, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}))
}

func TestServiceTLSAndAPasswordAreUsedAndNeverShown(t *testing.T) {
	cert, key := certificate(t)
	otherCert, otherKey := certificate(t)
	s := newSite(t, fmt.Sprintf("tls { cert_file: %q, key_file: %q, ca_file: %q, verify: true, timeout: 10 }\nauthorization { user: ann, password: %q, timeout: 10 }", cert, key, cert, password))
	s.Connection = Connection{URL: "tls://ann:" + password + "@" + s.address, CAFile: cert, CertFile: cert, KeyFile: key}
	for _, wrong := range []struct {
		change func(*Connection)
		want   string
	}{
		{func(c *Connection) { c.URL = "tls://ann:not-" + password + "@" + s.address }, "check the user and password"},
		{func(c *Connection) { c.CAFile = otherCert }, "--nats-ca"},
		{func(c *Connection) { c.CAFile = cert + ".missing" }, "--nats-ca"},
		{func(c *Connection) { c.CertFile, c.KeyFile = otherCert, otherKey }, "--nats-cert"},
		{func(c *Connection) { c.KeyFile = otherKey }, "--nats-key"},
		{func(c *Connection) { c.KeyFile = "" }, "give both"},
		{func(c *Connection) { c.CredsFile = cert + ".missing" }, "--nats-creds"},
		{func(c *Connection) { c.Prefix = "a.b" }, "letters, digits"},
	} {
		connection := s.Connection
		wrong.change(&connection)
		expectRefusal(t, connection, wrong.want)
	}
	d := s.server()
	s.worker("one", 1, echo)
	newTrip("before", []byte("before")).on(d).expect(t, "before")
	s.kill()
	expectRefusal(t, s.Connection, "nats-server -js")
	s.start()
	newTrip("after", []byte("after")).on(d).expect(t, "after")
	if log := s.log.String(); strings.Contains(log, password) || !strings.Contains(log, "tls://***@"+s.address) {
		t.Errorf("the log is %s", log)
	}
}

func TestServiceNATSWithoutJetStreamOrRoomIsReported(t *testing.T) {
	s := newSite(t, "")
	s.kill()
	s.configure(fmt.Sprintf("authorization { token: %q }", password))
	s.start()
	s.URL = password + "@" + s.address
	expectRefusal(t, s.Connection, "start nats-server with -js")
	s.kill()
	s.configure(fmt.Sprintf("jetstream { store_dir: %q, max_file_store: 100MB }", s.store))
	s.start()
	if _, err := NewDispatcher(t.Context(), s.Connection, DispatcherOptions{}); !strings.Contains(fmt.Sprint(err), "needs 1024 MB") {
		t.Errorf("got %v", err)
	}
	// Room for the streams once is enough for a second start.
	s.kill()
	s.configure(fmt.Sprintf("max_payload: 2048\njetstream { store_dir: %q, max_file_store: 1100MB }", s.store))
	s.start()
	s.server().Close()
	if _, err := NewWorker(t.Context(), s.Connection, WorkerOptions{Slots: 50}); !strings.Contains(fmt.Sprint(err), "max_payload") {
		t.Errorf("got %v", err)
	}
	s.worker("one", 2, echo)
	order := strings.Repeat("long ", 2000)
	newTrip("run", []byte(order)).on(s.server()).expect(t, order)
}

func TestServiceAWorkerWithTheManualsPermissionsWorksAndCannotReadResults(t *testing.T) {
	manual, err := os.ReadFile("../../docs/scaling.md")
	must(t, err)
	users := regexp.MustCompile(`(?ms)^authorization \{.*?^\}`).Find(manual)
	s := newSite(t, regexp.MustCompile(`\$\w+_PASSWORD`).ReplaceAllString(string(users), password))
	s.URL = "nats://server:" + password + "@" + s.address
	d := s.server()
	s.URL = "nats://worker:" + password + "@" + s.address
	g := newGate()
	close(g.open)
	w := s.worker("one", 1, g.perform, "gpu")
	overheard, err := w.conn.SubscribeSync("_INBOX.>")
	must(t, errors.Join(err, w.conn.Flush()))
	order := strings.Repeat("verdict ", 100_000)
	large := newTrip("large", []byte(order))
	large.Label = "gpu"
	large.on(d).expect(t, order)
	newTrip("asking", []byte("ask")).on(d).expect(t, "re: ask")
	for message, err := overheard.NextMsg(0); err == nil; message, err = overheard.NextMsg(0) {
		if strings.Contains(string(message.Data), "verdict") {
			t.Fatal("a worker overheard a result")
		}
	}
	if log := s.log.String(); strings.Contains(log, "reported a problem") {
		t.Error(log)
	}
	s.Prefix = "other"
	expectRefusal(t, s.Connection, "its permissions fit --nats-prefix")
}

func TestServiceAWorkerSaysOnceThatItHasNoServerOrIsLockedOut(t *testing.T) {
	s := newSite(t, fmt.Sprintf("authorization { token: %q }", password))
	s.URL = password + "@" + s.address
	w := s.worker("one", 1, echo)
	s.until("two beats have gone unanswered", func() bool { return w.conn.Stats().InMsgs >= 3 })
	d := s.server()
	s.until("it joins", func() bool { return strings.Contains(s.log.String(), "joined the server") })
	if count := strings.Count(s.log.String(), "waiting for a server"); count != 1 {
		t.Errorf("it said %d times that it waits", count)
	}
	s.kill()
	d.Close()
	s.configure("authorization { token: changed }")
	s.start()
	tries := w.conn.Stats().Reconnects
	s.until("it has been refused again and again", func() bool { return w.conn.Stats().Reconnects > tries+3 })
	if count := strings.Count(s.log.String(), "authorization violation"); count != 1 {
		t.Errorf("it said %d times that it is refused", count)
	}
}

// issue makes a NATS JWT for a new key.
func issue(t *testing.T, issuer nkeys.KeyPair, role nkeys.PrefixByte, claims string) (key nkeys.KeyPair, public, token string) {
	key, err := nkeys.CreatePair(role)
	must(t, err)
	if issuer == nil {
		issuer = key
	}
	public, _ = key.PublicKey()
	issuerPublic, _ := issuer.PublicKey()
	text := base64.RawURLEncoding.EncodeToString
	token = text([]byte(`{"typ":"JWT","alg":"ed25519-nkey"}`)) + "." +
		text(fmt.Appendf(nil, `{"iss":%q,"sub":%q,"nats":{"version":2,%s}}`, issuerPublic, public, claims))
	signature, err := issuer.Sign([]byte(token))
	must(t, err)
	return key, public, token + "." + text(signature)
}

func TestServiceACredentialsFileIsUsed(t *testing.T) {
	const unlimited = `"subs":-1,"data":-1,"payload":-1`
	operator, _, operatorToken := issue(t, nil, nkeys.PrefixByteOperator, `"type":"operator"`)
	_, system, systemToken := issue(t, operator, nkeys.PrefixByteAccount, `"type":"account"`)
	account, accountID, accountToken := issue(t, operator, nkeys.PrefixByteAccount,
		`"type":"account","limits":{`+unlimited+`,"conn":-1,"disk_storage":-1,"streams":-1,"consumer":-1}`)
	credentials := func(issuer nkeys.KeyPair) string {
		user, _, token := issue(t, issuer, nkeys.PrefixByteUser, `"type":"user",`+unlimited)
		seed, _ := user.Seed()
		return writeFile(t, fmt.Appendf(nil, "-----BEGIN NATS USER JWT-----\n%s\n------END NATS USER JWT------\n\n-----BEGIN USER NKEY SEED-----\n%s\n------END USER NKEY SEED------\n", token, seed))
	}
	s := newSite(t, fmt.Sprintf("operator: %q\nsystem_account: %s\nresolver: MEMORY\nresolver_preload { %s: %q, %s: %q }",
		operatorToken, system, system, systemToken, accountID, accountToken))
	expectRefusal(t, s.Connection, "--nats-creds")
	stranger, _, _ := issue(t, nil, nkeys.PrefixByteAccount, `"type":"account"`)
	s.CredsFile = credentials(stranger)
	expectRefusal(t, s.Connection, "--nats-creds")
	s.CredsFile = credentials(account)
	s.worker("one", 1, echo)
	newTrip("run", []byte("done")).on(s.server()).expect(t, "done")
}

func TestServiceAnAddressIsShownWithoutItsCredentials(t *testing.T) {
	for address, want := range map[string]string{
		"nats://a:4222,b:4222":                          "nats://a:4222,b:4222",
		"tls://ann:s3cr3t@a:4222, nats://s3cr3t@b:4222": "tls://***@a:4222,nats://***@b:4222",
		"ann:s3cr3t@s3cr3t@a":                           "***@a",
	} {
		if got := (Connection{URL: address}); got.String() != want || got.Check() != nil {
			t.Errorf("%s is shown as %s, with %v", address, got, got.Check())
		}
	}
	// These are split in the wrong place, and a part of the password would be taken for a host.
	for _, address := range []string{"nats://ann:s3cr3t,s3cr3t@a", "nats://s3cr3t,x@a", "nats://s3cr3t/x@a", "nats://ann:s3cr3t%@a", "nats://s3cr3t#@a", "nats://ann:s3cr3t", ""} {
		connection := Connection{URL: address}
		if err := connection.Check(); err == nil || strings.Contains(err.Error()+connection.String(), password) {
			t.Errorf("%s is shown as %s, with %v", address, connection, err)
		}
	}
}
