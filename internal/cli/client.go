package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"

	"approxima/internal/access"
	"approxima/internal/client"
)

const tokenVariable = "APPROXIMA_TOKEN" //nolint:gosec // It is the name of a variable.

// tokenFile is where login keeps a server's token. With a file for each, two logins cannot undo one another.
func tokenFile(api *client.Client) string {
	return filepath.Join(xdg.ConfigHome, "approxima", "tokens", url.QueryEscape(api.Origin()))
}

// client calls a server with the token of the variable, or else the one that login kept for it.
func (p *program) client(address string) (*client.Client, error) {
	api, err := client.New(address)
	if err != nil {
		return nil, err
	}
	if token := os.Getenv(tokenVariable); token != "" {
		return p.withToken(api, token, "the token in "+tokenVariable)
	}
	kept, err := os.ReadFile(tokenFile(api))
	if errors.Is(err, fs.ErrNotExist) {
		return api, nil
	} else if err != nil {
		return nil, fmt.Errorf("read the saved token: %w", err)
	}
	return p.withToken(api, string(kept), "the saved token")
}

func (p *program) withToken(api *client.Client, token, source string) (*client.Client, error) {
	if token = strings.TrimSpace(token); !access.Shape.MatchString(token) {
		return nil, fmt.Errorf("%s is empty, cut short or has more than a token. Copy it again, or create one under Settings in the dashboard", source)
	}
	p.redactor.Add(tokenVariable, token)
	if api.InTheClear() {
		p.warn(api.Origin() + " is plain http, so the token can be read on its way. Put the server behind https")
	}
	return api.WithToken(token, source), nil
}

// unlessUnreachable gives a server that does not answer its own exit code, since the input was not at fault.
func (p *program) unlessUnreachable(err error) error {
	if !errors.Is(err, client.ErrUnreachable) {
		return err
	}
	p.say("error", err)
	p.exitCode = exitNoVerdict
	return nil
}
