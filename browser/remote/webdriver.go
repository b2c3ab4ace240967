package remote

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"
)

const (
	largestAnswer = 1 << 20
	// keepAlive is well below the time after which servers end a session that got no WebDriver command.
	keepAlive = 30 * time.Second
)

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

func refusalIn(response *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(response.Body, largestAnswer)) // The status says enough.
	var answer struct{ Value struct{ Message string } }
	_ = json.Unmarshal(body, &answer) // Only a WebDriver server answers in this form.
	return &refusal{response.StatusCode, strings.TrimSpace(cmp.Or(answer.Value.Message, string(body)))}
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
		return refusalIn(response)
	}
	if answer != nil && json.NewDecoder(io.LimitReader(response.Body, largestAnswer)).Decode(answer) != nil {
		return &refusal{response.StatusCode, "this is neither a browser's debugging port nor a WebDriver server"}
	}
	return nil
}

// sessionRequest takes the user's capabilities out of the address, and adds ours to them.
func sessionRequest(address url.URL, arguments []string) (*url.URL, []byte, error) {
	var wanted map[string]any
	query := address.Query()
	if query.Has("capabilities") {
		if json.Unmarshal([]byte(query.Get("capabilities")), &wanted) != nil {
			return nil, nil, errors.New("the capabilities in its address are no JSON object")
		}
		query.Del("capabilities")
		address.RawQuery = query.Encode()
	}
	if wanted == nil {
		wanted = map[string]any{}
	}
	// Left to itself, the driver would dismiss a dialog that a journey is about to answer.
	for key, value := range map[string]string{"browserName": "chrome", "unhandledPromptBehavior": "ignore"} {
		if wanted[key] == nil {
			wanted[key] = value
		}
	}
	key := "goog:chromeOptions"
	if strings.Contains(strings.ToLower(fmt.Sprint(wanted["browserName"])), "edge") {
		key = "ms:edgeOptions"
	}
	options, _ := wanted[key].(map[string]any)
	if options == nil {
		options = map[string]any{}
	}
	all := []any{}
	for _, argument := range arguments {
		all = append(all, argument)
	}
	theirs, _ := options["args"].([]any)
	options["args"], wanted[key] = append(all, theirs...), options
	body, err := json.Marshal(map[string]any{"capabilities": map[string]any{"alwaysMatch": wanted}})
	return address.JoinPath("session"), body, err
}

type driverOptions struct{ DebuggerAddress string }

func (l *Link) connectByWebDriver(ctx context.Context, wishes Wishes) error {
	sessions, request, err := sessionRequest(*l.address, wishes.Arguments)
	if err != nil {
		return err
	}
	var answer struct {
		Value struct {
			SessionID    string
			Capabilities struct {
				CDP    any           `json:"se:cdp"`
				Chrome driverOptions `json:"goog:chromeOptions"`
				Edge   driverOptions `json:"ms:edgeOptions"`
			}
		}
	}
	err = l.call(ctx, http.MethodPost, sessions, request, &answer)
	if id := answer.Value.SessionID; id != "" {
		l.session = sessions.JoinPath(url.PathEscape(id))
	} else if err == nil {
		err = errors.New("it made no WebDriver session")
	}
	if err != nil {
		return err
	}
	given := answer.Value.Capabilities
	if endpoint, _ := given.CDP.(string); endpoint != "" {
		err = l.dialGrid(ctx, endpoint)
	} else {
		err = l.dialDebugger(ctx, cmp.Or(given.Chrome.DebuggerAddress, given.Edge.DebuggerAddress))
	}
	if err != nil {
		return fmt.Errorf("its session's DevTools were not reached: %w", withoutAddress(err))
	}
	go l.every(keepAlive, func() {
		_ = l.briefly(http.MethodGet, l.session.JoinPath("timeouts")) // A session that has ended shows as a lost connection.
	})
	return nil
}

func (l *Link) dialGrid(ctx context.Context, endpoint string) error {
	told, err := url.Parse(endpoint)
	if err != nil {
		return errors.New("its se:cdp is no address")
	}
	try := func(address *url.URL) error {
		ctx, cancel := context.WithTimeout(ctx, answerTime)
		defer cancel()
		return l.dial(ctx, address)
	}
	if err = try(l.fromHere(told)); err == nil || !strings.HasSuffix(told.Path, "/se/cdp") {
		return err
	}
	// A Grid in a container or behind a proxy names an address that only it can reach, and serves the same at ours.
	viaHub := l.session.JoinPath("se", "cdp")
	viaHub.Scheme = socketScheme(viaHub)
	return try(viaHub)
}

func (l *Link) dialDebugger(ctx context.Context, host string) error {
	if host == "" {
		return errors.New("it gave neither se:cdp nor a debuggerAddress; only Chrome, Chromium and Edge can be used")
	}
	endpoint, err := l.discover(ctx, l.fromHere(&url.URL{Scheme: "http", Host: host}))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	return l.dial(ctx, endpoint)
}

func (l *Link) briefly(method string, to *url.URL) error {
	ctx, cancel := context.WithTimeout(context.Background(), answerTime)
	defer cancel()
	return l.call(ctx, method, to, nil, nil)
}

// endSession tries twice, since a session that is left costs money.
func (l *Link) endSession() (err error) {
	for tries := 0; l.session != nil && tries < 2; tries++ {
		err = l.briefly(http.MethodDelete, l.session)
		if refused, ok := errors.AsType[*refusal](err); err == nil || ok && refused.status == http.StatusNotFound {
			return nil
		}
	}
	return err
}

// withoutAddress drops the address that net/http puts in its errors.
func withoutAddress(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
