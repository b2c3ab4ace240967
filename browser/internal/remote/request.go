package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"unicode"
)

const largestAnswer = 1 << 20

// client follows no redirect, which would take the address's tokens elsewhere.
var client = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// refusal is an answer that is not the one asked for.
type refusal struct {
	status int
	words  string
}

func (r *refusal) Error() string {
	said := fmt.Sprintf("it answered HTTP %d", r.status)
	if r.status == http.StatusUnauthorized || r.status == http.StatusForbidden {
		said += " (check the token, or the user and password, in its address)"
	}
	return strings.TrimSuffix(said+": "+r.words, ": ")
}

// refusalIn reads up to limit bytes of the body.
func refusalIn(response *http.Response, limit int) error {
	body, _ := io.ReadAll(io.LimitReader(response.Body, int64(limit))) // The status says enough.
	if len(body) == limit {
		// The last word may be part of a token, which no redactor would know.
		body = bytes.TrimRightFunc(body, func(sign rune) bool { return !unicode.IsSpace(sign) })
	}
	var answer struct{ Value struct{ Message string } }
	_ = json.Unmarshal(body, &answer) // Only a WebDriver server answers in this form.
	return &refusal{response.StatusCode, strings.TrimSpace(cmp.Or(answer.Value.Message, string(body)))}
}

// plain moves the user and password out of an address and into a header. Ours go to no other host, and never from TLS to plain text.
func (l *Link) plain(address *url.URL) (string, http.Header) {
	bare, header, user := *address, http.Header{}, address.User
	isSecure := func(u *url.URL) bool { return u.Scheme == "https" || u.Scheme == "wss" }
	if user == nil && address.Hostname() == l.address.Hostname() && (isSecure(address) || !isSecure(l.address)) {
		user = l.address.User
	}
	if user != nil {
		password, _ := user.Password()
		header.Set("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	// JSON that was typed as it is has signs that a request's line cannot hold.
	bare.User, bare.RawQuery = nil, strings.NewReplacer(" ", "%20", `"`, "%22", "{", "%7B", "}", "%7D").Replace(bare.RawQuery)
	return bare.String(), header
}

func (l *Link) call(ctx context.Context, method string, to *url.URL, body []byte, answer any) error {
	address, header := l.plain(to)
	request, err := http.NewRequestWithContext(ctx, method, address, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header = header
	request.Header.Set("Content-Type", "application/json; charset=utf-8")
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return refusalIn(response, largestAnswer)
	}
	if answer != nil && json.NewDecoder(io.LimitReader(response.Body, largestAnswer)).Decode(answer) != nil {
		return &refusal{response.StatusCode, "this is neither a browser's debugging port nor a WebDriver server"}
	}
	return nil
}

func (l *Link) briefly(method string, to *url.URL) error {
	ctx, cancel := context.WithTimeout(context.Background(), answerTime)
	defer cancel()
	return l.call(ctx, method, to, nil, nil)
}

// withoutAddress drops the address that net/http puts in its errors.
func withoutAddress(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
