package browser

import (
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
)

// tab is a tab or pop-up window. Its page's lock guards what changes.
type tab struct {
	page    *Page
	id      target.ID
	session session
	// isPopup says that another tab opened it.
	isPopup bool

	prepared   bool
	prepareErr error
	crashed    bool
	closed     bool
	// unannounced says that it came to the front by itself, and no step has switched to it yet.
	unannounced bool
	frames      map[cdp.FrameID]*frame
	url         string
	// site is the registered domain of the main frame.
	site string
	// isBackstage keeps its requests out of the log while a login is restored.
	isBackstage bool
	// unreachable is the address that failed, while the browser's error page is shown.
	unreachable string
	// status is the HTTP status of the document, and nextStatus that of one on its way.
	status, nextStatus int
	// isRecognised says that a step has found something in the document, so the journey means to be there.
	isRecognised bool
	// barrier says which setting the document is withheld for, and nextBarrier the same of one on its way.
	barrier, nextBarrier string
}

// frame is the main frame of a tab, or an iframe at any depth.
type frame struct {
	parent cdp.FrameID
	world  *world
	// requestedAt is when the page asked to navigate; startedAt is when the
	// browser began to. Both are zero when no navigation is under way.
	requestedAt, startedAt time.Time
	destination            string
}

func (t *tab) mainID() cdp.FrameID { return cdp.FrameID(t.id) }

func (t *tab) frame(id cdp.FrameID) *frame {
	if t.frames[id] == nil {
		t.frames[id] = &frame{}
		t.page.frameIDs[id] = true
	}
	return t.frames[id]
}

// addTab brings a new tab to the front, as a browser does for a person.
func (p *Page) addTab(attached session, info *target.Info) {
	if p.claimsBackstage(attached, info.TargetID) {
		return
	}
	t := &tab{page: p, id: info.TargetID, session: attached, isPopup: len(p.tabs) > 0, url: info.URL, frames: map[cdp.FrameID]*frame{}}
	if t.isPopup {
		t.unannounced = true
		t.frame(t.mainID()).requestedAt = time.Now()
	}
	p.tabs, p.visits = append(p.tabs, t), append(p.visits, t)
	p.since.tabAwaitedAt = time.Time{}
	t.adopt(attached, true)
}

// adopt listens to a tab's or a cross-site frame's session, and lets it run once it is prepared.
func (t *tab) adopt(attached session, isMain bool) {
	p := t.page
	p.sessions = append(p.sessions, attached)
	attached.listen(func(message *cdproto.Message) { t.handle(attached, message) })
	size := p.viewport
	go func() {
		ctx, cancel := context.WithTimeoutCause(context.Background(), startTimeout, errSlowStart)
		defer cancel()
		err := p.prepare(ctx, attached, isMain, size)
		if isMain {
			p.update(func() { t.prepared, t.prepareErr = true, err })
		}
	}()
}

func (p *Page) sessionEnded(event target.EventDetachedFromTarget) {
	isEnded := func(t *tab) bool { return t.session.id == event.SessionID }
	if index := slices.IndexFunc(p.tabs, isEnded); index >= 0 {
		p.tabs[index].closed = true
		p.tabs, p.visits = slices.DeleteFunc(p.tabs, isEnded), slices.DeleteFunc(p.visits, isEnded)
	}
	if p.dialog != nil && p.dialog.session.id == event.SessionID {
		p.dialog = nil
	}
	for _, t := range p.tabs {
		t.dropWorlds(func(w *world) bool { return w.session.id == event.SessionID })
	}
}

func (t *tab) dropWorlds(isGone func(*world) bool) {
	for _, f := range t.frames {
		if f.world != nil && isGone(f.world) {
			f.world.gone, f.world = true, nil
		}
	}
}

