package cli

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"strings"

	"approxima/internal/access"
	"approxima/internal/server"
)

const serverTokenVariable = "APPROXIMA_SERVER_TOKEN" //nolint:gosec // It is the name of a variable.

// publicURL checks --public-url, and returns it as a browser writes an origin.
func publicURL(typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	address, err := url.Parse(typed)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" ||
		address.User != nil || address.RawQuery != "" || address.Fragment != "" {
		return "", errors.New("--public-url is not a plain http or https address. Write it like https://qa.example.com")
	}
	if strings.Trim(address.Path, "/") != "" {
		return "", errors.New("--public-url has a path, and the dashboard cannot be served under one. Give it a name or a port of its own, such as https://qa.example.com")
	}
	usualPort := map[string]string{"http": ":80", "https": ":443"}[address.Scheme]
	return address.Scheme + "://" + strings.TrimSuffix(strings.ToLower(address.Host), usualPort), nil
}

// serverToken reads the token that a container is started with. It has no flag, which other users could read.
func (p *program) serverToken() (string, error) {
	token := strings.TrimSpace(os.Getenv(serverTokenVariable))
	if token == "" {
		return "", nil
	}
	if !access.Shape.MatchString(token) {
		return "", errors.New(serverTokenVariable + " must be 24 to 200 random characters with no space. Make one with: openssl rand -hex 24")
	}
	p.redactor.Add(serverTokenVariable, token)
	return token, nil
}

// explainAccess tells the operator of a server that requires tokens how to get in.
func (p *program) explainAccess(ctx context.Context, s *server.Server, options server.Options) {
	if s.Exposed && !strings.HasPrefix(options.PublicURL, "https://") {
		p.warn("the server listens beyond this machine on plain http, so tokens can be read on their way. Put it behind a proxy with https")
	}
	if s.FirstToken != "" {
		fmt.Fprintf(p.stdout, "This server requires a token. Here is its first, which is not shown again:\n\n  %s\n\n", s.FirstToken)
	} else if tokens, err := s.Tokens.Tokens(ctx); s.RequiresToken && err == nil && len(tokens) == 0 {
		p.warn("every token is revoked, so no one can sign in. Make one with: approxima token create NAME --data " + options.Folder)
	} else if !s.RequiresToken && len(tokens) > 0 {
		p.warn("the data folder has tokens, but on loopback none is asked for. To ask for them, add --require-token")
	}
}
