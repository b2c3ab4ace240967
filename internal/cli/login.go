package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"approxima/internal/client"
)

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
			typed, err := p.askUnseen("Token for "+api.Origin(), firstLine)
			if err != nil {
				return fmt.Errorf("read the token: %w", err)
			}
			token := string(typed)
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

func firstLine(input io.Reader) ([]byte, error) {
	lines := bufio.NewScanner(input)
	lines.Scan()
	return lines.Bytes(), lines.Err()
}