func (t *tab) handle(from session, message *cdproto.Message) {
	p := t.page
	if string(message.Method) == page.ScreencastFrame.Method {
		t.frameArrived(from, message.Params)
		return
	}
	if message.Method.Domain() == "Fetch" {
		p.connection.handle(from, message)
		return
	}
	p.update(func() {
		if !t.isBackstage {
			p.journal.note(from, message, p.since.at)
		}
		switch message.Method.Domain() {
		case "Network":
			if !t.isBackstage {
				t.noteBarrier(message)
				t.handleNetwork(message)
			}
		case "Runtime":
			t.handleRuntime(from, message)
		case "Page":
			t.handleNavigation(message)
			on(message, page.JavascriptDialogOpening, func(event page.EventJavascriptDialogOpening) { p.dialogOpened(from, event) })
			on(message, page.JavascriptDialogClosed, func(page.EventJavascriptDialogClosed) { p.dialog = nil })
			on(message, page.FileChooserOpened, func(event page.EventFileChooserOpened) {
				p.since.chooser = &fileChooser{from, event.BackendNodeID}
			})
			on(message, page.WindowOpen, func(page.EventWindowOpen) { p.since.tabAwaitedAt = time.Now() })
		default:
			on(message, target.AttachedToTarget, func(event target.EventAttachedToTarget) {
				if event.TargetInfo.Type != "iframe" {
					p.adoptWorker(session{from.conn, event.SessionID})
					return
				}
				if event.TargetInfo.ParentFrameID != "" {
					t.frame(cdp.FrameID(event.TargetInfo.TargetID)).parent = event.TargetInfo.ParentFrameID
				}
				t.adopt(session{from.conn, event.SessionID}, false)
			})
			on(message, target.DetachedFromTarget, p.sessionEnded)
			on(message, input.DragIntercepted, func(event input.EventDragIntercepted) { p.since.drag = event.Data })
			on(message, inspector.TargetCrashed, func(inspector.EventTargetCrashed) { t.crashed = true })
		}
	})
}

func (t *tab) handleRuntime(from session, message *cdproto.Message) {
	on(message, runtime.ExecutionContextCreated, func(event runtime.EventExecutionContextCreated) { t.worldCreated(from, event.Context) })
	on(message, runtime.ExecutionContextDestroyed, func(event runtime.EventExecutionContextDestroyed) {
		t.dropWorlds(func(w *world) bool { return w.uniqueID == event.ExecutionContextUniqueID })
	})
	on(message, runtime.ExecutionContextsCleared, func(runtime.EventExecutionContextsCleared) {
		t.dropWorlds(func(w *world) bool { return w.session == from })
	})
	on(message, runtime.BindingCalled, func(event runtime.EventBindingCalled) { t.sighted(from, event) })
	on(message, runtime.ConsoleAPICalled, t.page.logConsole)
	on(message, runtime.ExceptionThrown, t.page.logException)
}

func (t *tab) handleNavigation(message *cdproto.Message) {
	arrive := func(id cdp.FrameID) {
		if f := t.frames[id]; f != nil {
			f.requestedAt, f.startedAt = time.Time{}, time.Time{}
		}
	}
	on(message, page.FrameAttached, func(event page.EventFrameAttached) { t.frame(event.FrameID).parent = event.ParentFrameID })
	on(message, page.FrameDetached, func(event page.EventFrameDetached) {
		// A frame that is swapped has only moved to another process.
		if f := t.frames[event.FrameID]; f != nil && event.Reason != "swap" {
			t.dropWorlds(func(w *world) bool { return w == f.world })
			delete(t.frames, event.FrameID)
		}
	})
	on(message, page.FrameRequestedNavigation, func(event page.EventFrameRequestedNavigation) {
		if event.Disposition == "currentTab" {
			f := t.frame(event.FrameID)
			f.requestedAt, f.destination = time.Now(), event.URL
		} else if event.Disposition != "download" {
			t.page.since.tabAwaitedAt = time.Now()
		}
	})
	on(message, page.FrameStartedNavigating, func(event page.EventFrameStartedNavigating) {
		f := t.frame(event.FrameID)
		f.startedAt, f.destination = time.Now(), event.URL
	})
	on(message, page.FrameNavigated, func(event page.EventFrameNavigated) {
		arrive(event.Frame.ID)
		t.noteOrigin(event.Frame)
		if w := t.frame(event.Frame.ID).world; w != nil {
			// A world that outlives its document starts again when it is called; page/api.js says when that is.
			go w.notify("disarm")
		}
		if event.Frame.ID == t.mainID() {
			t.url, t.unreachable = event.Frame.URL+event.Frame.URLFragment, event.Frame.UnreachableURL
			t.status, t.barrier, t.nextBarrier, t.isRecognised = t.nextStatus, t.nextBarrier, "", false
			if t.barrier != "" && t.unreachable == "" {
				t.unreachable = t.url
			}
			t.page.log.abandon(t, event.Frame.LoaderID)
		}
	})
	on(message, page.NavigatedWithinDocument, func(event page.EventNavigatedWithinDocument) {
		// The history API may be called while another document is on its way.
		if f := t.frames[event.FrameID]; f != nil && (f.destination == event.URL || f.startedAt.IsZero()) {
			arrive(event.FrameID)
		}
		if event.FrameID == t.mainID() {
			t.url = event.URL
		}
	})
	on(message, page.FrameStoppedLoading, func(event page.EventFrameStoppedLoading) {
		if f := t.frames[event.FrameID]; f != nil && !f.startedAt.IsZero() {
			arrive(event.FrameID)
		}
	})
}
