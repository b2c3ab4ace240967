package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"
)

// world is the isolated world of one document, in which the page scripts run.
type world struct {
	tab      *tab
	session  session
	frameID  cdp.FrameID
	id       runtime.ExecutionContextID
	uniqueID string
	gone     bool
	// isUsed says that an action has been done in it.
	isUsed bool

	// The rest belongs to the goroutine that uses the page.
	adoptedFrames map[cdp.FrameID]bool
	rootsSought   bool
	stalledUntil  time.Time
}

var (
	// errInterrupted means that the page is changing, or that a dialog has stopped it, so it must be looked at anew.
	errInterrupted = errors.New("the page changed")
	errFrozen      = errors.New("the page stopped responding")
	errTabCrashed  = errors.New("the tab crashed")
)

const (
	// frameAnswerTime is how long a frame may be silent before it is left out for frameRest.
	frameAnswerTime = 1500 * time.Millisecond
	frameRest       = 5 * time.Second
	// leastAnswerTime keeps a short step timeout from calling a busy page frozen.
	leastAnswerTime = 8 * time.Second
)

func (t *tab) worldCreated(from session, described *runtime.ExecutionContextDescription) {
	var place struct {
		FrameID cdp.FrameID `json:"frameId"`
	}
	if described.Name != worldName || json.Unmarshal(described.AuxData, &place) != nil {
		return
	}
	f := t.frame(place.FrameID)
	t.dropWorlds(func(w *world) bool { return w == f.world })
	f.world = &world{
		tab: t, session: from, frameID: place.FrameID, id: described.ID, uniqueID: described.UniqueID,
		adoptedFrames: map[cdp.FrameID]bool{},
	}
}

func (t *tab) sighted(from session, event runtime.EventBindingCalled) {
	for _, f := range t.frames {
		var texts []string
		if f.world != nil && f.world.session == from && f.world.id == event.ExecutionContextID && json.Unmarshal([]byte(event.Payload), &texts) == nil {
			t.page.since.sightings[f.world] = texts
		}
	}
}

func (w *world) isMain() bool { return w.frameID == w.tab.mainID() }

// watching returns a context that ends when the tab can no longer answer:
// it crashed or closed, a dialog blocks it, also holds, or limit has passed.
func (t *tab) watching(ctx context.Context, limit time.Duration, also func() bool) (context.Context, context.CancelFunc) {
	ctx, cancelTimeout := context.WithTimeoutCause(ctx, limit, errFrozen)
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		cause := errInterrupted
		if t.page.await(ctx, func() bool {
			if t.crashed {
				cause = errTabCrashed
			}
			return t.crashed || t.closed || t.page.dialog != nil || also != nil && also()
		}) == nil {
			cancel(cause)
		}
	}()
	return ctx, cancelTimeout
}

// ask sends a command about the world's document. The browser holds commands
// back while a tab navigates, so a navigation interrupts it.
func ask[P, R any](a *attempt, w *world, command cdp.Command[P, R], params P) (R, error) {
	limit := a.answerTime()
	if !w.isMain() {
		limit = frameAnswerTime
	}
	ctx, cancel := w.tab.watching(a.ctx, limit, func() bool { return w.gone || !w.tab.frame(w.tab.mainID()).startedAt.IsZero() })
	defer cancel()
	result, err := send(w.session, command, params).wait(ctx)
	if errors.Is(err, errFrozen) && !w.isMain() {
		w.stalledUntil, err = time.Now().Add(frameRest), errInterrupted
	}
	if isRefusal(err) {
		err = fmt.Errorf("%w: %w", errInterrupted, err)
	}
	return result, err
}

