//go:build linux

package bench

import (
	"bytes"
	"fmt"
	"image/color"
	"image/jpeg"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"approxima/internal/catalog"
	"approxima/internal/storetest"
	"approxima/store"
)

// BenchmarkLongHistory serves one app with 200 journeys and 100,000 runs.
func BenchmarkLongHistory(b *testing.B) {
	program, folder := build(b), b.TempDir()
	history, latest := seed(b, program, folder)

	b.Run("ready", func(b *testing.B) {
		var times []time.Duration
		var resident float64
		for b.Loop() {
			start := time.Now()
			server := serve(b, program, folder)
			times, resident = append(times, time.Since(start)), server.residentMB(b)
			server.stop()
		}
		reportSpread(b, times)
		b.ReportMetric(resident, "resident-MB")
	})

	server, app := serve(b, program, folder), "/apps/"+history.AppID
	for _, page := range [][2]string{
		{"apps", "/"}, {"overview", app}, {"journeys", app + "/journeys"}, {"flaky", app + "/journeys?verdict=flaky"},
		{"editor", "/journeys/" + latest.JourneyID}, {"suites", app + "/suites"}, {"suite", "/suites/" + history.SuiteID},
		{"runs", app + "/runs"}, {"middle-of-runs", app + "/runs?page=1000"}, {"search", "/runs?search=journey+17&status=failed"},
		{"run", "/runs/" + latest.ID}, {"batches", app + "/batches"}, {"batch", "/batches/" + latest.BatchID},
	} {
		b.Run(page[0], func(b *testing.B) {
			var times []time.Duration
			for b.Loop() {
				start := time.Now()
				server.get(b, page[1])
				times = append(times, time.Since(start))
			}
			reportSpread(b, times)
		})
	}
	b.Run("after-those-pages", func(b *testing.B) {
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(server.residentMB(b), "resident-MB")
	})
}

func seed(b *testing.B, program, folder string) (storetest.History, catalog.Run) {
	server := serve(b, program, folder)
	history := storetest.History{AppID: server.create(b, "/apps", `{"name": "Shop", "url": "http://localhost:3000"}`), Runs: 100_000}
	history.SuiteID = server.create(b, "/apps/"+history.AppID+"/suites", `{"name": "Nightly"}`)
	for i := range 200 {
		name := fmt.Sprint("Journey ", i)
		body := fmt.Sprintf(`{"name": %q, "steps": ["Type \"lamp\" into \"Search\"", "Click \"Add to cart\"", "The page shows \"1 item\""]}`, name)
		history.Journeys = append(history.Journeys, catalog.Reference{ID: server.create(b, "/apps/"+history.AppID+"/journeys", body), Name: name})
	}
	server.stop()

	database, err := store.Open(b.Context(), folder)
	if err != nil {
		b.Fatal(err)
	}
	defer database.Close()
	if err := storetest.Seed(b.Context(), database, history); err != nil {
		b.Fatal(err)
	}
	runs, err := database.Runs(b.Context(), catalog.RunFilter{Status: "failed"}, false)
	if err != nil {
		b.Fatal(err)
	}
	return history, runs.Items[0]
}

const clockBits = 16

// clockPage draws the last bits of the time as black and white stripes, so that a frame itself tells its age.
const clockPage = `<!doctype html><title>Clock</title><body style="margin: 0">
<canvas width="16" height="1" style="width: 100vw; height: 50vh; image-rendering: pixelated"></canvas><script>
const pen = document.querySelector("canvas").getContext("2d");
(function draw() {
  const now = Date.now() % 65536;
  for (let bit = 0; bit < 16; bit++) { pen.fillStyle = now >> bit & 1 ? "black" : "white"; pen.fillRect(bit, 0, 1, 1); }
  requestAnimationFrame(draw);
})()</script>`

// BenchmarkFramesBehindThePage times a frame from when the page drew it until a viewer has it from the websocket.
func BenchmarkFramesBehindThePage(b *testing.B) {
	page := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, clockPage) }))
	defer page.Close()
	server := serve(b, build(b), b.TempDir())
	app := server.create(b, "/apps", fmt.Sprintf(`{"name": "Clock", "url": %q}`, page.URL))
	waiting := server.create(b, "/apps/"+app+"/journeys", `{"steps": ["I should see \"Never\""]}`)
	run := server.create(b, "/journeys/"+waiting+"/runs", `{"timeout": "2m"}`)
	socket, response, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(server.url, "http")+"/api/v1/runs/"+run+"/live", nil)
	if err != nil {
		b.Fatal(err)
	}
	defer response.Body.Close()
	defer socket.Close()

	// A blank page, before the clock has loaded, reads as 0.
	nextAge := func() time.Duration {
		for {
			kind, message, err := socket.ReadMessage()
			if err != nil {
				b.Fatal(err)
			}
			if arrived := uint16(time.Now().UnixMilli()); kind == websocket.BinaryMessage {
				if drawn := readClock(b, message[8:]); drawn != 0 {
					return time.Duration(arrived-drawn) * time.Millisecond
				}
			}
		}
	}
	nextAge()
	var ages []time.Duration
	for b.Loop() {
		ages = append(ages, nextAge())
	}
	reportSpread(b, ages)
	b.ReportMetric(float64(len(ages))/b.Elapsed().Seconds(), "frames/s")
}

func readClock(b *testing.B, frame []byte) (drawn uint16) {
	picture, err := jpeg.Decode(bytes.NewReader(frame))
	if err != nil {
		b.Fatal(err)
	}
	size := picture.Bounds().Size()
	for bit := range clockBits {
		if color.GrayModel.Convert(picture.At(size.X*(2*bit+1)/(2*clockBits), size.Y/4)).(color.Gray).Y < 128 {
			drawn |= 1 << bit
		}
	}
	return drawn
}
