package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"approxima/internal/catalog"
	"approxima/internal/llm"
	"approxima/store"
)

const tryTimeLimit = 45 * time.Second

func providerOf(model string) string {
	provider, _, _ := strings.Cut(model, "/")
	return strings.ToLower(provider)
}

// Model is the one that runs call now, or nil if there is none. One that cannot be used
// says why at its first call, so that journeys that need no model still run.
func (w *Workspace) Model(ctx context.Context) (llm.Model, error) {
	saved, err := w.store.Model(ctx)
	if err != nil {
		return nil, err
	}
	model, _, fault := w.modelInUse(saved)
	if fault != nil {
		return unusableModel{cmp.Or(w.options.Model.Model, saved.Name, "unusable"), fault}, nil
	}
	return model, nil
}

type unusableModel struct {
	name  string
	fault error
}

func (m unusableModel) Name() string                              { return m.name }
func (m unusableModel) Priced() bool                              { return true }
func (m unusableModel) Start(string, []llm.Tool) llm.Conversation { return m }

func (m unusableModel) Send(context.Context, llm.Input) (llm.Reply, error) {
	return llm.Reply{}, &llm.Error{Kind: llm.BadKey, Message: m.fault.Error()}
}

func (w *Workspace) modelInUse(saved store.Model) (model llm.Model, source string, fault error) {
	switch {
	case w.options.Model.Model != "":
		source, saved = "flag", store.Model{}
	case saved.Name != "":
		source = "settings"
	default:
		source = "environment"
	}
	model, fault = w.connect(saved, "", false)
	if errors.Is(fault, llm.ErrNoModel) {
		return nil, "", nil
	}
	return model, source, fault
}

// connect sets up the model of settings, or else of the flags or the environment. key replaces the sealed one.
func (w *Workspace) connect(settings store.Model, key string, noRetries bool) (model llm.Model, err error) {
	config := w.options.Model
	if config.Getenv == nil {
		config.Getenv = w.options.Getenv
	}
	if key == "" && len(settings.Sealed) > 0 {
		if key, err = w.Unseal(modelLabel(settings), settings.Sealed); err != nil {
			return nil, err
		}
	}
	// Whoever can reach the dashboard may not have the server's own keys sent to an address of their choice.
	if !containsFold([]string{"", strings.TrimRight(config.BaseURL, "/"), llm.DefaultURL(settings.Name)}, settings.URL) {
		config.Getenv = nil
	}
	config.Model, config.BaseURL = cmp.Or(settings.Name, config.Model), cmp.Or(settings.URL, config.BaseURL)
	config.Key, config.NoRetries = key, noRetries
	if price, err := llm.ParsePrice(settings.Price); err == nil && config.Price == nil {
		config.Price = &price
	}
	model, err = llm.New(config)
	switch {
	case err == nil || settings.Name == "" || key != "" || !accepts(config.Model, config.BaseURL, ""):
		return model, err
	case config.Getenv == nil:
		return nil, catalog.Invalid{"key": "Enter a key for this address. One from the server's environment is sent only to the provider itself."}
	default:
		return nil, catalog.Invalid{"key": "Enter a key for " + providerOf(settings.Name) + "."}
	}
}

// accepts tries settings on llm, with a stand-in for a missing key.
func accepts(model, url, key string) bool {
	_, err := llm.New(llm.Config{Model: model, BaseURL: url, Key: cmp.Or(key, "key")})
	return err == nil
}

// ModelState reads the model's settings.
func (w *Workspace) ModelState(ctx context.Context) (catalog.ModelState, error) {
	saved, err := w.store.Model(ctx)
	if err != nil {
		return catalog.ModelState{}, err
	}
	model, source, fault := w.modelInUse(saved)
	state := catalog.ModelState{
		ModelSettings: catalog.ModelSettings{Model: saved.Name, URL: saved.URL, Price: saved.Price},
		HasKey:        len(saved.Sealed) > 0, Source: source,
	}
	if fault != nil {
		state.Fault = firstFault(fault)
	} else if model != nil {
		state.InUse = model.Name()
	}
	return state, nil
}

