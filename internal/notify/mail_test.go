package notify

import (
	"crypto/tls"
	"encoding/pem"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http/httptest"
	"net/mail"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/notify/mailtest"
	"approxima/internal/workspace"
)

func opened(t *testing.T, taken mailtest.Message) (header mail.Header, text, html string) {
	t.Helper()
	message, err := mail.ReadMessage(strings.NewReader(taken.Raw))
	must(t, err)
	_, parameters, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	must(t, err)
	parts := multipart.NewReader(message.Body, parameters["boundary"])
	next := func(mediaType string) string {
		part, err := parts.NextPart()
		must(t, err)
		content, err := io.ReadAll(part)
		if err != nil || !strings.HasPrefix(part.Header.Get("Content-Type"), mediaType) {
			t.Fatalf("want %s, got %v: %v", mediaType, part.Header, err)
		}
		return string(content)
	}
	return message.Header, next("text/plain"), next("text/html")
}

func TestAReportOfAThousandFailures(t *testing.T) {
	r, server := newRig(t), mailtest.Start(t, catalog.NoTLS, nil)
	suite := r.suite("Nightly", catalog.Notification{Email: []string{"unknown@shop.example", "full@shop.example", "Ann <ann@shop.example>"}})
	r.ran(suite, runsOf("PF"))
	r.work()
	if d := r.deliveries(suite)[2]; d.State != catalog.Pending || !strings.Contains(d.Error, "No mail server is set") {
		t.Errorf("with no server it is %+v", d)
	}
	_, err := r.w.SaveMail(t.Context(), server.Settings)
	must(t, err)
	runs := runsOf(strings.Repeat("F", 1000) + "f")
	runs[0].Name, runs[0].Reason = `<img src=x>`, `Step 2: <a href="x">`+strings.Repeat("é", 100_000)
	suite.Name = "Größe\r\nBcc: eve@shop.example"
	batch := r.ran(suite, runs)
	r.work()

	d := r.deliveries(suite)[3:]
	if d[0].State != catalog.Undelivered || !strings.Contains(d[0].Error, "no such mailbox") || d[1].State != catalog.Pending ||
		!strings.Contains(d[1].Error, "452") || d[2].State != catalog.Delivered || len(server.Messages()) != 1 {
		t.Fatalf("the deliveries are %+v", d)
	}
	taken := server.Messages()[0]
	header, text, html := opened(t, taken)
	subject, err := new(mime.WordDecoder).DecodeHeader(header.Get("Subject"))
	if err != nil || subject != "Failed: Größe  Bcc: eve@shop.example (Shop, default)" || header.Get("Bcc") != "" ||
		header.Get("Message-ID") != "<"+d[2].ID+"@shop.example>" || taken.To != "ann@shop.example" || !taken.SignedIn {
		t.Errorf("%q has %v", subject, header)
	}
	for _, want := range []string{
		"1,000 failed, 1 quarantined.", "Newly failing (999)", "949 not listed", "Still failing (1)", "Quarantined (1)", "Step 2:", "The total is 10",
		"the total was 12", "https://qa.example/batches/" + batch.ID, "https://qa.example/runs/" + runs[0].ID,
	} {
		if !strings.Contains(text, want) || !strings.Contains(html, want) {
			t.Errorf("a part lacks %q", want)
		}
	}
	if !strings.Contains(text, "<img src=x>") || strings.Contains(html, "<img") || strings.Contains(html, `href="x"`) || len(taken.Raw) > 64<<10 {
		t.Errorf("the %d bytes have %s", len(taken.Raw), html)
	}
}

