package browser_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"approxima/browser"
	"approxima/internal/journey"
	"approxima/internal/literal"
)

// visitor is a page with its log.
type visitor struct {
	*browser.Page
	t      *testing.T
	logged journal
	close  func()
}

// journal collects lines from any goroutine.
type journal struct {
	mu    sync.Mutex
	lines []string
}

func (j *journal) add(line string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lines = append(j.lines, line)
}

func (j *journal) take() []string {
	j.mu.Lock()
	defer j.mu.Unlock()
	lines := j.lines
	j.lines = nil
	return lines
}

func newVisitor(t *testing.T, setup journey.Setup) *visitor {
	t.Helper()
	v := &visitor{t: t}
	var err error
	v.Page, err = pool.Open(t.Context(), setup, func(event journey.Event) {
		if line, ok := event.(journey.NetworkLine); ok {
			v.logged.add(line.URL)
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	v.close = sync.OnceFunc(v.Close)
	t.Cleanup(v.close)
	return v
}

// try does a step that needs no model, and returns why it could not.
func (v *visitor) try(step string) string {
	v.t.Helper()
	op := journey.Op{Kind: journey.Open, Values: []string{step}}
	if !strings.Contains(step, "://") {
		plans, err := literal.Read(step)
		if err != nil || len(plans) == 0 {
			v.t.Fatalf("%s cannot be read: %v", step, err)
		}
		op = plans[0][0]
	}
	return v.Perform(v.t.Context(), []journey.Op{op}, 15*time.Second).Reason
}

func (v *visitor) do(steps ...string) {
	v.t.Helper()
	for _, step := range steps {
		if reason := v.try(step); reason != "" {
			v.t.Fatalf("%s: %s", step, reason)
		}
	}
}

const storingPage = `<!doctype html><link rel="icon" href="data:,"><body><script type="module">
const done = request => new Promise((resolve, reject) => { request.onsuccess = () => resolve(request.result); request.onerror = reject; });
const newKey = extractable => crypto.subtle.generateKey({ name: 'AES-GCM', length: 128 }, extractable, ['encrypt']);
const say = text => document.body.append(text + ' ');
if (location.pathname === '/in') {
  localStorage.theme = 'solarized-dark-high-contrast';
  localStorage.user = JSON.stringify({ email: 'ada.lovelace1815@example.com', id: '3f2b8c1e-9a4d-4e7b-8c2a-1d5e6f7a8b9c', access_token: 'local-token-7' + location.hostname });
  sessionStorage.length_ = location.hostname + '\ud800';
  const loop = { when: new Date(5), bytes: new Uint16Array([1, 2, 3]).subarray(1), buffer: new Uint8Array([9]).buffer, map: new Map([[1, new Set(['a'])]]),
    file: new File(['hi'], 'a.txt'), big: 7n, odd: [NaN, undefined, -0], key: await newKey(true), refreshToken: 'database-token-42' };
  loop.self = loop;
  const locked = await newKey(false), opening = indexedDB.open('app', 3);
  opening.onupgradeneeded = () => {
    const people = opening.result.createObjectStore('people', { keyPath: 'id', autoIncrement: true });
    people.createIndex('tags', 'tags', { multiEntry: true });
    people.put({ tags: ['x', 'y'] });
    const loose = opening.result.createObjectStore('loose');
    loose.put(loop, [new Date(1), 'k']);
    loose.put(locked, 'locked');
  };
  (await done(opening)).close();
  await navigator.serviceWorker.register('/worker.js').then(() => navigator.serviceWorker.ready);
  say('Stored');
} else if (location.pathname === '/out') {
  localStorage.clear(); sessionStorage.clear();
  await done(indexedDB.deleteDatabase('app'));
  say('Cleared');
} else if (location.pathname === '/hoard') {
  const opening = indexedDB.open('hoard');
  opening.onupgradeneeded = () => opening.result.createObjectStore('all').put('x'.repeat(9 << 20), 1);
  await done(opening);
  say('Stored');
} else if (!localStorage.length && !sessionStorage.length && !(await indexedDB.databases()).length) {
  say('Nothing kept');
} else {
  const db = await done(indexedDB.open('app')), store = name => db.transaction(name, 'readwrite').objectStore(name);
  const v = await done(store('loose').get([new Date(1), 'k']));
  say([history.length, localStorage.theme, sessionStorage.length_ === location.hostname + '\ud800', db.version, (await done(store('people').index('tags').get('y'))).id, await done(store('people').add({})),
    v.when.getTime(), v.bytes.join('+'), new Uint8Array(v.buffer), v.map.get(1).has('a'), v.file.name, await v.file.text(), typeof v.big, v.odd.map(String).join('+'), v.key.type, v.self === v].join(' '));
  db.close();
}
</script>`

func TestLoginIsSavedAndRestored(t *testing.T) {
	t.Parallel()
	var requests journal
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/worker.js" {
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, `onfetch = event => event.respondWith(fetch(event.request))`)
			return
		}
		requests.add(r.URL.Path)
		if r.URL.Path == "/in" {
			w.Header()["Set-Cookie"] = []string{
				"id=k3j5h2g8f9d0s7a6q1w4; HttpOnly; SameSite=Strict", "name=ada.lovelace.byron; Max-Age=600; Path=/show; SameSite=Lax",
				"__Host-part=1; Secure; Path=/; Partitioned; SameSite=None", "wide=1; Domain=idp.localhost",
			}
		}
		fmt.Fprint(w, storingPage)
	}))
	defer server.Close()
	app, provider := server.URL, strings.Replace(server.URL, "127.0.0.1", "idp.localhost", 1)
	save := func(v *visitor) (journey.Login, []string) {
		t.Helper()
		login, err := v.SaveLogin(t.Context())
		var state struct{ Cookies []json.RawMessage }
		if err != nil || json.Unmarshal(login.State, &state) != nil {
			t.Fatal(err)
		}
		var cookies []string
		for _, cookie := range state.Cookies {
			cookies = append(cookies, string(cookie))
		}
		return login, slices.Sorted(slices.Values(cookies))
	}

	first := newVisitor(t, journey.Setup{})
	first.do(provider+"/in", `I see "Stored"`, app+"/in", `I see "Stored"`)
	requests.take()
	login, cookies := save(first)
	if want := []string{"database-token-42", "k3j5h2g8f9d0s7a6q1w4", "local-token-7127.0.0.1", "local-token-7idp.localhost"}; !slices.Equal(login.Secrets, want) {
		t.Errorf("the secrets are %q, want %q", login.Secrets, want)
	}
	if left := browser.LeftOutOfLogin(login); len(left) != 2 || !strings.Contains(left[0], "not extractable, in the IndexedDB store app/loose") {
		t.Errorf("left out: %q", left)
	}
	first.do(`I see "Stored"`)

	second := newVisitor(t, journey.Setup{})
	if err := second.RestoreLogin(t.Context(), login); err != nil {
		t.Fatal(err)
	}
	if _, restored := save(second); len(cookies) != 7 || !slices.Equal(restored, cookies) {
		t.Errorf("the cookies are\n%s\nwant seven:\n%s", restored, cookies)
	}
	if sent := requests.take(); len(sent) > 0 {
		t.Errorf("saving and restoring asked for %q", sent)
	}
	const kept = ` solarized-dark-high-contrast true 3 1 2 5 2+3 9 true a.txt hi bigint NaN+undefined+0 secret true"`
	second.do(app+"/show", `I see "2`+kept, provider+"/show", `I see "3`+kept, app+"/out", `I see "Cleared"`, app+"/show", `I see "Nothing kept"`)
	second.close()
	if logged := second.logged.take(); len(logged) != 4 {
		t.Errorf("the log has %q", logged)
	}

	first.do(app+"/hoard", `I see "Stored"`)
	if _, err := first.SaveLogin(t.Context()); err == nil || !strings.Contains(err.Error(), "8 MiB") {
		t.Errorf("too large a login: %v", err)
	}
	for state, want := range map[string]string{`[`: "cannot be read", `{"origins":[{"origin":"file:///"}]}`: "no http or https origin"} {
		if err := first.RestoreLogin(t.Context(), journey.Login{State: []byte(state)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", state, err)
		}
	}
}
