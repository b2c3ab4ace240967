package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// keepAlive is well below the time after which servers end a session that got no WebDriver command.
const keepAlive = 30 * time.Second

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
