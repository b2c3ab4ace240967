package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"approxima/internal/journey"
)

// scriptWrapper catches what the script throws, so that any other exception is one of syntax.
const scriptWrapper = `async function (vars) { try { return JSON.stringify({result: await (async () => { %s
})() ?? null}) } catch (error) { return JSON.stringify({thrown: String(error) || "an empty error"}) } }`

// RunScript runs code among the page's own scripts, and ends it after limit.
func (p *Page) RunScript(ctx context.Context, script journey.PageScript, limit time.Duration) (ending journey.ScriptEnding, err error) {
	a := p.newAttempt(ctx, journey.Op{Kind: journey.Wait}, limit)
	t, err := p.currentTab()
	if err != nil {
		return ending, err
	}
	if err := ignoreInterruption(a.begin()); err != nil {
		return ending, err
	}
	watched, cancel := t.watching(ctx, limit, nil)
	defer cancel()
	ending, err = t.runScript(watched, script)
	if errors.Is(err, errFrozen) || ctx.Err() != nil {
		send(t.session, runtime.TerminateExecution, cdp.Empty{}).drop()
		// If the script was only waiting, the termination falls on this and not on the page's next script.
		send(t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}).drop()
	}
	switch {
	case errors.Is(err, errFrozen):
		err = fmt.Errorf("the script was ended at its time limit of %s", limit)
	case errors.Is(err, errInterrupted), isRefusal(err):
		err = errors.New("the script did not finish, because the page was left or opened a dialog. Do that last, inside setTimeout")
	}
	return ending, err
}

func (t *tab) runScript(ctx context.Context, script journey.PageScript) (ending journey.ScriptEnding, err error) {
	// The handle dies with its document, so the variables reach none but the one that was vetted.
	window, err := send(t.session, runtime.Evaluate, runtime.EvaluateParams{Expression: "window"}).wait(ctx)
	if err != nil {
		return ending, err
	}
	call := func(function string, arguments ...*runtime.CallArgument) (text string, err error) {
		answer, err := send(t.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			ObjectID: window.Result.ObjectID, FunctionDeclaration: function, Arguments: arguments, ReturnByValue: new(true), AwaitPromise: new(true),
		}).wait(ctx)
		switch {
		case err != nil:
			return "", err
		case answer.ExceptionDetails != nil:
			return "", fmt.Errorf("the script could not start: %s", exceptionText(answer.ExceptionDetails))
		}
		err = json.Unmarshal(answer.Result.Value, &text)
		return text, err
	}
	address, err := call("() => window.location.href")
	if err != nil {
		return ending, err
	}
	if err := script.Vet(address); err != nil {
		return ending, err
	}
	variables, err := json.Marshal(script.Variables)
	if err != nil {
		return ending, err
	}
	written, err := call(fmt.Sprintf(scriptWrapper, script.Code), &runtime.CallArgument{Value: variables})
	if err != nil {
		return ending, err
	}
	if len(written) > journey.MaxScriptResult {
		return ending, journey.ErrScriptResult
	}
	err = json.Unmarshal([]byte(written), &ending)
	return ending, err
}
