package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/page"

	"approxima/internal/compare"
	"approxima/internal/journey"
)

// dialog is an open alert, confirm or prompt. Its page stands still until it is answered.
type dialog struct {
	session         session
	kind, message   string
	address, answer string
}

func (d *dialog) String() string { return fmt.Sprintf("the %s %s", d.kind, journey.Quote(d.message)) }

// errAnswered means that an open dialog was what the op was about, and the op is done.
var errAnswered = errors.New("the op was about the dialog")

var (
	acceptingWords  = []string{"OK", "Yes", "Confirm", "Accept", "Continue", "Enter"}
	dismissingWords = []string{"Cancel", "No", "Close", "Dismiss", "Escape"}
)

func (p *Page) dialogOpened(from session, event page.EventJavascriptDialogOpening) {
	if event.Type == "beforeunload" {
		go send(from, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: true}).drop()
		return
	}
	p.dialog = &dialog{session: from, kind: string(event.Type), message: event.Message, address: event.URL, answer: event.DefaultPrompt}
}

func (a *attempt) closeDialog(d *dialog, accept bool) error {
	ctx, cancel := context.WithTimeoutCause(a.ctx, a.answerTime(), errFrozen)
	defer cancel()
	_, err := send(d.session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: accept, PromptText: d.answer}).wait(ctx)
	if err != nil && !isRefusal(err) {
		return fmt.Errorf("answering %s: %w", d, err)
	}
	a.page.update(func() {
		if a.page.dialog == d {
			a.page.dialog = nil
		}
	})
	return nil
}

// clearDialog deals with an open dialog before the page is looked at. A step
// that is about it is done here. Otherwise an alert is accepted and remembered,
// and a question, which only the journey may answer, fails the step.
func (a *attempt) clearDialog() error {
	d := peek(a.page, func() *dialog { return a.page.dialog })
	if d == nil {
		return nil
	}
	if a.op.Kind == journey.Wait {
		// The next step may be about it.
		return errAnswered
	}
	// One that the op's own input opened is in the way of the rest of the op.
	if !a.outcome.Acted {
		if err := a.applyToDialog(d); err != nil {
			a.outcome.Evidence.Where = "the " + d.kind
			return err
		}
	}
	if d.kind != "alert" {
		a.outcome.Evidence.Seen = d.message
		return finalFault(journey.Blocked, `%s is open; answer it first, with "Accept the dialog" or "Dismiss the dialog"`, d)
	}
	a.page.update(func() { a.page.since.alerts = append(a.page.since.alerts, d.message) })
	a.noteWait(d.String() + ", which was accepted")
	return cmp.Or(a.closeDialog(d, true), errInterrupted)
}

// applyToDialog returns nil if the op is not about the dialog.
func (a *attempt) applyToDialog(d *dialog) error {
	op := a.op
	isAboutDialog := op.Target != nil && op.Target.Role == journey.RoleDialog
	says := func(words []string) bool {
		word := op.Value()
		if op.Kind == journey.Click {
			t := op.Target
			if t.Role != "" && t.Role != journey.RoleButton || t.Anchor != nil || t.Within != nil && t.Within.Role != journey.RoleDialog {
				return false
			}
			word = t.Name
		}
		return (op.Kind == journey.Click || op.Kind == journey.Press) && slices.ContainsFunc(words, func(known string) bool { return strings.EqualFold(known, word) })
	}
	if op.Kind == journey.Dialog || op.Kind == journey.Fill {
		if err := a.mayType(op.Value(), d.address, false); err != nil {
			return err
		}
	}
	switch {
	case op.Kind == journey.Dialog, says([]string{"OK", "Enter", "Escape"}), d.kind != "alert" && (says(acceptingWords) || says(dismissingWords)):
		if op.Kind == journey.Dialog && len(op.Values) > 0 {
			if d.kind != "prompt" {
				return finalFault(journey.Mismatch, "%s takes no text", d)
			}
			d.answer = op.Value()
		}
		// The page's scripts are stopped, so this stays part of the action that opened the dialog.
		// A page with a dialog open cannot be pictured.
		a.page.camera.settle(func() []byte { return nil })
		a.outcome.Acted, a.outcome.Evidence.Seen = true, d.message
		return cmp.Or(a.closeDialog(d, op.How != journey.Dismiss && !says(dismissingWords)), errAnswered)
	case op.Kind == journey.Fill && d.kind == "prompt":
		d.answer = op.Value()
		return errAnswered
	case op.Check == nil:
		return nil
	case op.Check.Subject == journey.DialogText, isAboutDialog && (op.Check.Subject == journey.Text || op.Check.Subject == journey.State):
		return cmp.Or(a.judgeDialog(d.message), errAnswered)
	case op.Kind == journey.Expect && op.Check.Subject == journey.Text && (op.Target == nil || op.Target.Role == journey.RoleMessage) && compare.Shows(d.message, op.Check.Value):
		a.outcome.Evidence.Seen = d.message
		return errAnswered
	default:
		return nil
	}
}

func (a *attempt) judgeDialog(message string) error {
	if a.op.Kind == journey.Store {
		a.outcome.Stored, a.outcome.Evidence.Seen = message, message
		return nil
	}
	check := *a.op.Check
	if check.Subject == journey.State {
		check = journey.Check{}
		if a.op.Target.Quoted {
			check = journey.Check{Compare: journey.Contains, Value: a.op.Target.Name}
		}
	}
	err := a.judge(check, []string{message})
	if f, isFault := errors.AsType[*fault](err); isFault {
		f.final = true
	}
	return err
}

// answerDialog gets here only while no dialog of the browser is open: clearDialog answers those.
func (a *attempt) answerDialog() error {
	modal := &journey.Target{Role: journey.RoleDialog}
	return a.until(func() error {
		if alerts := peek(a.page, func() []string { return a.page.since.alerts }); len(alerts) > 0 {
			a.outcome.Evidence.Seen = alerts[0]
			a.page.update(func() { a.page.since.alerts = alerts[1:] })
			return nil
		}
		open, err := a.locate(modal, forScope, nil)
		if err != nil || len(open.matches) == 0 {
			return cmp.Or[error](err, &fault{cause: journey.Missing, reason: "no dialog is open", awaited: "a dialog"})
		}
		words := acceptingWords
		if a.op.How == journey.Dismiss {
			words = dismissingWords
		}
		for _, word := range words {
			found, err := a.locate(&journey.Target{Name: word, Role: journey.RoleButton, Within: modal}, forClick, nil)
			if err != nil {
				return err
			}
			if len(found.matches) > 0 && len(a.op.Values) == 0 {
				button, err := a.single(found)
				if err != nil {
					return err
				}
				return a.clickOn(button, plainClick)
			}
		}
		return &fault{cause: journey.Unsure, reason: "the page's own dialog is open, and it is not clear how to answer it; click its button by name"}
	})
}
