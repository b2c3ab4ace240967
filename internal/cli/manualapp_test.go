package cli

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/smtp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/emersion/go-imap/v2"
	"github.com/emersion/go-imap/v2/imapserver"
	"github.com/emersion/go-imap/v2/imapserver/imapmemserver"

	"approxima/internal/catalog"
	"approxima/internal/demo"
	"approxima/internal/notify/mailtest"
)

// manualApp is the demo shop with what other examples need:
//
//   - A script's file app/PATH.html answers GET /PATH, and app/PATH.METHOD.json that method.
//   - The last such request is kept as sent/PATH.METHOD, and its headers as sent/PATH.METHOD.headers.
//   - POST /mail sends the form's subject and html to its address.
type manualApp struct {
	folder, inbox string
	shop          http.Handler
	// mailbox, if set, gets the mail in place of the inbox.
	mailbox atomic.Pointer[imapmemserver.User]
}

func newManualApp(folder, inbox string) *manualApp {
	return &manualApp{folder: folder, inbox: inbox, shop: demo.Handler(demo.Options{})}
}

func (a *manualApp) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path := filepath.Clean("/" + r.URL.Path)
	page, noPage := os.ReadFile(filepath.Join(a.folder, "app", path+".html"))
	data, noData := os.ReadFile(filepath.Join(a.folder, "app", path+"."+r.Method+".json"))
	var err error
	switch {
	case noPage == nil && r.Method == http.MethodGet:
		err = a.note(path, r)
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		fmt.Fprintf(w, "<!doctype html><title>Shop</title>%s", page)
	case noData == nil:
		err = a.note(path, r)
		w.Header().Set("Content-Type", "application/json")
		if r.Method == http.MethodPost {
			w.WriteHeader(http.StatusCreated)
		}
		_, _ = w.Write(data)
	case path == "/mail":
		err = a.send(r.FormValue("to"), r.FormValue("subject"), r.FormValue("html"))
	default:
		a.shop.ServeHTTP(w, r)
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func (a *manualApp) note(path string, r *http.Request) error {
	var headers strings.Builder
	_ = r.Header.Write(&headers)
	body, _ := io.ReadAll(r.Body)
	file := filepath.Join(a.folder, "sent", path+"."+r.Method)
	if err := leaveFile(file+".headers", headers.String()); err != nil {
		return err
	}
	return leaveFile(file, string(body))
}

// leaveFile makes the file appear whole, since a script may be awaiting it.
func leaveFile(file, content string) error {
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	part, err := os.CreateTemp(filepath.Dir(file), "part")
	if err != nil {
		return err
	}
	defer part.Close()
	if _, err := part.WriteString(content); err != nil {
		return err
	}
	return os.Rename(part.Name(), file)
}

func (a *manualApp) send(to, subject, html string) error {
	letter := fmt.Sprintf("From: shop@shop.test\r\nTo: %s\r\nSubject: %s\r\nContent-Type: text/html\r\n\r\n%s\r\n", to, subject, html)
	if mailbox := a.mailbox.Load(); mailbox != nil {
		_, err := mailbox.Append("INBOX", strings.NewReader(letter), &imap.AppendOptions{})
		return err
	}
	return smtp.SendMail(a.inbox, nil, "shop@shop.test", []string{to}, []byte(letter))
}

// serveIMAP is "imap": from now on the app's mail goes to the mailbox at $IMAP_URL.
func (r *reader) serveIMAP([]string) {
	accounts, user := imapmemserver.New(), imapmemserver.NewUser("qa", "quince-jelly-7")
	r.Check(user.Create("INBOX", nil))
	accounts.AddUser(user)
	server := imapserver.New(&imapserver.Options{InsecureAuth: true, NewSession: func(*imapserver.Conn) (imapserver.Session, *imapserver.GreetingData, error) {
		return accounts.NewSession(), nil, nil
	}})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.Check(err)
	go func() { _ = server.Serve(listener) }()
	r.Defer(func() { _ = server.Close() })
	r.app.mailbox.Store(user)
	r.Setenv("IMAP_URL", "imap://qa:quince-jelly-7@"+listener.Addr().String()+"/INBOX")
}

// serveSMTP is "smtp": it sets $SMTP to the address of a mail server.
func (r *reader) serveSMTP([]string) {
	r.mail = mailtest.Start(r.test, catalog.NoTLS, nil)
	r.Setenv("SMTP", fmt.Sprintf("smtp://%s:%s@127.0.0.1:%d?tls=none", mailtest.Username, mailtest.Password, r.mail.Settings.Port))
}

// awaitMail is "mailed ADDRESS": it returns once that server has taken a message for the address.
func (r *reader) awaitMail(args []string) {
	ticks, deadline := time.Tick(20*time.Millisecond), time.Now().Add(patience)
	for !slices.ContainsFunc(r.mail.Messages(), func(m mailtest.Message) bool { return m.To == args[0] }) {
		if (<-ticks).After(deadline) {
			r.Fatalf("no mail came for %s", args[0])
		}
	}
}
