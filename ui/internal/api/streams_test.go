package api_test

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"image/jpeg"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"approxima/internal/catalog"
	"approxima/internal/journey"
	"approxima/internal/live"
	"approxima/ui/internal/uitest"
)

// viewer is what one websocket has received.
type viewer struct {
	socket  *websocket.Conn
	updates []live.Update
	frames  [][]byte
	// closed is the code of the close message.
	closed int
}

func watch(t *testing.T, s *uitest.Server, path string) *viewer {
	t.Helper()
	socket, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(s.URL, "http")+"/api/v1"+path+"/live", nil)
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
	t.Cleanup(func() { socket.Close() })
	return &viewer{socket: socket}
}

// read goes on until enough holds or, given nil, until the socket closes.
func (v *viewer) read(t *testing.T, enough func() bool) {
	t.Helper()
	_ = v.socket.SetReadDeadline(time.Now().Add(time.Minute))
	for enough == nil || !enough() {
		kind, message, err := v.socket.ReadMessage()
		if closing, is := errors.AsType[*websocket.CloseError](err); is && enough == nil {
			v.closed = closing.Code
			break
		}
		var update live.Update
		switch {
		case err != nil:
			t.Fatalf("%v after %+v", err, v.updates)
		case kind == websocket.BinaryMessage:
			v.frames = append(v.frames, message)
		case json.Unmarshal(message, &update) != nil:
			t.Fatalf("%q is not an update", message)
		default:
			v.updates = append(v.updates, update)
		}
	}
}

func (v *viewer) has(kind live.Kind, index int, text string) bool {
	return slices.ContainsFunc(v.updates, func(u live.Update) bool { return u.Kind == kind && u.Index == index && strings.Contains(u.Text, text) })
}

func (v *viewer) ending() string {
	last := v.updates[len(v.updates)-1]
	return fmt.Sprint(last.Kind, " ", last.Status, " ", v.closed)
}

func TestViewersGetFramesAndCaptions(t *testing.T) {
	t.Parallel()
	s := uitest.Start(t)
	entry := s.AddJourney(t, s.AddApp(t, "Shop"), "Look", `Click "Desk lamp"`, `The page shows "Never"`)
	began := time.Now().Truncate(time.Millisecond)
	run := s.Enqueue(t, entry, catalog.RunOptions{Timeout: "5m"})

	early := watch(t, s, "/runs/"+run.ID)
	early.read(t, func() bool { return early.has(live.Caption, 1, "Never") && len(early.frames) > 0 })
	late := watch(t, s, "/runs/"+run.ID)
	late.read(t, func() bool { return late.has(live.Caption, 1, "Never") && len(late.frames) > 0 })
	uitest.Call[catalog.Run](t, s, "POST /runs/"+run.ID+"/cancel", nil)

	for name, v := range map[string]*viewer{"early": early, "late": late, "after the end": watch(t, s, "/runs/"+run.ID)} {
		if v.read(t, nil); !v.has(live.Caption, 0, "Desk lamp") || !v.has(live.StepEnded, 0, "") || v.ending() != "ended cancelled 1000" {
			t.Errorf("%s: %s after %+v", name, v.ending(), v.updates)
		}
		for _, frame := range v.frames {
			at := time.UnixMilli(int64(binary.BigEndian.Uint64(frame)))
			if picture, err := jpeg.Decode(bytes.NewReader(frame[8:])); err != nil || picture.Bounds().Dx() < 320 || at.Before(began) || at.After(time.Now()) {
				t.Fatalf("%s: a frame of %s: %v", name, at, err)
			}
		}
	}
	if !early.has(live.Target, 0, "") {
		t.Errorf("no target in %+v", early.updates)
	}
}

func TestAStalledViewerLosesFramesAndNoUpdates(t *testing.T) {
	s := uitest.Start(t)
	s.Hub.Open("made")
	stalled, keen := watch(t, s, "/runs/made"), watch(t, s, "/runs/made")
	const count = 100
	for number := 1; number <= count; number++ {
		s.Hub.Publish("made", journey.Framed{JPEG: bytes.Repeat([]byte{byte(number)}, 200<<10)})
		s.Hub.Publish("made", journey.Captioned{Caption: strconv.Itoa(number)})
		keen.read(t, func() bool { return len(keen.frames) == number })
	}
	s.Hub.Close("made")
	stalled.read(t, nil)
	if last := stalled.frames[len(stalled.frames)-1]; len(stalled.frames) > count/10 || last[8] != count || len(stalled.updates) != count {
		t.Errorf("%d frames up to number %d, and %d updates", len(stalled.frames), last[8], len(stalled.updates))
	}
}

