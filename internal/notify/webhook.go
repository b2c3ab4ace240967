package notify

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
)

const (
	maxAnswer = 4 << 10
	// chatLines is how many runs of each section the text names.
	chatLines = 5
)

var webhookClient = &http.Client{
	Timeout:       attemptTimeLimit,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, MaxResponseHeaderBytes: 64 << 10},
}

// payload is an event of Standard Webhooks, and a message of Slack.
type payload struct {
	Type      string    `json:"type"`
	Timestamp time.Time `json:"timestamp"`
	Data      summary   `json:"data"`
	Text      string    `json:"text"`
	// UnfurlLinks is false, which keeps Slack from fetching the links.
	UnfurlLinks bool `json:"unfurl_links"`
}

func (n *Notifier) post(ctx context.Context, address string, key []byte, id string, told summary) error {
	event := payload{Type: "suite.ended", Timestamp: told.EndedAt, Data: told, Text: chatText(told)}
	if told.Test {
		event.Type = "suite.test"
	}
	body, err := json.Marshal(event)
	if err != nil {
		return err
	}
	signer, err := standardwebhooks.NewWebhookRaw(key)
	if err != nil {
		return err
	}
	now := n.now()
	signature, err := signer.Sign(id, now, body)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewReader(body))
	if err != nil {
		return refusal{words: "The webhook is not an address."}
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Approxima")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	response, err := webhookClient.Do(request)
	if err != nil {
		return refusal{words: unreached(err)}
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode/100 == 2 {
		return nil
	}
	return refusalOf(response, address, n.now())
}

// unreached has words of its own, since those of err hold the address.
func unreached(err error) string {
	failure, ofNetwork := errors.AsType[net.Error](err)
	switch {
	case errors.As(err, new(*net.DNSError)):
		return "The name of the webhook's host was not found."
	case ofNetwork && failure.Timeout():
		return fmt.Sprintf("The receiver did not answer within %s.", attemptTimeLimit)
	case errors.Is(err, syscall.ECONNREFUSED):
		return "The receiver refused the connection."
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return "The receiver's certificate is not trusted, has expired or is for another name."
	default:
		return "The receiver could not be reached, or broke off the connection."
	}
}

// errorCode matches such answers as Slack's "no_service". Any other is left out, since it may repeat the address.
var errorCode = regexp.MustCompile(`^[a-z_]{1,50}$`)

func refusalOf(response *http.Response, address string, now time.Time) refusal {
	status := response.StatusCode
	refused := refusal{
		words: strings.TrimSpace(fmt.Sprintf("The receiver answered %d %s", status, http.StatusText(status))),
		final: status < http.StatusInternalServerError && status != http.StatusRequestTimeout && status != http.StatusTooEarly && status != http.StatusTooManyRequests,
	}
	answer, _ := io.ReadAll(io.LimitReader(response.Body, maxAnswer)) // The status says enough.
	if code := string(bytes.TrimSpace(answer)); errorCode.MatchString(code) && !strings.Contains(address, code) {
		refused.words += ": " + code
	}
	if refused.words += "."; status/100 == 3 {
		refused.words += " Redirects are not followed, so give the final address."
	}
	asked := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(asked, 10, 32); err == nil {
		refused.wait = time.Duration(seconds) * time.Second
	} else if at, err := http.ParseTime(asked); err == nil {
		refused.wait = at.Sub(now)
	}
	return refused
}

// asChatText escapes the three characters of Slack's mentions and links. A zero-width
// space keeps it, and the chats that copy its webhooks, from finding either in bare text.
var asChatText = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@\u200b", "://", ":\u200b//", "](", "]\u200b(").Replace

func chatText(told summary) string {
	link := func(address, label string) string { return "<" + address + "|" + asChatText(label) + ">" }
	lines := []string{"*" + told.Verdict() + ":* " + link(told.URL, told.Title()), asChatText(told.Lead())}
	for _, section := range told.Sections() {
		lines = append(lines, fmt.Sprintf("*%s (%d)*", section.Heading, section.Total))
		section.Runs = section.Runs[:min(len(section.Runs), chatLines)]
		for _, run := range section.Runs {
			line := "• " + link(run.URL, run.Name) + ": " + run.Word()
			if run.Step != "" {
				line += " at “" + asChatText(short(run.Step, nameLetters)) + "”"
			}
			if run.Reason != "" {
				line += ". " + asChatText(run.Reason)
			}
			lines = append(lines, line)
		}
		if more := section.More(); more > 0 && len(section.Runs) > 0 {
			lines = append(lines, fmt.Sprintf("and %d more", more))
		}
	}
	return strings.Join(lines, "\n")
}
