package llm

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"
	"unicode"

	"approxima/internal/clock"
)

// Config chooses a model.
type Config struct {
	// Model is "PROVIDER/NAME". Empty picks the default model of the first
	// provider whose key is set.
	Model string
	// BaseURL replaces the provider's address. local/ needs it.
	BaseURL string
	// Key replaces the one in the provider's variable. Model must name the provider.
	Key string
	// NoRetries gives up at the first failure.
	NoRetries bool
	// Price replaces the listed price.
	Price *Price
	// Getenv reads keys and base URLs. With nil, none is set.
	Getenv func(string) string
	// Sleep waits between attempts. With nil, real time passes.
	Sleep func(context.Context, time.Duration) error
}

// New returns the configured model. It sends nothing.
func New(config Config) (Model, error) {
	setting := func(name string) string {
		if config.Getenv == nil || name == "" {
			return ""
		}
		return strings.TrimSpace(config.Getenv(name))
	}
	chosen, name, err := choose(strings.TrimSpace(config.Model), setting)
	if err != nil {
		return nil, err
	}
	m := &model{name: chosen.name + "/" + name, selfHosted: chosen.selfHosted, timeLimit: hostedTimeLimit, sleep: config.Sleep, noRetries: config.NoRetries}
	if m.selfHosted {
		m.timeLimit = localTimeLimit
	}
	if m.sleep == nil {
		m.sleep = clock.Sleep
	}
	m.tariff, m.priced = tariffs[m.name]
	if config.Price != nil {
		m.tariff, m.priced = tariff{Price: *config.Price}, true
	}

	m.endpoint = endpoint{model: name, client: &http.Client{Transport: transport{errorsInSuccess: m.selfHosted}}}
	m.key, m.keyVariable = chosen.key(setting)
	if config.Key != "" {
		m.key, m.keyVariable = config.Key, "the key in Settings"
	}
	if m.key == "" && !m.selfHosted {
		return nil, fmt.Errorf("%s needs a key: set %s", m.name, strings.Join(chosen.keyVariables, " or "))
	}
	if strings.ContainsFunc(m.key, func(r rune) bool { return r < ' ' || r >= unicode.MaxASCII }) {
		return nil, fmt.Errorf("%s holds a line break or another character that no key has: paste the key again", m.keyVariable)
	}
	if m.baseURL, err = chosen.address(strings.TrimSpace(config.BaseURL), setting); err != nil {
		return nil, fmt.Errorf("%s: %w", m.name, err)
	}
	if m.adapter, err = chosen.connect(m.endpoint); err != nil {
		return nil, fmt.Errorf("setting up %s: %w", m.name, err)
	}
	return m, nil
}

// DefaultURL is the address of the provider that model names, or "" if it has none.
func DefaultURL(model string) string {
	chosen, _, _ := choose(model, func(string) string { return "" })
	return chosen.defaultURL
}

// choose splits "PROVIDER/NAME" and fills in what is left out.
func choose(text string, setting func(string) string) (provider, string, error) {
	if text == "" {
		for _, p := range providers {
			if key, _ := p.key(setting); key != "" && !p.selfHosted {
				return p, p.defaultModel, nil
			}
		}
		return provider{}, "", ErrNoModel
	}
	prefix, name, _ := strings.Cut(text, "/")
	for _, p := range providers {
		if !strings.EqualFold(prefix, p.name) {
			continue
		}
		if name = cmp.Or(name, p.defaultModel); name == "" {
			return provider{}, "", fmt.Errorf("the model %q has no name: write %s/NAME, with the name that the server knows", text, p.name)
		}
		return p, name, nil
	}
	return provider{}, "", fmt.Errorf("the model %q names no known provider: write openai/NAME, anthropic/NAME, gemini/NAME, or local/NAME for any Chat Completions server", text)
}

// key returns the key and the variable that holds it, or should.
func (p provider) key(setting func(string) string) (key, variable string) {
	for _, variable := range p.keyVariables {
		if key := setting(variable); key != "" {
			return key, variable
		}
	}
	return "", p.keyVariables[0]
}

// address returns the base URL as the SDK wants it. Its errors do not repeat
// the URL, which may hold a password.
func (p provider) address(given string, setting func(string) string) (string, error) {
	const example = "such as http://127.0.0.1:8080/v1"
	source := "--model-url"
	if fromEnvironment := setting(p.urlVariable); given == "" && fromEnvironment != "" {
		given, source = fromEnvironment, p.urlVariable
	}
	if given = cmp.Or(given, p.defaultURL); given == "" {
		return "", fmt.Errorf("the server's address is missing: pass --model-url, %s", example)
	}
	address, err := url.Parse(given)
	if err != nil || address.Host == "" || (address.Scheme != "http" && address.Scheme != "https") {
		return "", fmt.Errorf("%s is not an http or https URL, %s", source, example)
	}
	if address.User != nil || strings.ContainsAny(given, "?#") {
		return "", fmt.Errorf("%s may not hold a user name, a query or a fragment: a key belongs in %s", source, p.keyVariables[0])
	}
	address.Path = strings.TrimRight(address.Path, "/")
	for _, ending := range p.sdkPaths {
		address.Path = strings.TrimSuffix(address.Path, ending)
	}
	address.Path = cmp.Or(address.Path, p.barePath)
	return address.String(), nil
}

type model struct {
	endpoint
	name       string
	adapter    adapter
	selfHosted bool
	tariff     tariff
	priced     bool
	noRetries  bool
	timeLimit  time.Duration
	sleep      func(context.Context, time.Duration) error
}

func (m *model) Name() string { return m.name }

func (m *model) Priced() bool { return m.priced }

func (m *model) Start(system string, tools []Tool) Conversation {
	return &conversation{model: m, history: m.adapter.open(system, withSchemas(tools)), usedIDs: map[string]bool{}}
}