// SaveModel stores the model's settings.
func (w *Workspace) SaveModel(ctx context.Context, settings catalog.ModelSettings) (catalog.ModelState, error) {
	return changing(ctx, w, func(w *Workspace) (none catalog.ModelState, err error) {
		next, key, err := w.checkModel(ctx, settings)
		if err != nil {
			return none, err
		}
		if key != "" {
			if next.Sealed, err = w.Seal(ctx, modelLabel(next), key); err != nil {
				return none, err
			}
		}
		if err := w.store.PutModel(ctx, next); err != nil {
			return none, err
		}
		return w.ModelState(ctx)
	})
}

// checkModel tidies settings, and carries the sealed key over if it would go where it went before.
func (w *Workspace) checkModel(ctx context.Context, settings catalog.ModelSettings) (next store.Model, key string, err error) {
	const anyURL = "http://localhost"
	next = store.Model{
		Name: strings.TrimSpace(settings.Model), URL: strings.TrimRight(strings.TrimSpace(settings.URL), "/"), Price: strings.TrimSpace(settings.Price),
	}
	f, key := faults{}, strings.TrimSpace(settings.Key)
	switch {
	case next.Name == "" && (next.URL != "" || key != ""):
		f.add("model", "Choose the provider that this key or address is for.")
	case next.Name == "":
	case len(next.Name) > maxNameLength || !accepts(next.Name, anyURL, ""):
		f.add("model", "Write openai, anthropic or gemini, alone or as PROVIDER/NAME, or local/NAME for any Chat Completions server.")
	case len(next.URL) > maxURLLength || !accepts(next.Name, cmp.Or(next.URL, w.options.Model.BaseURL), ""):
		f.add("url", "Give the http or https address of the model's server, such as http://127.0.0.1:8080/v1, with no user name or query.")
	case len(key) > maxValueSize || !accepts(next.Name, anyURL, key):
		f.add("key", "This holds a line break or another character that no key has. Paste the key again.")
	}
	if _, err := llm.ParsePrice(next.Price); next.Price != "" && (err != nil || len(next.Price) > maxNameLength) {
		f.add("price", "Write the price as INPUT/CACHED/OUTPUT in US dollars per million tokens, such as 2/0.10/10.")
	}
	if err := f.err(); err != nil {
		return next, "", err
	}
	saved, err := w.store.Model(ctx)
	if !settings.ForgetKey && modelLabel(saved) == modelLabel(next) {
		next.Sealed = saved.Sealed
	}
	return next, key, err
}

// TryModel makes one small call with settings that need not be saved, and says in a sentence that it worked.
func (w *Workspace) TryModel(ctx context.Context, settings catalog.ModelSettings) (string, error) {
	tried, key, err := w.checkModel(ctx, settings)
	if err != nil {
		return "", err
	}
	model, err := w.connect(tried, key, true)
	if _, invalid := errors.AsType[catalog.Invalid](err); invalid {
		return "", err
	} else if errors.Is(err, llm.ErrNoModel) {
		return "", catalog.Invalid{"model": "There is no model to try. Choose a provider and enter its key."}
	} else if err != nil {
		return "", catalog.Refused(err.Error())
	}
	patience, cancel := context.WithTimeout(ctx, tryTimeLimit)
	defer cancel()
	_, err = model.Start("Answer in one word.", nil).Send(patience, llm.Input{Parts: []llm.Part{{Text: "Say OK."}}})
	failure, fromProvider := errors.AsType[*llm.Error](err)
	switch {
	case err == nil:
		return model.Name() + " answered, so these settings work.", nil
	case fromProvider:
		return "", catalog.Refused(cmp.Or(plainRefusals[failure.Kind], "The model gave no usable answer.") + " " + failure.Message + ".")
	case ctx.Err() == nil && patience.Err() != nil:
		return "", catalog.Refused(fmt.Sprintf("%s did not answer within %s. Check the address, or try again.", model.Name(), tryTimeLimit))
	default:
		return "", err
	}
}

var plainRefusals = map[llm.Kind]string{
	llm.BadKey:      "The provider refused the key.",
	llm.Quota:       "The key is right, but its account has no credit left.",
	llm.Unavailable: "The provider cannot be reached just now.",
	llm.Rejected:    "The provider does not know this model, or the address is wrong.",
}
