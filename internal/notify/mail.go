package notify

import (
	"context"
	"crypto/tls"
	_ "embed" // for the templates
	"errors"
	"fmt"
	html "html/template"
	"net"
	"net/textproto"
	"strconv"
	"strings"
	text "text/template"

	"github.com/wneessen/go-mail"

	"approxima/internal/catalog"
	"approxima/internal/secret"
)

var (
	//go:embed mail.txt
	textSource string
	//go:embed mail.html
	htmlSource string

	textPart = text.Must(text.New("").Parse(textSource))
	htmlPart = html.Must(html.New("").Parse(htmlSource))
)

// TryMail sends a test at once, through settings that need not be saved or, given none, those in use.
func (n *Notifier) TryMail(ctx context.Context, settings catalog.MailSettings, to string) error {
	settings, err := n.options.Workspace.Mail(ctx, settings)
	if err != nil {
		return err
	}
	address, ok := catalog.EmailAddress(to)
	if !ok {
		return catalog.Invalid{"to": "Give the address to send the test to, such as qa@example.com."}
	}
	if err := n.sendMail(ctx, settings, catalog.NewID(), address, summary{Test: true, EndedAt: n.now(), URL: n.options.URL + "/settings"}); err != nil {
		return catalog.Refused(short(err.Error(), textLetters))
	}
	return nil
}

// compose gives every attempt the same Message-ID, by which a mailbox knows a repeat.
func (n *Notifier) compose(from, id, to string, told summary) (*mail.Msg, error) {
	message := mail.NewMsg(mail.WithNoDefaultUserAgent())
	sender, _ := catalog.EmailAddress(from)
	message.SetMessageIDWithValue(id + "@" + sender[strings.LastIndex(sender, "@")+1:])
	message.SetDateWithValue(n.now())
	message.Subject(told.Subject())
	message.SetGenHeader("Auto-Submitted", "auto-generated")
	return message, errors.Join(message.From(from), message.To(to),
		message.SetBodyTextTemplate(textPart, told), message.AddAlternativeHTMLTemplate(htmlPart, told))
}

func (n *Notifier) sendMail(ctx context.Context, settings catalog.MailSettings, id, to string, told summary) error {
	message, err := n.compose(settings.From, id, to, told)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, attemptTimeLimit)
	defer cancel()
	client, err := mailClient(ctx, settings)
	if err != nil {
		return err
	}
	// Once the server has taken the message, a fault in parting does not matter.
	if err = client.DialAndSendWithContext(ctx, message); message.IsDelivered() {
		return nil
	}
	if ctx.Err() != nil {
		return refusal{words: fmt.Sprintf("The mail server did not answer within %s. Check its port and security.", attemptTimeLimit)}
	}
	return mailRefusal(err, settings)
}

// mailClient's connection ends with ctx. The library itself heeds a context only while it dials.
func mailClient(ctx context.Context, settings catalog.MailSettings) (*mail.Client, error) {
	dial, policy := (&net.Dialer{}).DialContext, mail.NoTLS
	switch settings.Security {
	case catalog.StartTLS:
		policy = mail.TLSMandatory
	case catalog.ImplicitTLS:
		dial = (&tls.Dialer{}).DialContext
	}
	options := []mail.Option{
		mail.WithTLSPolicy(policy), mail.WithTimeout(2 * attemptTimeLimit), mail.WithoutNoop(),
		mail.WithDialContextFunc(func(context.Context, string, string) (net.Conn, error) {
			connection, err := dial(ctx, "tcp", net.JoinHostPort(settings.Host, strconv.Itoa(settings.Port)))
			if err == nil {
				context.AfterFunc(ctx, func() { _ = connection.Close() })
			}
			return connection, err
		}),
	}
	if settings.Username != "" {
		options = append(options, mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlain, mail.SMTPAuthLogin),
			mail.WithUsername(settings.Username), mail.WithPassword(settings.Password))
	}
	return mail.NewClient(settings.Host, options...)
}

// mailRefusal is final for a reply from 500 up, as SMTP has it.
func mailRefusal(err error, settings catalog.MailSettings) refusal {
	code := 0
	if reply, is := errors.AsType[*textproto.Error](err); is {
		code = reply.Code
	}
	words := strings.TrimPrefix(err.Error(), "dial failed: ")
	if unsent, is := errors.AsType[*mail.SendError](err); is {
		code = unsent.ErrorCode()
		words, _, _ = strings.Cut(unsent.Error(), ", affected ")
	}
	redactor := secret.NewRedactor()
	redactor.Add("SMTP_PASSWORD", settings.Password)
	return refusal{words: "The mail server did not take it: " + redactor.Redact(words), final: code >= 500}
}
