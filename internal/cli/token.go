package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"approxima/internal/access"
	"approxima/internal/catalog"
	"approxima/internal/client"
	"approxima/internal/report"
)

// tokenHome is where tokens are kept: a server, or a data folder.
type tokenHome interface {
	Tokens(ctx context.Context) ([]catalog.Token, error)
	CreateToken(ctx context.Context, name string) (catalog.NewToken, error)
	RevokeToken(ctx context.Context, id string) error
}

func (p *program) tokenCommand() *cobra.Command {
	return group("token", "Create, list and revoke the tokens that admit to a server",
		p.tokenSubcommand("create NAME", "Create a token, and print it this once", "create CI", p.createToken),
		p.tokenSubcommand("list", "List the tokens, and when each was last used", "list --server https://qa.example.com", p.listTokens),
		p.tokenSubcommand("revoke NAME", "End a token at once, with its sign-ins and streams", "revoke CI", p.revokeToken),
	)
}

func (p *program) tokenSubcommand(use, short, example string, work func(ctx context.Context, home tokenHome, name string) error) *cobra.Command {
	var f homeFlags
	command := &cobra.Command{Use: use, Short: short, Example: "  approxima token " + example, RunE: func(command *cobra.Command, arguments []string) error {
		if len(arguments) != strings.Count(use, " ") {
			return fmt.Errorf("write it as: approxima token %s. A name with spaces needs quotes", use)
		}
		ctx, name := command.Context(), strings.Join(arguments, "")
		return p.atHome(command, &f, func(data dataFolder) error {
			fmt.Fprintf(p.stderr, "Using the data folder %s\n", report.OneLine(data.path))
			return work(ctx, access.New(data.store, nil), name)
		}, func(api *client.Client) error { return work(ctx, api, name) })
	}}
	f.register(command.Flags())
	return command
}

// createToken prints only the token on standard output, for a script to take.
func (p *program) createToken(ctx context.Context, home tokenHome, name string) error {
	token, err := home.CreateToken(ctx, name)
	if err == nil {
		fmt.Fprintf(p.stderr, "Created the token %q. Copy it now: it is not shown again.\n", token.Name)
		fmt.Fprintln(p.stdout, report.OneLine(token.Secret))
	}
	return err
}

func (p *program) listTokens(ctx context.Context, home tokenHome, _ string) error {
	tokens, err := home.Tokens(ctx)
	if err != nil {
		return err
	}
	when := func(moment time.Time) string {
		if moment.IsZero() {
			return "never"
		}
		return moment.Local().Format("2006-01-02 15:04")
	}
	table := tabwriter.NewWriter(p.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tCREATED\tLAST USED")
	for _, token := range tokens {
		fmt.Fprintf(table, "%s\t%s\t%s\n", report.OneLine(token.Name), when(token.CreatedAt), when(token.LastUsedAt))
	}
	return table.Flush()
}

func (p *program) revokeToken(ctx context.Context, home tokenHome, name string) error {
	tokens, err := home.Tokens(ctx)
	if err != nil {
		return err
	}
	for _, token := range tokens {
		if strings.EqualFold(token.Name, strings.TrimSpace(name)) || token.ID == name {
			if err = home.RevokeToken(ctx, token.ID); err == nil {
				fmt.Fprintf(p.stdout, "Revoked the token %q.\n", token.Name)
			}
			return err
		}
	}
	// The name is not repeated, since it may be the token itself.
	return errors.New("no token has that name. See approxima token list")
}
