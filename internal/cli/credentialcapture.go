package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"approxima/browser"
	"approxima/internal/journey"
	"approxima/internal/report"
	"approxima/internal/workspace"
)

var errEntered = errors.New("the person has signed in")

func (p *program) capture(command *cobra.Command, browserPath string, c keptCredential) error {
	job, err := c.job()
	if err != nil {
		return err
	}
	if job.BaseURL == "" {
		return errors.New("a login is saved for the app's address. Give it with --url, or add an environment to approxima.yaml")
	}
	address := job.Credential.Login
	if address == "" {
		address = job.BaseURL
	} else if workspace.OriginOf(address) == "" {
		address = strings.TrimSuffix(job.BaseURL, "/") + "/" + strings.TrimPrefix(address, "/")
	}

	ctx, stop := untilInterrupted(command.Context())
	defer stop()
	pool := browser.NewPool(browser.Options{Path: browserPath, Headed: true})
	defer pool.Close()
	page, err := pool.Open(ctx, job.Setup(), func(journey.Event) {})
	if err != nil {
		return fmt.Errorf("%w. Capture on a machine with a screen; --server sends the login to a server", err)
	}
	defer page.Close()
	signingIn, end := context.WithCancelCause(ctx)
	defer end(nil)
	err = page.HandOver(signingIn, address, func() {
		fmt.Fprintf(p.stdout, "Sign in as %s in the window. Then leave it open, and press Enter here.\n", report.OneLine(c.name))
		go func() {
			if _, err := bufio.NewReader(command.InOrStdin()).ReadString('\n'); err != nil {
				end(errors.New("the input ended before Enter was pressed, so nothing was saved. Run this in a terminal"))
			}
			end(errEntered)
		}()
	})
	switch {
	case ctx.Err() != nil:
		return errors.New("interrupted, so nothing was saved")
	case errors.Is(err, browser.ErrWindowClosed):
		return errors.New("the window was closed, so nothing was saved. Leave it open until you have pressed Enter")
	case !errors.Is(err, errEntered):
		return err
	}

	login, err := page.SaveLogin(ctx)
	if err != nil {
		return err
	}
	if browser.IsEmptyLogin(login) {
		return errors.New("the browser holds no cookie and no storage, so nothing was saved. Sign in before you press Enter")
	}
	if err := c.save(job, login); err != nil {
		return err
	}
	for _, what := range browser.LeftOutOfLogin(login) {
		p.warn("the login is saved without " + what + ", which the browser does not give out. If the app needs it, journeys will be asked to sign in")
	}
	fmt.Fprintf(p.stdout, "Saved the login of %s for %s.\n", report.OneLine(c.name), report.OneLine(workspace.OriginOf(job.BaseURL)))
	return nil
}
