package llm

import (
	"context"
	"net/http"
	"time"
)

// provider is what differs between providers, apart from the wire format.
type provider struct {
	name         string
	defaultModel string
	// keyVariables are read in order.
	keyVariables []string
	urlVariable  string
	defaultURL   string
	// sdkPaths are endings that the SDK adds to the base URL by itself.
	sdkPaths []string
	// barePath completes a base URL that has no path.
	barePath string
	// selfHosted servers need no key, and are slow rather than stuck.
	selfHosted bool
	connect    func(endpoint) (adapter, error)
}

// providers is in order of preference.
var providers = []provider{
	{
		name: "openai", defaultModel: "gpt-6.1-sol",
		keyVariables: []string{"OPENAI_API_KEY"},
		urlVariable:  "OPENAI_BASE_URL", defaultURL: "https://api.openai.com/v1",
		sdkPaths: []string{"/responses"}, barePath: "/v1",
		connect: connectOpenAI,
	},
	{
		name: "anthropic", defaultModel: "claude-sonnet-5-5",
		keyVariables: []string{"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"},
		urlVariable:  "ANTHROPIC_BASE_URL", defaultURL: "https://api.anthropic.com",
		sdkPaths: []string{"/v1/messages", "/v1"},
		connect:  connectAnthropic,
	},
	{
		name: "gemini", defaultModel: "gemini-4-hydrogen",
		keyVariables: []string{"GOOGLE_API_KEY", "GEMINI_API_KEY"},
		urlVariable:  "GOOGLE_GEMINI_BASE_URL", defaultURL: "https://generativelanguage.googleapis.com",
		sdkPaths: []string{"/v1beta", "/v1"},
		connect:  connectGemini,
	},
	{
		name:         "local",
		keyVariables: []string{"APPROXIMA_MODEL_KEY"},
		sdkPaths:     []string{"/chat/completions"}, barePath: "/v1",
		selfHosted: true,
		connect:    connectLocal,
	},
}

// The limits of one request. Output includes reasoning.
const (
	hostedTimeLimit   = 3 * time.Minute
	localTimeLimit    = 10 * time.Minute
	hostedOutputLimit = 16_384
	localOutputLimit  = 4096
)

// endpoint is what an adapter needs to reach one model.
type endpoint struct {
	model, baseURL   string
	key, keyVariable string
	client           *http.Client
}

// adapter speaks one provider's wire format.
type adapter interface {
	open(system string, tools []Tool) history
}

// history is one conversation in a provider's own types.
type history interface {
	// ask sends the history and a tidied input once, and leaves the history as
	// it was. Beside an error, the draft holds the usage that was billed.
	ask(ctx context.Context, input Input) (draft, error)
}

// draft is a reply that is not yet checked.
type draft struct {
	Reply
	// keep adds the input and the reply, with its calls as checked, to the history.
	keep func([]Call)
}
