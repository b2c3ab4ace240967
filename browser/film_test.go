//go:build unix

package browser_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"approxima/agent"
	"approxima/browser"
	"approxima/internal/journey"
	"approxima/internal/secret"
)

// cinema is a page with all that it has emitted.
type cinema struct {
	t       testing.TB
	page    *browser.Page
	close   func()
	session *agent.Session
	arrived chan struct{}

	mu     sync.Mutex
	events []journey.Event
	lags   []time.Duration
}

func openCinema(t testing.TB, isFilmed bool, files map[string]string) *cinema {
	served := map[string][]byte{}
	for name, content := range files {
		served[name] = []byte("<!doctype html>" + content)
	}
	server := httptest.NewServer(&site{files: served})
	t.Cleanup(server.Close)
	pool := browser.NewPool(browser.Options{Path: os.Getenv("APPROXIMA_BROWSER")})
	t.Cleanup(pool.Close)
	c := &cinema{t: t, arrived: make(chan struct{}, 1)}
	var err error
	if c.page, err = pool.Open(t.Context(), journey.Setup{}, c.emit); err != nil {
		t.Fatal(err)
	}
	c.close = sync.OnceFunc(c.page.Close)
	t.Cleanup(c.close)
	if c.page.KeepPictures(); isFilmed {
		c.page.Film()
	}
	job := visit(server.URL)
	// No key types the sign, so the secret arrives in parts, between which the page is drawn.
	job.Variables, job.Secrets = map[string]string{"TOKEN": "WWWWWWWW" + strings.Repeat("€M", 12)}, []string{"TOKEN"}
	c.session = agent.NewSession(job, c.page, agent.Options{Emit: c.emit, Redactor: secret.NewRedactor()})
	if status, reason := c.session.Begin(t.Context()); status != journey.Passed {
		t.Fatal(reason)
	}
	return c
}

func (c *cinema) emit(event journey.Event) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.events = append(c.events, event)
	if frame, isFrame := event.(journey.Framed); isFrame {
		c.lags = append(c.lags, time.Since(frame.At))
	}
	select {
	case c.arrived <- struct{}{}:
	default:
	}
}

func (c *cinema) do(step string) journey.Evidence {
	c.t.Helper()
	result := c.session.Try(c.t.Context(), []journey.Step{{Text: step}}, 20*time.Second)
	if result.Status != journey.Passed {
		c.t.Fatalf("%s: %s", step, result.Reason)
	}
	return result.Evidence[0]
}

func emitted[E journey.Event](c *cinema) (found []E) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, event := range c.events {
		if wanted, is := event.(E); is {
			found = append(found, wanted)
		}
	}
	return found
}

func (c *cinema) decode(content []byte) image.Image {
	c.t.Helper()
	picture, err := jpeg.Decode(bytes.NewReader(content))
	if err != nil {
		c.t.Fatal(err)
	}
	return picture
}

func (c *cinema) picture(name string) image.Image {
	c.t.Helper()
	for _, picture := range emitted[journey.Pictured](c) {
		if picture.Name == name {
			return c.decode(picture.JPEG)
		}
	}
	c.t.Fatalf("there is no picture %q", name)
	return nil
}

// endsOn waits until the latest frame has a width, and a colour near its far corner.
func (c *cinema) endsOn(width int, colour string) {
	c.t.Helper()
	for giveUp := time.After(20 * time.Second); ; {
		if frames := emitted[journey.Framed](c); len(frames) > 0 {
			if last := c.decode(frames[len(frames)-1].JPEG); last.Bounds().Dx() == width && colourAt(last, 0.9, 0.9) == colour {
				return
			}
		}
		select {
		case <-c.arrived:
		case <-giveUp:
			c.t.Fatalf("the film does not end on a %s frame %d wide", colour, width)
		}
	}
}

func colourAt(picture image.Image, x, y float64) string {
	r, g, b, _ := picture.At(int(x*float64(picture.Bounds().Dx())), int(y*float64(picture.Bounds().Dy()))).RGBA()
	const half = 0x8000
	return map[[3]bool]string{{true, false, false}: "red", {false, true, false}: "lime", {false, false, true}: "blue", {true, true, true}: "white"}[[3]bool{r > half, g > half, b > half}]
}

