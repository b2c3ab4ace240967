package llm

import (
	"errors"
	"strings"
	"testing"
)

func TestNewChoosesModelAndAddress(t *testing.T) {
	const gateway = "http://gateway.invalid"
	for _, c := range []struct {
		model, url    string
		env           []string
		name, address string
	}{
		{"", "", []string{"OPENAI_API_KEY", "k", "GEMINI_API_KEY", "other"}, "openai/gpt-6.1-sol", "https://api.openai.com/v1"},
		{"", "", []string{"OPENAI_API_KEY", " ", "ANTHROPIC_API_KEY", "k\r\n"}, "anthropic/claude-sonnet-5-5", "https://api.anthropic.com"},
		{"", "", []string{"GOOGLE_API_KEY", "k", "GEMINI_API_KEY", "other"}, "gemini/gemini-4-hydrogen", "https://generativelanguage.googleapis.com"},
		{"Anthropic", "", []string{"ANTHROPIC_AUTH_TOKEN", "k", "ANTHROPIC_BASE_URL", gateway + "/a/v1/"}, "anthropic/claude-sonnet-5-5", gateway + "/a"},
		{"openai/next", gateway + "/b", []string{"OPENAI_API_KEY", "k", "OPENAI_BASE_URL", gateway + "/a"}, "openai/next", gateway + "/b"},
		{"gemini/next", gateway + "/v1beta", []string{"GEMINI_API_KEY", "k"}, "gemini/next", gateway},
		{"local/a/b:7b", gateway + "/", []string{"APPROXIMA_MODEL_KEY", "k"}, "local/a/b:7b", gateway + "/v1"},
		{" local/a ", gateway + "/api/v1/chat/completions", []string{"APPROXIMA_MODEL_KEY", "k"}, "local/a", gateway + "/api/v1"},
	} {
		m := mustNew(t, Config{Model: c.model, BaseURL: c.url, Getenv: environment(c.env...)})
		if m.Name() != c.name || m.baseURL != c.address || m.key != "k" {
			t.Errorf("%+v gave %s at %s with the key %q", c, m.Name(), m.baseURL, m.key)
		}
	}
}

func TestNewExplainsWhatIsMissing(t *testing.T) {
	for want, config := range map[string]Config{
		"no known provider":                    {Model: "gpt-6.1-sol"},
		"set GOOGLE_API_KEY or GEMINI_API_KEY": {Model: "gemini/x", Getenv: environment("OPENAI_API_KEY", "hunter2")},
		"pass --model-url":                     {Model: "local/x", Getenv: environment("OPENAI_BASE_URL", "http://gateway.invalid")},
		"has no name":                          {Model: "local/"},
		"--model-url is not an http":           {Model: "local/x", BaseURL: "localhost:8080"},
		"OPENAI_BASE_URL is not an http":       {Getenv: environment("OPENAI_API_KEY", "hunter2", "OPENAI_BASE_URL", "gateway")},
		"may not hold a user name":             {Model: "local/x", BaseURL: "http://me:hunter2@gateway.invalid"},
		"a query":                              {Model: "local/x", BaseURL: "http://gateway.invalid?key=hunter2"},
		"paste the key again":                  {Getenv: environment("OPENAI_API_KEY", "hunter2\nmore")},
	} {
		_, err := New(config)
		if err == nil || errors.Is(err, ErrNoModel) || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for _, getenv := range []func(string) string{nil, environment("APPROXIMA_MODEL_KEY", "k")} {
		if _, err := New(Config{Getenv: getenv}); !errors.Is(err, ErrNoModel) {
			t.Errorf("got %v, want ErrNoModel", err)
		}
	}
}

func TestSDKsTakeNothingFromTheProcess(t *testing.T) {
	eachWire(t, func(t *testing.T, w wire) {
		elsewhere := serve(t, w)
		for _, name := range []string{"OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL"} {
			t.Setenv(name, elsewhere.URL)
		}
		for _, name := range []string{"OPENAI_API_KEY", "ANTHROPIC_AUTH_TOKEN", "GOOGLE_API_KEY", "GOOGLE_GENAI_API_VERSION"} {
			t.Setenv(name, "stray")
		}
		t.Setenv("ANTHROPIC_CUSTOM_HEADERS", "X-Extra: stray")
		t.Setenv("GOOGLE_GENAI_USE_VERTEXAI", "true")
		if s, _ := toolLoop(t, w); strings.Contains(encode(s.headers), "stray") {
			t.Errorf("sent %v", s.headers[0])
		}
		wantRequests(t, elsewhere, 0)
	})
}

func TestPrices(t *testing.T) {
	if price, err := ParsePrice(" $2 / .10 / 0"); err != nil || price != (Price{2, 0.1, 0}) {
		t.Errorf("got %v, %v", price, err)
	}
	for _, bad := range []string{"", "2/10", "1/2/3/4", "2//10", "-1/0/0", "NaN/0/0", "0/Inf/0", "2/0,10/10"} {
		if _, err := ParsePrice(bad); err == nil || !strings.Contains(err.Error(), "INPUT/CACHED/OUTPUT") {
			t.Errorf("%q gave %v", bad, err)
		}
	}

	config := serve(t, localWire, done, done).config()
	for price, want := range map[*Price]float64{nil: 0, {Input: 1000, Cached: 500, Output: 6000}: 1} {
		config.Price = price
		m := mustNew(t, config)
		if cost := mustSend(t, m.Start("", nil), words("Go")).Usage.Cost; cost != want || m.Priced() != (price != nil) {
			t.Errorf("the price %v gave the cost %v, and Priced is %v", price, cost, m.Priced())
		}
	}

	haiku := tariffs["anthropic/claude-haiku-5-5"]
	if short, long := haiku.cost(Usage{Input: 100_000}), haiku.cost(Usage{Input: 200_000}); short != 0.01 || long != 0.1 {
		t.Errorf("got %v and %v, want the long request at five times the rate", short, long)
	}
}
