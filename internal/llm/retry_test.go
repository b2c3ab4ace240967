package llm

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestFailuresAreNamed(t *testing.T) {
	cases := []struct {
		status   int
		body     string
		kind     Kind
		requests int
		mend     string
	}{
		{401, `{"error":{"message":"Incorrect key test-k***9a"}}`, BadKey, 1, "_KEY"},
		{400, `{"error":{"details":[{"reason":"API_KEY_INVALID"}]}}`, BadKey, 1, "_KEY"},
		{403, `{"error":{"message":"Not in your region"}}`, BadKey, 1, "Not in your region"},
		{402, ``, Quota, 1, "add credit"},
		{429, `{"error":{"code":"insufficient_quota"}}`, Quota, 1, "add credit"},
		{429, `{"error":{"code":"project_spend_limit_exceeded"}}`, Quota, 1, "add credit"},
		{429, `{"error":{"details":{"error_code":"enforced_spend_limit_reached"}}}`, Quota, 1, "add credit"},
		{400, `{"error":{"message":"Your credit balance is too low"}}`, Quota, 1, "add credit"},
		{429, `{"error":{"details":[{"violations":[{"quotaId": "RequestsPerDayPerProject"}]}]}}`, Quota, 1, "add credit"},
		{429, `{"error":{"message":"You exceeded your current quota","details":[{"violations":[{"quotaId":"RequestsPerMinute"}]}]}}`, Unavailable, 5, "after 5 attempts"},
		{529, `{"error":{"message":"Overloaded"}}`, Unavailable, 5, "HTTP 529: Overloaded"},
		{502, `<html>Bad gateway</html>`, Unavailable, 5, "Bad gateway"},
		{400, `{"error":{"code":"context_length_exceeded"}}`, ContextFull, 1, "larger context"},
		{400, `{"error":{"message":"prompt is too long: 9 tokens > 8"}}`, ContextFull, 1, "larger context"},
		{400, `{"error":{"message":"The input token count (9) exceeds the maximum"}}`, ContextFull, 1, "larger context"},
		{400, `{"error":{"type":"exceed_context_size_error"}}`, ContextFull, 1, "larger context"},
		{413, ``, ContextFull, 1, "larger context"},
		{400, `{"error":{"code":"invalid_prompt"}}`, Refused, 1, "reword"},
		{404, `{"error":"no such model"}`, Rejected, 1, "check the model's name"},
		{400, `{"error":{"message":"Corrupted thought signature."}}`, Rejected, 2, "Corrupted"},
		{500, `{"error":{"message":"tools param requires --jinja flag"}}`, Rejected, 1, "--jinja"},
		{500, `{"error":{"message":"Failed to parse tool call arguments as JSON"}}`, Malformed, 2, "can call tools"},
	}
	eachWire(t, func(t *testing.T, w wire) {
		for _, c := range cases {
			s := serve(t, w, slices.Repeat([]any{raw{status: c.status, body: c.body}}, 20)...)
			_, failure := mustFail(t, s.start(t), words("Go"), c.kind)
			wantRequests(t, s, c.requests)
			if failure.Status != c.status || !strings.Contains(failure.Message, c.mend) || strings.Contains(failure.Message, "test-k") {
				t.Errorf("%d %s gave %+v", c.status, c.body, failure)
			}
		}
	})
}

func TestMessagesAreOneSafeLine(t *testing.T) {
	s := serve(t, openAIWire, failed(400, "Bad\r\n\x1b[2Jheader "+testKey+strings.Repeat(" long", 1000)))
	_, failure := mustFail(t, s.start(t), words("Go"), Rejected)
	if !strings.Contains(failure.Message, "Bad [2Jheader [key] long") || len(failure.Message) > 500 {
		t.Errorf("got %q", failure.Message)
	}
}

func TestPausesGrowAndVary(t *testing.T) {
	var firsts []time.Duration
	eachWire(t, func(t *testing.T, w wire) {
		hangUp := http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
		s := serve(t, w, hangUp, failed(500, ""), failed(429, ""), failed(503, ""), done)
		mustSend(t, s.start(t), words("Go"))
		if len(s.pauses) != 4 {
			t.Fatalf("paused for %v", s.pauses)
		}
		for i, pause := range s.pauses {
			if middle := time.Second << i; pause < middle/2 || pause > middle*3/2 {
				t.Errorf("pause %d is %s", i+1, pause)
			}
		}
		firsts = append(firsts, s.pauses[0])
	})
	if len(slices.Compact(firsts)) == 1 {
		t.Errorf("the pauses %v have no jitter", firsts)
	}
}

func TestRetryAfterIsAMinimum(t *testing.T) {
	dated := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Date", "Mon, 01 Jan 2001 10:00:00 GMT")
		w.Header().Set("Retry-After", "Mon, 01 Jan 2001 10:00:30 GMT")
		w.WriteHeader(http.StatusServiceUnavailable)
	})
	eachWire(t, func(t *testing.T, w wire) {
		for want, limited := range map[time.Duration]any{
			60 * time.Second: raw{status: 429, retryAfter: "60"},
			30 * time.Second: dated,
			17 * time.Second: raw{status: 429, body: `{"error":{"details":[{"links":[]},{"retryDelay":"17s"}]}}`},
			0:                raw{status: 429, retryAfter: "soon"},
		} {
			s := serve(t, w, limited, done)
			mustSend(t, s.start(t), words("Go"))
			if len(s.pauses) != 1 || s.pauses[0] <= want || s.pauses[0] > want+2*time.Second {
				t.Errorf("paused for %v, want a little over %s", s.pauses, want)
			}
		}
		for _, tooLong := range []string{"61", "1e300"} {
			s := serve(t, w, raw{status: 429, retryAfter: tooLong}, done)
			if _, failure := mustFail(t, s.start(t), words("Go"), Unavailable); !strings.Contains(failure.Message, "over the limit of 1m0s") {
				t.Error(failure)
			}
		}
	})
}

func TestSlowRequestsEnd(t *testing.T) {
	stall := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	eachWire(t, func(t *testing.T, w wire) {
		s := serve(t, w, stall, stall, stall)
		m := mustNew(t, s.config())
		m.timeLimit = 20 * time.Millisecond
		_, failure := mustFail(t, m.Start(testSystem, testTools), words("Go"), Unavailable)
		// A slow local server would only be slowed further by the same request again.
		if resends := map[bool]int{true: 0, false: 1}[m.selfHosted]; len(s.pauses) != resends || !strings.Contains(failure.Message, "no reply within 20ms") {
			t.Errorf("got %v after %d resends", failure, len(s.pauses))
		}
	})
}

func TestCancellingEndsARequest(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		ctx, cancel := context.WithCancel(t.Context())
		s := serve(t, w, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			cancel()
			<-r.Context().Done()
		}))
		if _, err := s.start(t).Send(ctx, words("Go")); !errors.Is(err, context.Canceled) || len(s.pauses) > 0 {
			t.Fatalf("got %v after the pauses %v", err, s.pauses)
		}
	})
}

func TestRedirectsDoNotCarryTheKeyAway(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		elsewhere := serve(t, w, done)
		s := serve(t, w, http.HandlerFunc(http.RedirectHandler(elsewhere.URL+w.path, http.StatusTemporaryRedirect).ServeHTTP))
		mustFail(t, s.start(t), words("Go"), Rejected)
		wantRequests(t, elsewhere, 0)
	})
}