const flickerPage = `<body style="background: red"><a href="other.html" target="_blank">Other</a>
<button onclick="let left = 40; (function flicker() { document.body.style.background = left ? 'rgb(0 0 ' + left * 2 + ')' : 'lime'; if (left--) requestAnimationFrame(flicker); })()">Flicker</button>`

func TestFilmEndsOnWhatTheTabInFrontShows(t *testing.T) {
	c := openCinema(t, true, map[string]string{
		"index.html": flickerPage,
		"other.html": `<body style="background: blue"><button onclick="window.close()">Leave</button>`,
	})
	c.endsOn(1280, "red")
	c.do(`Click "Flicker"`)
	c.endsOn(1280, "lime")
	c.do(`Click "Other"`)
	c.endsOn(1280, "blue")
	c.do(`Switch to the first tab`)
	c.endsOn(1280, "lime")
	c.do(`Switch to the second tab`)
	c.endsOn(1280, "blue")
	c.do(`Click "Leave"`)
	c.endsOn(1280, "lime")
	c.do(`Resize the window to 800x600`)
	c.endsOn(800, "lime")
}

var boxedPages = map[string]string{
	"index.html": `<meta name="viewport" content="width=device-width"><h1 style="background: blue; color: white; width: 90px; padding: 9px">Top</h1>
<div style="height: 2000px"></div><iframe src="inner.html" style="margin-left: 40px; border: 9px solid"></iframe><div style="height: 2000px"></div>`,
	"inner.html": `<button style="margin: 40px; border: 0; padding: 9px; background: red" onclick="this.style.background = 'lime'">Deep</button>`,
}

// mustFrame checks that a box lies on a patch of one colour, and reaches its edges.
func (c *cinema) mustFrame(name string, box *journey.Rect, colour string) {
	c.t.Helper()
	if box == nil {
		c.t.Error("there is no box")
		return
	}
	picture := c.picture(name)
	dx, dy := 4/float64(picture.Bounds().Dx()), 4/float64(picture.Bounds().Dy())
	inside := []string{colourAt(picture, box.X+dx, box.Y+dy), colourAt(picture, box.X+box.Width-dx, box.Y+box.Height-dy)}
	outside := []string{colourAt(picture, box.X-dx, box.Y-dy), colourAt(picture, box.X+box.Width+dx, box.Y+box.Height+dy)}
	if inside[0] != colour || inside[1] != colour || slices.Contains(outside, colour) {
		c.t.Errorf("%+v of %s has %q inside and %q outside, want just %s", *box, name, inside, outside, colour)
	}
}

func TestBoxesFitTheirPictures(t *testing.T) {
	c := openCinema(t, true, boxedPages)
	for _, viewport := range []string{"desktop", "mobile"} {
		c.do("Switch to a " + viewport + " viewport")
		c.do("Go to /index.html?" + viewport)
		heading, words := c.do(`The heading reads "Top"`), c.do(`I should see "Top"`)
		c.mustFrame(heading.Picture, heading.Box, "blue")
		c.mustFrame(words.Picture, words.Box, "blue")
		if heading.Picture != words.Picture {
			t.Errorf("a page that has not changed is pictured as both %s and %s", heading.Picture, words.Picture)
		}
		click, check := c.do(`Click "Deep"`), c.do(`The "Deep" button is enabled`)
		c.mustFrame(click.Before, click.Box, "red")
		c.mustFrame(click.Picture, click.Box, "lime")
		c.mustFrame(check.Picture, check.Box, "lime")
		if aims := emitted[journey.Aimed](c); aims[len(aims)-1].Box != *click.Box {
			t.Errorf("aimed at %+v, want %+v last", aims, *click.Box)
		}
		if hover := c.do(`Hover over "Deep"`); hover.Before != click.Picture {
			t.Errorf("the next action found %s, want the last one's result %s", hover.Before, click.Picture)
		}
	}
}

func TestUnfilmedPageKeepsNoMore(t *testing.T) {
	c := openCinema(t, false, boxedPages)
	click, check := c.do(`Click "Deep"`), c.do(`The "Deep" button is enabled`)
	if click.Before != "" || click.Box != nil || check.Picture != "" || len(emitted[journey.Framed](c))+len(emitted[journey.Aimed](c)) > 0 {
		t.Errorf("got %+v and %+v, or frames", click, check)
	}
}

