package inbox_test

import (
	"net"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"
	"github.com/emersion/go-imap/v2/imapserver/imapmemserver"
	"github.com/emersion/go-sasl"
	"github.com/emersion/go-smtp"

	"approxima/internal/inbox"
	_ "approxima/internal/inbox/imap"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestMIMEIsReadAsItIsShown(t *testing.T) {
	m := inbox.Parse(strings.NewReader(`From: Shop <hello@shop.test>
Subject: =?ISO-8859-1?Q?Best=E4tigen?=
Content-Type: multipart/alternative; boundary=b

--b
Content-Type: text/plain

Plain
--b
Content-Type: text/html; charset=windows-1252
Content-Transfer-Encoding: quoted-printable

<style>p{}</style><p style=3D"display: none">Preview</p><p>Gr=FC=DFe &amp; =80</p><a href=3D"https://shop.test/c?a=3D1&amp;=
b=3D2"><img alt=3D"Confirm"></a> <a href=3D"https://shop.test/help">Confirm later</a>
--b--
`))
	if m.Fault != nil || m.Subject != "Bestätigen" || m.Text != "Grüße & €\nConfirm\nConfirm later" || !m.IsFrom("Shop") || m.IsFrom("lo@shop.test") {
		t.Fatalf("got %+v", m)
	}
	for wish, want := range map[string]string{"confirm": "https://shop.test/c?a=1&b=2", "/help": "https://shop.test/help", "": "https://shop.test/c?a=1&b=2 https://shop.test/help", "Leave": ""} {
		if got := strings.Join(m.LinksLike(wish), " "); got != want {
			t.Errorf("%q finds %q", wish, got)
		}
	}
}

func TestCodes(t *testing.T) {
	for text, want := range map[string]string{
		"Your code is 0482. Order 555123":                               "0482",
		"Use 123 456 to sign in":                                        "123456",
		"Code:A7K9QZ, until 2031-02-03":                                 "A7K9QZ",
		"918273 is your code. Shop, 10115 Berlin":                       "918273",
		"Paid $1200 for #88123 in 2031, see https://shop.test/o/123456": "",
		"Either 1111 or 2222":                                           "1111 2222",
	} {
		if got := strings.Join(inbox.Message{Text: text}.Codes(nil), " "); got != want {
			t.Errorf("%q has the codes %q", text, got)
		}
	}
	if got := (inbox.Message{Text: "Say: tulip"}).Codes(regexp.MustCompile(`Say: (\w+)`)); !slices.Equal(got, []string{"tulip"}) {
		t.Errorf("the pattern finds %q", got)
	}
}

// onlyNewMail checks what is the same for every kind of mailbox.
func onlyNewMail(t *testing.T, address string, isIMAP bool, deliver func(to, subject string)) {
	deliver("qa+1@shop.test", "Old")
	watch, err := inbox.OpenThrough(t.Context(), nil, address, isIMAP)
	must(t, err)
	defer watch.Close()
	deliver("qa+2@shop.test", "Another's")
	deliver("QA+1@shop.test", "First")
	deliver("qa+1@shop.test", "Second")
	for _, want := range []string{"First", "Second"} {
		messages, err := watch.New(t.Context(), "qa+1@shop.test")
		if err != nil || len(messages) == 0 || messages[0].Subject != want || messages[0].Text != "Hello" {
			t.Fatalf("got %+v, %v; want %s", messages, err, want)
		}
		watch.Take(messages[0], "qa+1@shop.test")
	}
	if left, err := watch.New(t.Context(), "qa+1@shop.test"); len(left) > 0 || err != nil {
		t.Errorf("%+v is left: %v", left, err)
	}
	rival, err := inbox.OpenThrough(t.Context(), nil, address, isIMAP)
	must(t, err)
	rival.Expect("qa+1@shop.test")
	rival.Close()
	if _, err := watch.New(t.Context(), "qa+1@shop.test"); err == nil {
		t.Error("two runs shared an address")
	}
}

func letter(to, subject string) *strings.Reader {
	return strings.NewReader("To: " + to + "\r\nSubject: " + subject + "\r\n\r\nHello\r\n")
}

func TestCatcher(t *testing.T) {
	if inbox.CheckAddress(":1025") == nil {
		t.Error("an address beyond loopback is accepted")
	}
	catcher, err := inbox.Listen("127.0.0.1:0")
	must(t, err)
	defer catcher.Close()
	client, err := smtp.Dial(catcher.Address)
	must(t, err)
	defer client.Close()
	must(t, client.Auth(sasl.NewLoginClient("any", "thing")))
	onlyNewMail(t, "127.0.0.1:0", false, func(to, subject string) {
		must(t, client.SendMail("hello@shop.test", []string{to}, letter("list@shop.test", subject)))
	})
	if client.SendMail("hello@shop.test", []string{"qa@shop.test"}, strings.NewReader(strings.Repeat(strings.Repeat("x", 1022)+"\r\n", 10<<10+1))) == nil {
		t.Error("a message over the limit is accepted")
	}
}

func TestIMAP(t *testing.T) {
	accounts, user := imapmemserver.New(), imapmemserver.NewUser("qa@shop.test", "p/ss")
	must(t, user.Create("INBOX", nil))
	accounts.AddUser(user)
	server := imapserver.New(&imapserver.Options{InsecureAuth: true, NewSession: func(*imapserver.Conn) (imapserver.Session, *imapserver.GreetingData, error) {
		return accounts.NewSession(), nil, nil
	}})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	go func() { _ = server.Serve(listener) }()
	defer server.Close()
	onlyNewMail(t, "imap://qa@shop.test:p%2Fss@"+listener.Addr().String(), true, func(to, subject string) {
		_, err := user.Append("INBOX", letter(to, subject), &imap.AppendOptions{})
		must(t, err)
	})
	if status, err := user.Status("INBOX", &imap.StatusOptions{NumUnseen: true}); err != nil || *status.NumUnseen != 4 {
		t.Errorf("messages were marked as read: %v", err)
	}
}
