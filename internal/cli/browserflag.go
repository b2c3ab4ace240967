package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"approxima/browser"
	"approxima/internal/journey"
)

func registerBrowser(flags *pflag.FlagSet, options *browser.Options) {
	flags.StringVar(&options.Path, "browser", "", "`BROWSER` is the path of a Chrome, Chromium or Edge to start, or a remote browser's address or name (default: found on the machine)")
	flags.BoolVar(&options.Headed, "headed", false, "show the browser's window")
}

// checkBrowser refuses an address that cannot work, without repeating it.
func checkBrowser(options browser.Options) error {
	remote := options.Remote(journey.RemoteBrowser{})
	if remote.Address == "" {
		return nil
	}
	address, err := remote.URL()
	if err != nil {
		return fmt.Errorf("--browser: %w", err)
	}
	if options.Headed && strings.HasPrefix(address.Scheme, "ws") {
		return errors.New("--headed cannot give a window to a browser that is running already. Leave it out")
	}
	return nil
}

// browserOnServer is the name to send to a server. APPROXIMA_BROWSER is meant for runs on this machine.
func browserOnServer(given string, wasTyped bool) (string, error) {
	switch {
	case !wasTyped:
		return "", nil
	case !journey.ValidBrowserName(given):
		return "", errors.New("with --server, --browser takes the name of a remote browser in the server's settings, not a path or an address")
	}
	return given, nil
}

// findBrowser is for workers, since one without a browser would spoil every run that it took. A remote one is not tried, as that may cost money.
func (p *program) findBrowser(options browser.Options) error {
	remote := options.Remote(journey.RemoteBrowser{})
	if remote.Address == "" {
		_, err := browser.Find(options.Path)
		return err
	}
	for _, value := range remote.Secrets() {
		p.redactor.Add("BROWSER_KEY", value)
	}
	return checkBrowser(options)
}
