package api

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/gorilla/websocket"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/live"
)

const (
	// writePatience is how long a viewer may read nothing before it is dropped.
	writePatience = 30 * time.Second
	// pingInterval keeps a quiet stream open through proxies, and finds viewers that have gone.
	pingInterval = 15 * time.Second
	// socketBuffer holds about one frame. Frames that wait in a larger one are stale when they arrive.
	socketBuffer = 32 << 10
)

var errShuttingDown = &Fault{status: http.StatusServiceUnavailable, Message: "The server is shutting down. Try again once it is back."}

func (r routes) streams() {
	update := r.huma.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[live.Update](), true, "")

	events := r.operation("GET /runs/{id}/events", "Follow the events of a run")
	events.Responses = map[string]*huma.Response{
		"200": {
			Description: "Server-sent events. The id of each is its seq, the event its type, and the data an update",
			Content:     map[string]*huma.MediaType{"text/event-stream": {Schema: update}},
		},
		"204": {Description: "The run has ended, and nothing comes after Last-Event-ID"},
	}
	delegate(r, events, func(ctx context.Context, in *struct {
		Identified
		After int `header:"Last-Event-ID" minimum:"0"`
	}) (eventStream, error) {
		feed, err := r.runFeed(ctx, in.ID, in.After)
		return eventStream{stream{feed, r.Streaming}}, err
	})

	socket := func(route, summary string) huma.Operation {
		operation := r.operation(route, summary)
		operation.DefaultStatus = http.StatusSwitchingProtocols
		operation.Responses = map[string]*huma.Response{"101": {
			Description: "A websocket. A text message is an update. A binary one is 8 bytes of big-endian Unix milliseconds, and then a JPEG",
			Content:     map[string]*huma.MediaType{jsonType: {Schema: update}, bytesType: {}},
		}}
		return operation
	}
	delegate(r, socket("GET /runs/{id}/live", "Watch a run"), func(ctx context.Context, in *Identified) (socketStream, error) {
		feed, err := r.runFeed(ctx, in.ID, 0)
		return socketStream{stream{feed, r.Streaming}}, err
	})
	delegate(r, socket("GET /sessions/{id}/live", "Watch a session"), func(_ context.Context, in *Identified) (socketStream, error) {
		viewer := r.Hub.Watch(in.ID, 0)
		if viewer == nil {
			return socketStream{}, catalog.ErrNotFound
		}
		return socketStream{stream{viewer, r.Streaming}}, nil
	})
}

type stream struct {
	feed feed
	// serving ends when the server shuts down.
	serving context.Context
}

// pump passes on the feed until it ends with io.EOF. send gets nothing at all when a ping is due.
func (s stream) pump(ctx context.Context, send func([]live.Update, *journey.Framed) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.serving, cancel)()
	for {
		quiet, stop := context.WithTimeout(ctx, pingInterval)
		updates, frame, err := s.feed.Next(quiet)
		stop()
		if err != nil && !errors.Is(err, context.DeadlineExceeded) {
			return err
		}
		if err := send(updates, frame); err != nil {
			return err
		}
	}
}

type eventStream struct{ stream }

func (s eventStream) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// This is how an EventSource is told to stop reconnecting.
	if rest, ended := s.feed.(*retold); ended && len(*rest) == 0 {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no") // nginx would hold events back.
	control := http.NewResponseController(w)
	if control.Flush() != nil || r.Method == http.MethodHead {
		return
	}
	// However it ends, there is no one left to tell.
	_ = s.pump(r.Context(), func(updates []live.Update, frame *journey.Framed) error {
		_ = control.SetWriteDeadline(time.Now().Add(writePatience))
		if len(updates) == 0 && frame == nil {
			fmt.Fprint(w, ": ping\n\n")
		}
		for _, update := range updates {
			fmt.Fprintf(w, "id: %d\nevent: %s\ndata: ", update.Sequence, update.Kind)
			if err := marshal(w, update); err != nil {
				return err
			}
			fmt.Fprint(w, "\n\n")
		}
		return control.Flush()
	})
}

type socketStream struct{ stream }

var upgrader = websocket.Upgrader{
	HandshakeTimeout: writePatience,
	// The guard around all routes has checked the origin, and knows the public one.
	CheckOrigin: func(*http.Request) bool { return true },
	Error: func(w http.ResponseWriter, _ *http.Request, status int, _ error) {
		WriteError(w, status, "This route is a websocket. Open it as one, from the dashboard's own origin.")
	},
}

func (s socketStream) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	socket, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer socket.Close()
	if connection, isTCP := socket.NetConn().(*net.TCPConn); isTCP {
		_ = connection.SetWriteBuffer(socketBuffer) // Without it a slow viewer merely lags more.
	}
	// A viewer sends nothing but pongs and its farewell.
	present, leave := context.WithCancel(r.Context())
	socket.SetReadLimit(1)
	go func() {
		defer leave()
		_, _, _ = socket.NextReader()
	}()

	code := websocket.CloseGoingAway
	if errors.Is(s.pump(present, func(updates []live.Update, frame *journey.Framed) error { return sendNews(socket, updates, frame) }), io.EOF) {
		code = websocket.CloseNormalClosure
	}
	if socket.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, ""), time.Now().Add(writePatience)) == nil {
		// Hanging up before the viewer's farewell could reset the connection, and lose it the last updates.
		select {
		case <-present.Done():
		case <-s.serving.Done():
		case <-time.After(writePatience):
		}
	}
}

// sendNews puts the frame first, so that "ended" is the last message.
func sendNews(socket *websocket.Conn, updates []live.Update, frame *journey.Framed) error {
	_ = socket.SetWriteDeadline(time.Now().Add(writePatience))
	if len(updates) == 0 && frame == nil {
		return socket.WriteMessage(websocket.PingMessage, nil)
	}
	if frame != nil {
		stamp := binary.BigEndian.AppendUint64(nil, uint64(frame.At.UnixMilli()))
		if err := socket.WriteMessage(websocket.BinaryMessage, append(stamp, frame.JPEG...)); err != nil {
			return err
		}
	}
	for _, update := range updates {
		if err := socket.WriteJSON(update); err != nil {
			return err
		}
	}
	return nil
}