// invoke runs one of the calls of page/api.js. A first argument that is a remote
// object's id stands for that object.
func (a *attempt) invoke(w *world, byValue bool, name string, arguments ...any) (*runtime.RemoteObject, error) {
	// They travel as one array, since cdproto leaves out an argument that is an empty string.
	encoded, err := json.Marshal(append([]any{name}, arguments...))
	if err != nil {
		return nil, fmt.Errorf("encoding the arguments of %s: %w", name, err)
	}
	params := runtime.CallFunctionOnParams{
		FunctionDeclaration: "(all, node) => approxima(...node ? all.with(1, node) : all)",
		Arguments:           []*runtime.CallArgument{{Value: encoded}},
		UniqueContextID:     w.uniqueID, ReturnByValue: &byValue, AwaitPromise: new(true),
	}
	if len(arguments) > 0 {
		if id, isObject := arguments[0].(runtime.RemoteObjectID); isObject {
			params.Arguments = append(params.Arguments, &runtime.CallArgument{ObjectID: id})
		}
	}
	answer, err := ask(a, w, runtime.CallFunctionOn, params)
	if err != nil {
		return nil, err
	}
	if thrown := answer.ExceptionDetails; thrown != nil {
		return nil, fmt.Errorf("the page script %s failed: %s", name, strings.Join(strings.Fields(exceptionText(thrown)), " "))
	}
	return answer.Result, nil
}

// call is invoke for a result that is data.
func call[R any](a *attempt, w *world, name string, arguments ...any) (R, error) {
	var result R
	object, err := a.invoke(w, true, name, arguments...)
	if err == nil && len(object.Value) > 0 {
		err = json.Unmarshal(object.Value, &result)
	}
	return result, err
}

// tell is invoke for a call with no result.
func (a *attempt) tell(w *world, name string, arguments ...any) error {
	_, err := a.invoke(w, true, name, arguments...)
	return err
}

// notify is tell without waiting.
func (w *world) notify(name string) {
	send(w.session, runtime.Evaluate, runtime.EvaluateParams{Expression: fmt.Sprintf("approxima(%q)", name), UniqueContextID: w.uniqueID, Silent: new(true)}).drop()
}

// handOver passes a node that only the protocol can reach to a call of the page scripts.
func (a *attempt) handOver(w *world, node cdp.BackendNodeID, name string, arguments ...any) error {
	resolved, err := ask(a, w, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: w.id})
	if err != nil {
		return err
	}
	return a.tell(w, name, append([]any{resolved.Object.ObjectID}, arguments...)...)
}

// openClosedRoots hands the page scripts the document's closed shadow roots,
// and reports whether it has any. It reads the whole tree, so it is done only
// when a script has made one, or before something is declared absent.
func (a *attempt) openClosedRoots(w *world) (bool, error) {
	document, err := a.invoke(w, false, "rootsSeen")
	if err != nil {
		return false, err
	}
	// The tree is read as the little that is needed of it, which is far cheaper than cdp.Node.
	type node struct {
		ID          cdp.BackendNodeID `json:"backendNodeId"`
		RootType    string            `json:"shadowRootType"`
		Children    []node            `json:"children"`
		ShadowRoots []node            `json:"shadowRoots"`
	}
	describe := cdp.Command[dom.DescribeNodeParams, struct {
		Node node `json:"node"`
	}]{Method: dom.DescribeNode.Method}
	tree, err := ask(a, w, describe, dom.DescribeNodeParams{ObjectID: document.ObjectID, Depth: new(int64(-1)), Pierce: new(true)})
	w.rootsSought = !peek(a.page, func() bool { return w.gone })
	if err != nil {
		// The browser refuses a tree that is nested too deep for its encoder.
		return false, ignoreIf(isRefusal(err), err)
	}
	found := false
	for queue := []node{tree.Node}; len(queue) > 0; queue = queue[1:] {
		if queue[0].RootType == "closed" {
			found = true
			if err := a.handOver(w, queue[0].ID, "adoptRoot"); err != nil {
				return found, err
			}
		}
		queue = append(append(queue, queue[0].Children...), queue[0].ShadowRoots...)
	}
	return found, nil
}

func ignoreIf(ignored bool, err error) error {
	if ignored {
		return nil
	}
	return err
}

// ignoreInterruption is for what follows input: a page that is leaving has taken it.
func ignoreInterruption(err error) error { return ignoreIf(errors.Is(err, errInterrupted), err) }
