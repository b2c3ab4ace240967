package remote

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"approxima/internal/journey"
)

const token = "tok-5501-9f3e7a"

// vendorForms are addresses without their scheme, in which HOST stands for the server.
var vendorForms = []string{
	"HOST?token=" + token,
	"HOST/chromium?stealth=true&token=" + token,
	"HOST/puppeteer?caps=" + url.QueryEscape(`{"browserstack.username":"ann","browserstack.accessKey":"`+token+`"}`),
	"HOST/puppeteer?capabilities=" + url.QueryEscape(`{"LT:Options":{"user":"ann","accessKey":"`+token+`"}}`),
	"HOST/puppeteer?caps=" + `{"name":"my test","accessKey":"` + token + `"}`,
	"HOST/" + token + "-long/cdp",
	"ann:" + token + "@HOST",
}

// service notes what it is asked.
type service struct {
	*httptest.Server
	mutex sync.Mutex
	asked []string
}

func serve(t *testing.T, answer http.HandlerFunc) *service {
	s := &service{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mutex.Lock()
		s.asked = append(s.asked, r.Method+" "+r.RequestURI)
		s.mutex.Unlock()
		answer(w, r)
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *service) at(scheme, form string) journey.RemoteBrowser {
	return journey.RemoteBrowser{Address: scheme + "://" + strings.Replace(form, "HOST", s.Listener.Addr().String(), 1)}
}

func (s *service) wasAsked(t *testing.T, want ...string) {
	t.Helper()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !slices.Equal(s.asked, want) {
		t.Errorf("it was asked %q, want %q", s.asked, want)
	}
}

func upgrade(w http.ResponseWriter, r *http.Request) {
	if conn, err := new(websocket.Upgrader).Upgrade(w, r, nil); err == nil {
		_ = conn.Close()
	}
}

func TestAWebsocketIsDialledAsItIs(t *testing.T) {
	for _, form := range vendorForms[1:4] {
		s := serve(t, upgrade)
		link, err := Dial(t.Context(), t.Context(), s.at("ws", form), Wishes{})
		if err != nil || link.Close() != nil {
			t.Fatal(err)
		}
		s.wasAsked(t, "GET "+strings.TrimPrefix(form, "HOST"))
	}
}

func TestAWebsocketOfAnEarlierStartIsExplained(t *testing.T) {
	stale := serve(t, http.NotFound).at("ws", "HOST/devtools/browser/old")
	if _, err := Dial(t.Context(), t.Context(), stale, Wishes{}); !strings.Contains(fmt.Sprint(err), "http://HOST:PORT") {
		t.Errorf("got %v", err)
	}
}

func TestNoRefusalGivesATokenAway(t *testing.T) {
	echo := func(w http.ResponseWriter, r *http.Request) {
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprint(w, "Refused: ", r.RequestURI, " ", r.URL.Query(), " ", r.Header.Get("Authorization"))
	}
	cutInTheToken := func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "Refused:"+strings.Repeat(" ", largestRefusal-len("Refused:")-10)+token+"-long", http.StatusUnauthorized)
	}
	gone := serve(t, echo)
	gone.Close()
	for s, want := range map[*service]string{serve(t, echo): "Refused:", serve(t, cutInTheToken): "HTTP 401", gone: "could not be used"} {
		for _, form := range vendorForms {
			for _, scheme := range []string{"ws", "http"} {
				_, err := Dial(t.Context(), t.Context(), s.at(scheme, form), Wishes{})
				if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), token[:8]) {
					t.Errorf("%s://%s: %v", scheme, form, err)
				}
			}
		}
	}
}

func TestAPlaceInAWebsocketsQueueIsGivenUpAtOnce(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	s := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel(errors.New("interrupted"))
		<-r.Context().Done()
	})
	if _, err := Dial(ctx, t.Context(), s.at("ws", "HOST"), Wishes{}); err == nil || !strings.HasSuffix(err.Error(), "interrupted") {
		t.Errorf("got %v", err)
	}
}

// grid makes the session "s1", with the capabilities that grant gives for a request, and answers its end with a status.
func grid(t *testing.T, ending int, grant func(host string, request gjson.Result) string) *service {
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		switch _, password, _ := r.BasicAuth(); {
		case password != token:
			w.WriteHeader(http.StatusUnauthorized)
		case r.Method == http.MethodPost:
			fmt.Fprintf(w, `{"value": {"sessionId": "s1", "capabilities": {%s}}}`, grant(r.Host, gjson.ParseBytes(body)))
		case r.Method == http.MethodDelete:
			http.Error(w, password, ending)
		case r.URL.Path == "/hub/session/s1/se/cdp":
			upgrade(w, r)
		default:
			http.NotFound(w, r)
		}
	})
}

const gridForm = "ann:" + token + "@HOST/hub"

func TestAGridBehindAProxyIsReachedAtItsHub(t *testing.T) {
	s := grid(t, http.StatusOK, func(host string, request gjson.Result) string {
		const want = `["140","chrome",["--ours","--theirs"]]`
		if got := request.Get(`capabilities.alwaysMatch.[browserVersion,browserName,goog?chromeOptions.args]`).Raw; got != want {
			t.Errorf("asked for %s", request.Raw)
		}
		return `"se:cdp": "ws://` + host + `/session/s1/se/cdp"`
	})
	wanted := "?capabilities=" + url.QueryEscape(`{"browserVersion":"140","goog:chromeOptions":{"args":["--theirs"]}}`)
	link, err := Dial(t.Context(), t.Context(), s.at("http", gridForm+wanted), Wishes{Arguments: []string{"--ours"}})
	if err != nil || errors.Join(link.Close(), link.Close()) != nil {
		t.Fatal(err)
	}
	s.wasAsked(t, "GET /hub/json/version"+wanted, "POST /hub/session", "GET /session/s1/se/cdp", "GET /hub/session/s1/se/cdp", "DELETE /hub/session/s1")
}

func TestASessionThatCannotBeUsedIsEnded(t *testing.T) {
	firefox := func(string, gjson.Result) string { return `"browserName": "firefox"` }
	s := grid(t, http.StatusOK, firefox)
	if _, err := Dial(t.Context(), t.Context(), s.at("http", gridForm), Wishes{}); err == nil || !strings.Contains(err.Error(), "only Chrome") {
		t.Errorf("got %v", err)
	}
	s.wasAsked(t, "GET /hub/json/version", "POST /hub/session", "DELETE /hub/session/s1")

	s = grid(t, http.StatusInternalServerError, firefox)
	if _, err := Dial(t.Context(), t.Context(), s.at("http", gridForm), Wishes{}); err == nil || !strings.Contains(err.Error(), "was not released") || strings.Contains(err.Error(), token) {
		t.Errorf("got %v", err)
	}
	s.wasAsked(t, "GET /hub/json/version", "POST /hub/session", "DELETE /hub/session/s1", "DELETE /hub/session/s1")
}