// On typingPage all typed text is red, and each key takes long enough to be drawn. Nothing else changes it.
const typingPage = `<style>input, div, p { color: red; caret-color: transparent; outline: 0; border: 0; font: bold 20px sans-serif; width: 1200px }</style>
<body oninput="echo.textContent = event.target.value ?? ''; for (const end = Date.now() + 25; Date.now() < end;);">
<input aria-label="Header"><div contenteditable role="textbox" aria-label="Notes"></div><p id="echo"></p>
<button onclick="document.body.style.background = 'lime'">Finish</button>`

func (c *cinema) hasRed(content []byte) bool {
	picture := c.decode(content)
	for y := 0.0; y < 0.2; y += 0.004 {
		for x := 0.1; x < 1; x += 0.002 {
			if colourAt(picture, x, y) == "red" {
				return true
			}
		}
	}
	return false
}

func TestNoFrameShowsASecretAsItIsTyped(t *testing.T) {
	c := openCinema(t, true, map[string]string{"index.html": typingPage})
	c.do(`Enter "to $TOKEN" in "Header"`)
	c.do(`Enter "$TOKEN" in "Notes"`)
	c.do(`Click "Finish"`)
	c.endsOn(1280, "lime")
	for index, frame := range emitted[journey.Framed](c) {
		if c.hasRed(frame.JPEG) {
			t.Errorf("frame %d shows a part of the secret", index)
		}
	}
	c.do(`Enter "WORDS THAT ANYONE MAY SEE" in "Header"`)
	c.do(`The "Header" field is visible`)
	if pictures := emitted[journey.Pictured](c); !c.hasRed(pictures[len(pictures)-1].JPEG) {
		t.Error("text that is no secret is not seen either")
	}
}

// An action that changes nothing sends no frame, so its picture is still owed when the next one types.
func TestNoPictureOfAnUnfilmedPageShowsASecretAsItIsTyped(t *testing.T) {
	c := openCinema(t, false, map[string]string{"index.html": typingPage})
	var names []string
	for _, step := range []string{`Press Shift`, `Enter "to $TOKEN" in "Header"`, `Press Shift`, `Enter "$TOKEN" in "Notes"`, `Click "Finish"`} {
		names = append(names, c.do(step).Picture)
	}
	c.close()
	for _, name := range names {
		c.picture(name)
	}
	for _, picture := range emitted[journey.Pictured](c) {
		if c.hasRed(picture.JPEG) {
			t.Errorf("%s shows a part of the secret", picture.Name)
		}
	}
}

func TestASecretThatAFieldAltersIsNotQuoted(t *testing.T) {
	c := openCinema(t, false, map[string]string{"index.html": `<input aria-label="Short" maxlength="12">
<input aria-label="Grouped" oninput="value = value.replaceAll(' ', '').replace(/.{10}(?=.)/g, '$& ')">`})
	for field, status := range map[string]journey.Status{"Short": journey.Failed, "Grouped": journey.Passed} {
		result := c.session.Try(t.Context(), []journey.Step{{Text: `Enter "$TOKEN" in "` + field + `"`}}, 20*time.Second)
		if told := result.Reason + result.Evidence[0].Seen; result.Status != status || strings.Contains(told, "WWWW") {
			t.Errorf("%s is %s, with %s", field, result.Status, told)
		}
	}
}

// BenchmarkFrameLag reports how far frames are behind a page that never rests.
func BenchmarkFrameLag(b *testing.B) {
	c := openCinema(b, true, map[string]string{"index.html": `<h1></h1><script>
(function draw() { document.querySelector('h1').textContent = Date.now(); requestAnimationFrame(draw); })()</script>`})
	for b.Loop() {
		for seen := len(emitted[journey.Framed](c)); len(emitted[journey.Framed](c)) == seen; {
			<-c.arrived
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	slices.Sort(c.lags)
	b.ReportMetric(float64(c.lags[len(c.lags)/2].Milliseconds()), "ms-median-lag")
	b.ReportMetric(float64(c.lags[len(c.lags)*95/100].Milliseconds()), "ms-p95-lag")
}