// The roots are read once in a process, so no other test of this package may verify a certificate.
func TestMailIsEncryptedOrNotSent(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux takes its roots from SSL_CERT_FILE")
	}
	issuer := httptest.NewTLSServer(nil)
	issuer.Close()
	roots := filepath.Join(t.TempDir(), "roots.pem")
	must(t, os.WriteFile(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: issuer.Certificate().Raw}), 0o600))
	t.Setenv("SSL_CERT_FILE", roots)
	r := openRig(t)
	for _, security := range []string{catalog.StartTLS, catalog.ImplicitTLS} {
		server := mailtest.Start(t, security, &tls.Config{Certificates: issuer.TLS.Certificates})
		must(t, r.TryMail(t.Context(), server.Settings, "ann@shop.example"))
		server.Settings.Host = "localhost"
		if err := r.TryMail(t.Context(), server.Settings, "ann@shop.example"); err == nil || !strings.Contains(err.Error(), "certificate") {
			t.Errorf("%s with a certificate for another name gave %v", security, err)
		}
		if taken := server.Messages(); len(taken) != 1 || !taken[0].Encrypted || !taken[0].SignedIn {
			t.Errorf("%s took %+v", security, taken)
		}
	}
	plain := mailtest.Start(t, catalog.StartTLS, nil)
	if err := r.TryMail(t.Context(), plain.Settings, "ann@shop.example"); err == nil || len(plain.Messages()) > 0 {
		t.Errorf("a server without STARTTLS gave %v", err)
	}
}

func TestThePasswordGoesOnlyWhereItWasSavedFor(t *testing.T) {
	r, server, other := newRig(t), mailtest.Start(t, catalog.NoTLS, nil), mailtest.Start(t, catalog.NoTLS, nil)
	_, err := r.w.SaveMail(t.Context(), server.Settings)
	must(t, err)
	state, err := r.w.SaveMail(t.Context(), catalog.MailSettings{MailServer: server.Settings.MailServer})
	must(t, err)
	must(t, r.TryMail(t.Context(), catalog.MailSettings{}, "ann@shop.example"))
	if !state.HasPassword || !server.Messages()[0].SignedIn {
		t.Errorf("a save without the password left %+v", state)
	}
	moved := catalog.MailSettings{MailServer: other.Settings.MailServer}
	_, err = r.w.SaveMail(t.Context(), moved)
	for _, err := range []error{err, r.TryMail(t.Context(), moved, "ann@shop.example")} {
		if invalid, _ := errors.AsType[catalog.Invalid](err); !strings.Contains(invalid["password"], "again") {
			t.Errorf("another server gave %v", err)
		}
	}
	moved.Password = "a-wrong-password"
	if err := r.TryMail(t.Context(), moved, "ann@shop.example"); err == nil || !strings.Contains(err.Error(), "535") || strings.Contains(err.Error(), moved.Password) {
		t.Errorf("a wrong password gave %v", err)
	}

	files, err := filepath.Glob(filepath.Join(r.folder, "approxima.db*"))
	must(t, err)
	for _, file := range files {
		if content, err := os.ReadFile(file); err != nil || strings.Contains(string(content), mailtest.Password) {
			t.Errorf("the password is in %s: %v", file, err)
		}
	}
	must(t, os.Remove(filepath.Join(r.folder, "secret.key")))
	if r.w.KeyFault(t.Context()) == nil {
		t.Error("the loss of its key is not noticed")
	}
	_, err = r.w.SaveMail(t.Context(), catalog.MailSettings{})
	must(t, errors.Join(err, r.w.KeyFault(t.Context())))
}

func TestMailFlags(t *testing.T) {
	for address, want := range map[string]catalog.MailSettings{
		"smtp://ann:se%2Fcret@Mail.example": {MailServer: catalog.MailServer{Host: "mail.example", Port: 587, Security: "starttls", Username: "ann"}, Password: "se/cret"},
		"smtps://mail.example/":             {MailServer: catalog.MailServer{Host: "mail.example", Port: 465, Security: "tls"}},
		"smtp://[::1]:1025?tls=none":        {MailServer: catalog.MailServer{Host: "::1", Port: 1025, Security: "none"}},
	} {
		want.From = "qa@shop.example"
		if got, err := workspace.MailFlags(address, want.From); got != want || err != nil {
			t.Errorf("%s gave %+v, %v", address, got, err)
		}
	}
	for _, address := range []string{"mail.example", "smtp://ann:se/cret@mail.example", "smtp://ann:secret@mail.example?tls=none", "smtp://mail.example:70000", "smtp://ann@mail.example"} {
		if _, err := workspace.MailFlags(address, "qa@shop.example"); err == nil || strings.Contains(err.Error(), "cret") {
			t.Errorf("%s gave %v", address, err)
		}
	}
	if _, err := workspace.MailFlags("smtp://mail.example", ""); err == nil {
		t.Error("a server with no sender was taken")
	}
}
