package workspace

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"approxima/internal/catalog"
	"approxima/internal/llm"
)

// provider speaks Chat Completions, and passes on the key of each request.
func provider(t *testing.T, status int) (url string, keys chan string) {
	t.Helper()
	keys = make(chan string, 20)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		key := strings.TrimSpace(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer"))
		keys <- key
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(status)
		if status != http.StatusOK {
			fmt.Fprintf(w, `{"error": {"message": "not with %s"}}`, key)
			return
		}
		fmt.Fprint(w, `{"choices": [{"finish_reason": "stop", "message": {"role": "assistant", "content": "OK"}}]}`)
	}))
	t.Cleanup(server.Close)
	return server.URL, keys
}

func TestFlagsOutrankSettingsAndThoseTheEnvironment(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	inUse := func(want string) {
		t.Helper()
		state := got(b.ModelState(ctx))(t)
		holds(t, state.Source+" "+state.InUse, want)
		equal(t, got(b.Model(ctx))(t).Name(), state.InUse)
	}
	equal(t, got(b.Model(ctx))(t), nil)
	equal(t, got(b.ModelState(ctx))(t), catalog.ModelState{})
	b.env["ANTHROPIC_API_KEY"], b.env["OPENAI_API_KEY"] = "from-env", "from-env"
	inUse("environment openai/")
	got(b.SaveModel(ctx, catalog.ModelSettings{Model: "anthropic/small", URL: "https://api.anthropic.com/", Price: "1/0.1/5"}))(t)
	inUse("settings anthropic/small")
	equal(t, got(b.Model(ctx))(t).Priced(), true)
	b.options.Model = llm.Config{Model: "openai/large"}
	inUse("flag openai/large")
}

func TestModelSettingsAreChecked(t *testing.T) {
	b := newBench(t)
	for _, c := range []struct {
		field    string
		settings catalog.ModelSettings
	}{
		{"model", catalog.ModelSettings{Model: "acme/large"}}, {"model", catalog.ModelSettings{Key: "for nobody"}},
		{"url", catalog.ModelSettings{Model: "local/small"}}, {"url", catalog.ModelSettings{Model: "openai", URL: "https://a:b@models.test"}},
		{"key", catalog.ModelSettings{Model: "openai", Key: "a\nb"}}, {"price", catalog.ModelSettings{Price: "cheap"}},
	} {
		invalid(t, errorOf(b.SaveModel(t.Context(), c.settings)), c.field, "")
	}
	invalid(t, errorOf(b.TryModel(t.Context(), catalog.ModelSettings{})), "model", "no model")
}

func TestAKeyGoesOnlyWhereItWasMeantTo(t *testing.T) {
	b, ctx := newBench(t), t.Context()
	first, firstKeys := provider(t, http.StatusOK)
	second, secondKeys := provider(t, http.StatusOK)
	b.env["APPROXIMA_MODEL_KEY"], b.env["OPENAI_API_KEY"] = "from-env", "from-env"

	state := got(b.SaveModel(ctx, catalog.ModelSettings{Model: "local/small", URL: first, Key: "saved"}))(t)
	equal(t, []any{state.HasKey, state.Key}, []any{true, ""})
	equal(t, got(b.SaveModel(ctx, catalog.ModelSettings{Model: "local/large", URL: first}))(t).HasKey, true)
	holds(t, got(b.TryModel(ctx, catalog.ModelSettings{Model: "local/large", URL: first}))(t), "local/large answered")
	equal(t, <-firstKeys, "saved")
	got(b.TryModel(ctx, catalog.ModelSettings{Model: "local/large", URL: second}))(t)
	equal(t, <-secondKeys, "")

	elsewhere := catalog.ModelSettings{Model: "openai", URL: second}
	invalid(t, errorOf(b.TryModel(ctx, elsewhere)), "key", "only to the provider")
	state = got(b.SaveModel(ctx, elsewhere))(t)
	equal(t, []any{state.HasKey, state.InUse}, []any{false, ""})
	holds(t, state.Fault, "Enter a key")
	holds(t, errorOf(got(b.Model(ctx))(t).Start("", nil).Send(ctx, llm.Input{})).Error(), "Enter a key")
	equal(t, len(secondKeys), 0)

	b.options.Model.BaseURL = second
	got(b.TryModel(ctx, catalog.ModelSettings{Model: "local/large", URL: second}))(t)
	equal(t, <-secondKeys, "from-env")
}

func TestTryModelAsksOnceAndWordsTheRefusal(t *testing.T) {
	b := newBench(t)
	for status, want := range map[int]string{
		http.StatusUnauthorized: "refused the key", http.StatusNotFound: "does not know this model", http.StatusServiceUnavailable: "cannot be reached",
	} {
		url, keys := provider(t, status)
		err := errorOf(b.TryModel(t.Context(), catalog.ModelSettings{Model: "local/small", URL: url, Key: "sk-typed"}))
		refused(t, err, want)
		equal(t, []any{len(keys), strings.Contains(fmt.Sprint(err), "sk-typed")}, []any{1, false})
	}
	equal(t, got(b.ModelState(t.Context()))(t), catalog.ModelState{})
}
