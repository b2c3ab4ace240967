package demo

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestBadInputIsExplainedAndKeepsTheCart(t *testing.T) {
	const details = "name=Ann&email=ann@example.com&address=Here&country=Japan"
	for _, test := range []struct {
		path, form string
		status     int
		message    string
	}{
		{"/cart/add", "product=sofa", 404, "Page not found"},
		{"/cart/quantity", "product=desk-lamp&quantity=0", 422, "Choose a quantity from 1 to 99"},
		{"/cart/quantity", "product=desk-lamp&quantity=100", 422, "Choose a quantity from 1 to 99"},
		{"/cart/quantity", "product=desk-lamp&quantity=two", 422, "Choose a quantity from 1 to 99"},
		{"/cart/coupon", "code=" + strings.Repeat("x", mostFormBytes), 400, "too large"},
		{"/checkout", "name=+&" + details, 422, "Enter your name"},
		{"/checkout", "email=ann&" + details, 422, "Enter a valid email"},
		{"/checkout", "country=Atlantis&" + details, 422, "Choose a country"},
		{"/checkout", "address=" + strings.Repeat("x", 201) + "&" + details, 422, "at most 200 characters"},
	} {
		for _, options := range []Options{{}, {Redesign: true}} {
			v := newVisitor(t, serve(t, options))
			v.post("/cart/add", "product=desk-lamp")
			v.post(test.path, test.form)
			if v.status != test.status || !v.shows(test.message) {
				t.Errorf("%s %.40s: got %d, want %d and %q", test.path, test.form, v.status, test.status, test.message)
			}
			if v.open("/cart"); !v.shows("Total $48.00") {
				t.Errorf("%s %.40s changed the cart", test.path, test.form)
			}
		}
	}
}

func TestOrdersBelongToTheirSession(t *testing.T) {
	base := serve(t, Options{})
	buyer, stranger := newVisitor(t, base), newVisitor(t, base)
	buyer.post("/cart/add", "product=oak-stool")
	buyer.post("/checkout", "name=<b>Ann</b>&email=ann@example.com&address=Here&country=Japan")
	if !buyer.shows("Order 1042 for <b>Ann</b>") {
		t.Errorf("the confirmation reads %q", squeezed(buyer.page.Selection))
	}
	if buyer.open("/checkout"); !buyer.shows("Your cart is empty") {
		t.Error("the order left the cart full")
	}
	for _, path := range []string{"/orders/1041", "/orders/1042", "/orders/1042/receipt"} {
		if stranger.open(path); stranger.status != http.StatusNotFound {
			t.Errorf("a stranger got %d from %s", stranger.status, path)
		}
	}
	if stranger.open("/orders"); stranger.url.Path != "/sign-in" {
		t.Errorf("a stranger reached %s", stranger.url.Path)
	}
}

func TestSearch(t *testing.T) {
	v := newVisitor(t, serve(t, Options{}))
	for query, want := range map[string]string{
		"q=LAMP": "Desk lampFloor lamp", "q=lamp+linen": "Floor lamp", "q=lamp&category=Decor": "",
		"category=Decor&sort=cheap": "Stoneware mugGlass vaseWall clock",
	} {
		if v.open("/?" + query); v.page.Find(".card h2").Text() != want {
			t.Errorf("%s lists %q, want %q", query, v.page.Find(".card h2").Text(), want)
		}
	}
}

func TestPagesLoadOnlyTheShopsOwnFiles(t *testing.T) {
	for _, options := range []Options{{}, {Redesign: true}} {
		v := newVisitor(t, serve(t, options))
		v.open("/")
		for _, element := range v.page.Find("link, [src]").EachIter() {
			path := element.AttrOr("src", element.AttrOr("href", ""))
			if !strings.HasPrefix(path, "/static/") {
				t.Fatalf("the page loads %s", path)
			}
			if v.open(path); v.status != http.StatusOK {
				t.Errorf("%s: %d", path, v.status)
			}
		}
	}
}

func TestScriptIsAnsweredInJSON(t *testing.T) {
	request := httptest.NewRequest(http.MethodPost, "/cart/add?product=wall-clock", nil)
	request.Header.Set("Accept", "application/json")
	answer := httptest.NewRecorder()
	Handler(Options{}).ServeHTTP(answer, request)
	if want := `{"count":1,"message":"Wall clock added to your cart"}` + "\n"; answer.Body.String() != want {
		t.Errorf("got %s", answer.Body)
	}
}

func TestIdlestSessionIsForgotten(t *testing.T) {
	all := newSessions()
	start := func() (*http.Request, *session) {
		answer := httptest.NewRecorder()
		started := all.of(answer, httptest.NewRequest(http.MethodPost, "/", nil))
		again := httptest.NewRequest(http.MethodGet, "/", nil)
		again.Header.Set("Cookie", strings.Split(answer.Header().Get("Set-Cookie"), ";")[0])
		return again, started
	}
	busyRequest, busy := start()
	idleRequest, idle := start()
	for range mostSessions {
		start()
		if all.of(nil, busyRequest) != busy {
			t.Fatal("a session in use was forgotten")
		}
	}
	if len(all.byID) != mostSessions || all.of(nil, idleRequest) == idle {
		t.Errorf("%d sessions are kept, want %d without the idlest", len(all.byID), mostSessions)
	}
}
