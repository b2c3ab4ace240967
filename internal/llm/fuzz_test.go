package llm

import (
	"net/http"
	"strings"
	"testing"
	"unicode"

	"github.com/tidwall/gjson"
)

// FuzzFailuresAndPrices covers what is read here and not by a provider's SDK.
func FuzzFailuresAndPrices(f *testing.F) {
	f.Add(uint16(429), `{"error":{"message":"slow down, sk-0123","details":[{"retryDelay":"17s"}]}}`, "Wed, 21 Oct 2026 07:28:00 GMT")
	f.Add(uint16(500), `{"code":"invalid_prompt","type":"a"}`, "1e3")
	f.Add(uint16(302), "<html>\x1b[2J", "$2/0.10/10")
	m := &model{name: "local/a", endpoint: endpoint{key: "sk-0123"}}
	f.Fuzz(func(t *testing.T, status uint16, body, typed string) {
		for _, failure := range []*fault{classify(int(status), []byte(body)), classifyInner(gjson.Parse(body))} {
			if message := m.explain(failure).Message; strings.Contains(message, m.key) || strings.ContainsFunc(message, unicode.IsControl) || len(message) > 2000 {
				t.Fatalf("%q is explained as %q", body, message)
			}
		}
		if wait := retryAfter(http.Header{"Retry-After": {typed}}, []byte(body)); wait < 0 {
			t.Fatalf("%q and %q ask for a wait of %v", typed, body, wait)
		}
		if price, err := ParsePrice(typed); err == nil {
			cost := tariff{Price: price}.cost(Usage{Input: 2, Cached: 1, Output: 1})
			if isInRange := cost >= 0 && cost < 1; !isInRange {
				t.Fatalf("at %q, three tokens cost %v", typed, cost)
			}
		}
	})
}