func TestStreamsEndAtShutdown(t *testing.T) {
	s := uitest.Start(t)
	s.Hub.Open("made")
	v := watch(t, s, "/runs/made")
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	if v.read(t, nil); v.closed != websocket.CloseGoingAway {
		t.Errorf("closed with %d", v.closed)
	}
}

// events reads a run's events after the one numbered after, until the stream ends or one is of the kind until.
func events(t *testing.T, s *uitest.Server, id string, after int, until live.Kind) (status int, updates []live.Update) {
	t.Helper()
	request, _ := http.NewRequest(http.MethodGet, s.URL+"/api/v1/runs/"+id+"/events", nil)
	request.Header.Set("Last-Event-ID", strconv.Itoa(after))
	response, err := (&http.Client{Timeout: time.Minute}).Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	head := ""
	for lines := bufio.NewScanner(response.Body); lines.Scan(); {
		data, isData := strings.CutPrefix(lines.Text(), "data: ")
		if !isData {
			head += lines.Text()
			continue
		}
		var update live.Update
		if err := json.Unmarshal([]byte(data), &update); err != nil || !strings.HasSuffix(head, fmt.Sprintf("id: %devent: %s", update.Sequence, update.Kind)) {
			t.Fatalf("%s %s: %v", head, data, err)
		}
		if updates = append(updates, update); update.Kind == until {
			break
		}
	}
	return response.StatusCode, updates
}

func TestEventsResume(t *testing.T) {
	t.Parallel()
	s := uitest.Start(t)
	run := s.Enqueue(t, s.AddJourney(t, s.AddApp(t, "Shop"), "Look", `Click "Desk lamp"`, `The page shows "Never"`), catalog.RunOptions{Timeout: "5m"})
	_, first := events(t, s, run.ID, 0, live.StepEnded)
	seen := first[len(first)-1].Sequence
	if _, next := events(t, s, run.ID, seen, live.StepStarted); len(next) != 1 || next[0].Sequence != seen+1 || next[0].Index != 1 {
		t.Errorf("after %d came %+v", seen, next)
	}
	uitest.Call[catalog.Run](t, s, "POST /runs/"+run.ID+"/cancel", nil)
	uitest.Eventually(t, "the stream to close", func() bool { return s.Hub.Watch(run.ID, 0) == nil })

	_, stored := events(t, s, run.ID, seen, "")
	last := stored[len(stored)-1]
	if stored[0].Kind != live.Started || stored[0].Sequence <= seen || last.Kind != live.Ended || last.Status != journey.Cancelled {
		t.Errorf("a viewer who missed the end got %+v", stored)
	}
	if _, rest := events(t, s, run.ID, stored[1].Sequence, ""); len(rest) != len(stored)-2 {
		t.Errorf("got %d of %d", len(rest), len(stored))
	}
	if status, _ := events(t, s, run.ID, last.Sequence, ""); status != http.StatusNoContent {
		t.Errorf("after the end: %d", status)
	}
}

func TestASessionTakesStepsAndPicks(t *testing.T) {
	t.Parallel()
	c := converse(t)
	c.make(t, addShop, exchange{route: "POST /apps/<app>/sessions", status: 201, keep: "<session>"})
	v := watch(t, c.Server, c.fill("/sessions/<session>"))
	v.read(t, func() bool { return v.has(live.Ready, 0, "") })
	check := uitest.Call[journey.StepResult](t, c.Server, c.fill("POST /sessions/<session>/steps"), `{"step": "The \"Desk lamp\" link is visible"}`)
	box := check.Evidence[0].Box
	c.make(t,
		exchange{route: "POST /sessions/<session>/pick", body: fmt.Sprintf(`{"x": %g, "y": %g}`, box.X+box.Width/2, box.Y+box.Height/2), status: 200, want: want{"steps.0": ".*Desk lamp.*"}},
		exchange{route: "POST /sessions/<session>/pick", body: `{"x": 640, "y": 0}`, status: 422, want: want{"fields.x": ".+"}},
		exchange{route: "POST /sessions/<session>/steps", status: 422},
		exchange{route: "DELETE /sessions/<session>", status: 204},
	)
	if v.read(t, nil); v.closed != websocket.CloseNormalClosure || len(v.frames) == 0 {
		t.Errorf("closed with %d after %d frames", v.closed, len(v.frames))
	}
}
