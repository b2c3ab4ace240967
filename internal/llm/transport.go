package llm

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const largestReply = 8 << 20

// transport turns every failed exchange into a *fault before an SDK sees it.
// The SDKs' own errors lose Retry-After or the body, each in its own way. It
// also keeps the client from following a redirect with the key.
type transport struct {
	// errorsInSuccess is for gateways that send their 200 before the model has answered.
	errorsInSuccess bool
}

func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, connectionFault(err)
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, largestReply+1))
	switch {
	case err != nil:
		return nil, connectionFault(err)
	case len(body) > largestReply:
		return nil, &fault{kind: Malformed, detail: fmt.Sprintf("the reply is larger than %d MiB", largestReply>>20)}
	case response.StatusCode >= http.StatusMultipleChoices:
		failure := classify(response.StatusCode, body)
		failure.retryAfter = retryAfter(response.Header, body)
		return nil, failure
	case !isJSONObject(body):
		return nil, &fault{kind: Malformed, detail: "the reply is not a JSON object: " + string(body)}
	}
	if t.errorsInSuccess {
		for _, path := range []string{"error", "choices.0.error"} {
			if inner := gjson.GetBytes(body, path); inner.IsObject() || inner.Str != "" {
				return nil, classifyInner(inner)
			}
		}
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	return response, nil
}

func connectionFault(err error) *fault {
	var untrusted *tls.CertificateVerificationError
	var notTLS tls.RecordHeaderError
	if errors.As(err, &untrusted) || errors.As(err, &notTLS) {
		return &fault{kind: Unavailable, detail: err.Error()}
	}
	return &fault{kind: Unavailable, retry: always, detail: err.Error()}
}

// Providers share no error codes, and some have none for these causes, so the
// patterns are matched against the whole body, in lower case.
const (
	badKeyWords  = `api_key_invalid|invalid_api_key|api key (not valid|expired)`
	quotaWords   = `insufficient_quota|credit_balance_exhausted|credit balance is too low|spend_limit_(exceeded|reached)|usage_limit_exceeded|specified (workspace )?api usage limits|"quotaid": *"[^"]*perday`
	contextWords = `context_length_exceeded|exceed_context_size|prompt is too long|maximum context length|exceeds? (the )?(available )?context|context size has been exceeded|input token count.* exceeds`
	refusalWords = `content_filter|content_policy_violation|invalid_prompt`
	// llama-server answers 500 to a tool call that it cannot parse, and to a request that it is not set up for.
	unparsedWords = `tool_use_failed|failed to parse (input|tool call)|error parsing tool call|does not match the expected`
	setupWords    = `--jinja|mmproj`
)

// classify names the failure that an error response describes.
func classify(status int, body []byte) *fault {
	lower := strings.ToLower(string(body))
	says := func(words string) bool { return regexp.MustCompile(words).MatchString(lower) }
	failure := &fault{kind: Rejected, status: status, detail: complaint(body)}
	switch {
	case status == http.StatusPaymentRequired, says(quotaWords):
		failure.kind = Quota
	case status == http.StatusUnauthorized, says(badKeyWords):
		// Providers quote part of the key in this message.
		failure.kind, failure.detail = BadKey, ""
	case status == http.StatusForbidden:
		failure.kind = BadKey
	case status == http.StatusTooManyRequests:
		failure.kind, failure.retry = Unavailable, always
	case status == http.StatusRequestEntityTooLarge, says(contextWords):
		failure.kind = ContextFull
	case says(refusalWords):
		failure.kind = Refused
	case says(unparsedWords):
		failure.kind = Malformed
	case says(setupWords):
	case says(`corrupted thought signature`):
		// Gemini sometimes says this of a sound signature.
		failure.retry = once
	case status == http.StatusRequestTimeout, status == http.StatusGatewayTimeout:
		failure.kind, failure.retry, failure.slow = Unavailable, always, true
	case status == http.StatusConflict, status >= http.StatusInternalServerError:
		failure.kind, failure.retry = Unavailable, always
	case status < http.StatusBadRequest:
		failure.detail = "redirects are not followed"
	}
	return failure
}

// classifyInner names an error that arrived inside a 200, by the status that it stands for.
func classifyInner(inner gjson.Result) *fault {
	code := inner.Get("code")
	status := int(code.Int())
	switch {
	case status >= 400 && status <= 599:
	case strings.Contains(code.Str+inner.Get("type").Str, "invalid"):
		status = http.StatusBadRequest
	default:
		status = http.StatusBadGateway
	}
	failure := classify(status, []byte(`{"error":`+inner.Raw+`}`))
	failure.status = http.StatusOK
	return failure
}

// complaint finds the sentence in an error body.
func complaint(body []byte) string {
	field := func(path string) string { return gjson.GetBytes(body, path).Str }
	return cmp.Or(field("error.message"), field("error"), field("message"), field("detail"), string(body))
}

// retryAfter is the wait that the provider asks for, or 0.
func retryAfter(header http.Header, body []byte) time.Duration {
	// Gemini puts it in the body, as "17s".
	inBody := gjson.GetBytes(body, "error.details.#.retryDelay|0").Str
	value := cmp.Or(header.Get("Retry-After"), strings.TrimSuffix(inBody, "s"))
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds > 0 {
		const year = 365 * 24 * 60 * 60
		return time.Duration(min(seconds, year) * float64(time.Second))
	}
	until, err := http.ParseTime(value)
	if err != nil {
		return 0
	}
	// The server's own clock, since ours may differ from it.
	now, err := http.ParseTime(header.Get("Date"))
	if err != nil {
		now = time.Now()
	}
	return max(until.Sub(now), 0)
}
