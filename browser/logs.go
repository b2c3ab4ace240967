package browser

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"approxima/internal/journey"
)

func (p *Page) logConsole(event runtime.EventConsoleAPICalled) {
	p.emit(journey.ConsoleLine{At: time.Now(), Level: string(event.Type), Text: consoleText(event)})
}

func consoleText(event runtime.EventConsoleAPICalled) string {
	parts := make([]string, len(event.Args))
	for i, argument := range event.Args {
		parts[i] = objectText(argument)
	}
	return strings.Join(parts, " ")
}

func (p *Page) logException(event runtime.EventExceptionThrown) {
	p.emit(journey.ConsoleLine{At: time.Now(), Level: "error", Text: exceptionText(event.ExceptionDetails)})
}

func exceptionText(details *runtime.ExceptionDetails) string {
	if details.Exception == nil {
		return details.Text
	}
	return details.Text + " " + objectText(details.Exception)
}

func objectText(object *runtime.RemoteObject) string {
	var text string
	if object.Type == "string" && json.Unmarshal(object.Value, &text) == nil {
		return text
	}
	if object.Preview == nil || object.Subtype == "error" || object.Subtype == "node" {
		return cmp.Or(object.Description, string(object.Value), string(object.Type))
	}
	var properties []string
	for _, property := range object.Preview.Properties {
		properties = append(properties, property.Name+": "+property.Value)
	}
	return "{" + strings.Join(properties, ", ") + "}"
}

// request is one that has not ended.
type request struct {
	line   journey.NetworkLine
	tab    *tab
	frame  cdp.FrameID
	loader cdp.LoaderID
}

// networkLog follows a page's requests. Its page's lock guards it.
type networkLog struct {
	emit func(journey.Event)
	open map[network.RequestID]*request
}

func newNetworkLog(emit func(journey.Event)) *networkLog {
	return &networkLog{emit: emit, open: map[network.RequestID]*request{}}
}

func (l *networkLog) end(id network.RequestID, problem string) {
	if r := l.open[id]; r != nil {
		delete(l.open, id)
		r.line.Error, r.line.DurationMS = problem, time.Since(r.line.At).Milliseconds()
		l.emit(r.line)
	}
}

// abandon ends the requests of the documents that a tab has left.
func (l *networkLog) abandon(t *tab, current cdp.LoaderID) {
	for id, r := range l.open {
		if r.tab == t && r.loader != current {
			l.end(id, "left open when the page changed")
		}
	}
}

func (l *networkLog) flush() {
	for _, id := range slices.SortedFunc(maps.Keys(l.open), func(a, b network.RequestID) int { return l.open[a].line.At.Compare(l.open[b].line.At) }) {
		problem := ""
		if l.open[id].line.Status == 0 {
			problem = "still open when the run ended"
		}
		l.end(id, problem)
	}
}

func (t *tab) handleNetwork(message *cdproto.Message) {
	log := t.page.log
	// A message that came and went proves little if what the action sent was refused.
	noteFailure := func(r *request) {
		if (r.line.Type == "XHR" || r.line.Type == "Fetch") && r.line.At.After(t.page.since.at) {
			t.page.since.requestFailed = true
		}
	}
	on(message, network.RequestWillBeSent, func(event network.EventRequestWillBeSent) {
		if earlier := log.open[event.RequestID]; earlier != nil && event.RedirectResponse != nil {
			earlier.line.Status = int(event.RedirectResponse.Status)
			log.end(event.RequestID, "")
		}
		if event.Type == "Document" && event.FrameID == t.mainID() {
			t.nextStatus, t.nextBarrier = 0, ""
		}
		t.page.since.requested = t.page.since.requested || event.Type == "XHR" || event.Type == "Fetch"
		if event.Type != "Ping" && !slices.Contains([]string{"GET", "HEAD", "OPTIONS"}, event.Request.Method) {
			t.page.sent++
		}
		if !strings.HasPrefix(event.Request.URL, "data:") {
			log.open[event.RequestID] = &request{tab: t, frame: event.FrameID, loader: event.LoaderID, line: journey.NetworkLine{
				At: time.Now(), Method: event.Request.Method, URL: event.Request.URL, Type: string(event.Type),
			}}
		}
	})
	on(message, network.ResponseReceived, func(event network.EventResponseReceived) {
		if event.Type == "Document" && event.FrameID == t.mainID() {
			t.nextStatus = int(event.Response.Status)
		}
		if r := log.open[event.RequestID]; r != nil {
			if r.line.Status = int(event.Response.Status); r.line.Status >= 400 {
				noteFailure(r)
			}
		}
	})
	on(message, network.WebSocketFrameSent, func(network.EventWebSocketFrameSent) { t.page.sent++ })
	on(message, network.LoadingFinished, func(event network.EventLoadingFinished) { log.end(event.RequestID, "") })
	on(message, network.LoadingFailed, func(event network.EventLoadingFailed) {
		if r := log.open[event.RequestID]; r != nil && !event.Canceled {
			noteFailure(r)
		}
		log.end(event.RequestID, event.ErrorText)
	})
}
