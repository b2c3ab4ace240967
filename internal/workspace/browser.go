package workspace

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/store"
)

const maxBrowsers = 100

func browserLabel(name string) string { return fmt.Sprintf("browser %q", name) }

func browserNamed(name string) func(store.Browser) bool {
	return func(b store.Browser) bool { return strings.EqualFold(b.Name, name) }
}

// Browsers lists the remote browsers, without their addresses.
func (w *Workspace) Browsers(ctx context.Context) ([]catalog.Browser, error) {
	stored, err := w.store.Browsers(ctx)
	browsers := make([]catalog.Browser, len(stored))
	for i, each := range stored {
		browsers[i] = each.Browser
	}
	return browsers, err
}

// SaveBrowser adds a remote browser, or gives the one of that name a new address.
func (w *Workspace) SaveBrowser(ctx context.Context, fields catalog.BrowserFields) (catalog.Browser, error) {
	f, given := faults{}, journey.RemoteBrowser{Name: strings.TrimSpace(fields.Name), Address: fields.URL}
	if !journey.ValidBrowserName(given.Name) {
		f.add("name", "%s.", journey.BrowserNameRule)
	}
	if _, err := given.URL(); err != nil {
		f.add("url", "T%s.", err.Error()[1:])
	}
	if err := f.err(); err != nil {
		return catalog.Browser{}, err
	}
	saved := catalog.Browser{Name: given.Name, Origin: given.Origin()}
	return saved, w.Atomically(ctx, func(w *Workspace) error {
		stored, err := w.store.Browsers(ctx)
		if err != nil {
			return err
		}
		if len(stored) >= maxBrowsers && !slices.ContainsFunc(stored, browserNamed(saved.Name)) {
			return catalog.Refused(fmt.Sprintf("There may be up to %d remote browsers. Remove one first.", maxBrowsers))
		}
		sealed, err := w.Seal(ctx, browserLabel(saved.Name), given.Address)
		if err != nil {
			return err
		}
		return w.store.SaveBrowser(ctx, store.Browser{Browser: saved, Sealed: sealed})
	})
}

// DeleteBrowser leaves the queued runs that chose it to end with no verdict.
func (w *Workspace) DeleteBrowser(ctx context.Context, name string) error {
	return w.store.DeleteBrowser(ctx, name)
}

// chosenBrowser takes only a name from the settings, so that a request can neither start a program
// nor have one dialled. It echoes nothing else, which may hold a token.
func (w *Workspace) chosenBrowser(ctx context.Context, name string) (none journey.RemoteBrowser, err error) {
	if name == "" {
		return none, nil
	}
	stored, err := w.store.Browsers(ctx)
	if err != nil {
		return none, err
	}
	if index := slices.IndexFunc(stored, browserNamed(name)); index >= 0 {
		chosen := stored[index]
		address, err := w.openBrowser(chosen)
		return journey.RemoteBrowser{Name: chosen.Name, Address: address}, err
	}
	f, remedy := faults{}, "Add it under Settings."
	if len(stored) > 0 {
		var names []string
		for _, each := range stored {
			names = append(names, each.Name)
		}
		remedy = "Choose one of " + strings.Join(names, ", ") + ", or add it under Settings."
	}
	if journey.ValidBrowserName(name) {
		f.add("browser", "There is no remote browser %q. %s", name, remedy)
	} else {
		f.add("browser", "A run takes the name of a remote browser, not a path or an address. %s", remedy)
	}
	return none, f.err()
}

func (w *Workspace) openBrowser(b store.Browser) (string, error) {
	address, err := w.Unseal(browserLabel(b.Name), b.Sealed)
	if err != nil {
		return "", catalog.Refused(strings.TrimSuffix(err.Error(), startAnew) + " If it is gone for good, remove the remote browsers under Settings, then add them again.")
	}
	return address, nil
}

func (w *Workspace) checkKeyOnBrowsers(ctx context.Context) (inUse bool, err error) {
	stored, err := w.store.Browsers(ctx)
	if err != nil || len(stored) == 0 {
		return false, err
	}
	_, err = w.openBrowser(stored[0])
	return true, err
}
