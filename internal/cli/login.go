package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/adrg/xdg"
	"github.com/spf13/cobra"
	"golang.org/x/term"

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

func serverArgument(command *cobra.Command, arguments []string) (*client.Client, error) {
	if len(arguments) == 1 {
		if api, err := client.New(arguments[0]); err == nil {
			return api, nil
		}
	}
	return nil, fmt.Errorf("give the dashboard's address and nothing else, as in: %s https://qa.example.com", command.CommandPath())
}

func (p *program) loginCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "login URL",
		Short: "Keep a token for a server, for the commands that take --server",
		Long: `Login asks for a token, or reads it from standard input, checks it with the
server and keeps it in your config folder. In CI, set APPROXIMA_TOKEN instead.`,
		Example: "  approxima login https://qa.example.com",
		RunE: func(command *cobra.Command, arguments []string) error {
			api, err := serverArgument(command, arguments)
			if err != nil {
				return err
			}
			token, err := p.readToken(api.Origin())
			if err != nil {
				return fmt.Errorf("read the token: %w", err)
			}
			if api, err = p.withToken(api, token, "the token"); err != nil {
				return err
			}
			if _, err := api.Tokens(command.Context()); err != nil {
				return p.unlessUnreachable(err)
			}
			if err := keepPrivately(tokenFile(api), strings.TrimSpace(token)); err != nil {
				return fmt.Errorf("save the token: %w", err)
			}
			fmt.Fprintf(p.stdout, "Logged in to %s. The token is kept in %s\n", api.Origin(), tokenFile(api))
			if os.Getenv(tokenVariable) != "" {
				p.warn(tokenVariable + " is set, and is used in place of the saved token")
			}
			return nil
		},
	}
}

func (p *program) logoutCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "logout URL",
		Short:   "Forget the token that login kept for a server",
		Example: "  approxima logout https://qa.example.com",
		RunE: func(command *cobra.Command, arguments []string) error {
			api, err := serverArgument(command, arguments)
			if err != nil {
				return err
			}
			switch err := os.Remove(tokenFile(api)); {
			case errors.Is(err, fs.ErrNotExist):
				fmt.Fprintf(p.stdout, "No token was kept for %s.\n", api.Origin())
			case err != nil:
				return fmt.Errorf("forget the token: %w", err)
			default:
				fmt.Fprintf(p.stdout, "Logged out of %s. The token itself works until it is revoked.\n", api.Origin())
			}
			return nil
		},
	}
}

func (p *program) readToken(origin string) (string, error) {
	if input := int(os.Stdin.Fd()); term.IsTerminal(input) {
		fmt.Fprintf(p.stderr, "Token for %s: ", origin)
		defer fmt.Fprintln(p.stderr)
		typed, err := term.ReadPassword(input)
		return string(typed), err
	}
	lines := bufio.NewScanner(os.Stdin)
	lines.Scan()
	return lines.Text(), lines.Err()
}

// keepPrivately replaces a file whole with one of mode 0600, whatever the old one's was.
func keepPrivately(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), ".new-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, err = io.WriteString(file, content+"\n")
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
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
