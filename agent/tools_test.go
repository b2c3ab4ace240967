package agent_test

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"slices"
	"strings"
	"testing"

	"approxima/internal/journey"
)

func decoded(t *testing.T, picture []byte) image.Image {
	t.Helper()
	img, err := jpeg.Decode(bytes.NewReader(picture))
	if err != nil {
		t.Fatal(err)
	}
	return img
}

// redArea is the box around a picture's strongly red pixels.
func redArea(img image.Image) image.Rectangle {
	var area image.Rectangle
	for y := range img.Bounds().Dy() {
		for x := range img.Bounds().Dx() {
			if r, g, b, _ := img.At(x, y).RGBA(); r > 0x9000 && g < 0x5000 && b < 0x5000 {
				area = area.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return area
}

func TestTheModelsReasonsAreTheCaptions(t *testing.T) {
	a := newApp(t, editor, keepDraft)
	for _, model := range []*scripted{a.model(clickSave + seeStored), nil} {
		result := a.run(model)
		a.expect(result, journey.Passed, "", "save")
		if captions := eventsOf[journey.Captioned](a); !slices.Contains(captions, journey.Captioned{Caption: "Saving the draft"}) || result.Steps[0].Evidence[0].Caption != "Saving the draft" {
			t.Errorf("got %+v and %+v", captions, result.Steps[0].Evidence)
		}
	}
}

func TestAfterAnActionTheModelSeesWhatChanged(t *testing.T) {
	a := newApp(t, editor+`<footer><p>Small print</p><p>Contact</p></footer>`, keepDraft)
	model := a.model(clickSave, seeStored)
	a.expect(a.run(model), journey.Passed, "", "save")
	model.wasTold(1, "All stored")
	first, second := model.requests[0], model.requests[1]
	if strings.Contains(second.text, "Small print") || len(first.pictures) != 1 || len(second.pictures) != 1 || bytes.Equal(first.pictures[0], second.pictures[0]) {
		t.Errorf("got %d pictures and %s", len(second.pictures), second.text)
	}
}

func TestACropIsClampedToTheViewport(t *testing.T) {
	a := newApp(t, `<p>Corner</p><div style="position: fixed; right: 0; bottom: 0; width: 40px; height: 40px; background: red"></div>`, keepDraft)
	model := a.model(`crop {"x": 5000, "y": 715}`+"\n"+`crop {"x": -20, "y": 3}`, giveUp)
	a.expect(a.run(model), journey.Failed, "I give up")
	model.wasTold(1, "880,320 to 1280,720", "0,0 to 400,400")
	for i, hasCorner := range []bool{true, false} {
		if crop := decoded(t, model.requests[1].pictures[i]); crop.Bounds().Size() != image.Pt(400, 400) || image.Pt(390, 390).In(redArea(crop)) != hasCorner {
			t.Errorf("crop %d is %v, red at %v", i+1, crop.Bounds(), redArea(crop))
		}
	}
}

func TestSetViewportResizesThePageAndReplays(t *testing.T) {
	a := newApp(t, `<style>@media (min-width: 600px) { p { display: none } }</style><h1>Home</h1><p>Compact menu</p>`, "Squeeze things until the layout adapts")
	model := a.model(`set_viewport {"width": 360, "height": 640}`, `crop {"x": 300, "y": 300}`, `done {"checks": [{"value": "Compact menu"}]}`)
	a.expect(a.run(model), journey.Passed, "")
	for index, want := range map[int]image.Point{1: {360, 640}, 2: {360, 400}} {
		if size := decoded(t, model.requests[index].pictures[0]).Bounds().Size(); size != want {
			t.Errorf("picture %d is %v, want %v", index, size, want)
		}
	}
	a.expect(a.run(nil), journey.Passed, "")
}

func TestAPointInTheScreenshotHitsTheSameSpotOfACanvas(t *testing.T) {
	t.Parallel()
	const page = `<h1>Map</h1><canvas width="800" height="400" style="margin-left: 60px"></canvas><p id="note"></p><script>
const pen = $('canvas').getContext('2d'); pen.fillStyle = 'red'; pen.fillRect(600, 300, 30, 30);
$('canvas').onclick = e => { const hit = Math.hypot(e.offsetX - 615, e.offsetY - 315) < 15; did(hit ? 'hit' : e.offsetX + ',' + e.offsetY); if (hit) $('#note').textContent = 'Pin chosen'; };
</script>`
	for name, device := range map[string]journey.Device{"desktop": {}, "scaled down on mobile": {Mobile: true}} {
		t.Run(name, func(t *testing.T) {
			a := newApp(t, page, "Choose the red pin on the map somehow")
			a.job.Journey.Device = device
			model := a.model("")
			model.before = map[int]func(){0: func() {
				pin := redArea(decoded(t, model.requests[0].pictures[0]))
				centre := pin.Min.Add(pin.Max).Div(2)
				model.replies[0] = fmt.Sprintf(`click {"ref": <canvas>, "x": %d, "y": %d}`+"\n"+`done {"checks": [{"value": "Pin chosen"}]}`, centre.X, centre.Y)
			}}
			a.expect(a.run(model), journey.Passed, "", "hit")
			a.change("margin-left: 60px", "margin-left: 130px")
			a.expect(a.run(nil), journey.Passed, "", "hit")
		})
	}
}

func TestRawCoordinatesAreForCanvasesAlone(t *testing.T) {
	newApp(t, editor, keepDraft).refuses(`click {"x": 30, "y": 90}`, "point at nothing")
}

func TestATargetThatChangesWhileTheModelThinksIsFoundAgain(t *testing.T) {
	t.Parallel()
	const swap = `$('tbody').append($('tbody').rows[1]);`
	for name, script := range map[string]string{
		"moved":       swap,
		"drawn again": swap + `$('table').innerHTML += ''`,
		"reused for another row": `for (const [i, name] of [[1, 'Bob'], [2, 'Ann']]) {
  const row = $('tbody').rows[i]; row.cells[0].textContent = name; row.querySelector('button').onclick = () => invite(name); }`,
	} {
		t.Run(name, func(t *testing.T) {
			a := newApp(t, people+`<button onclick="`+script+`">Shuffle</button>`, "Get Ann on board somehow")
			model := a.model(`click {"ref": <"Ann" … button>}` + "\n" + seeInvited)
			model.before = a.meanwhile("Shuffle")
			a.expect(a.run(model), journey.Passed, "", "Ann")
		})
	}
}

func TestATargetThatGoesWhileTheModelThinksIsNotReplaced(t *testing.T) {
	a := newApp(t, people+`<button onclick="$('tbody').rows[1].remove(); $('table').innerHTML += ''">Shuffle</button>`, "Get Ann on board somehow")
	model := a.model(`click {"ref": <"Ann" … button>}`+"\n"+seeInvited, giveUp)
	model.before = a.meanwhile("Shuffle")
	a.expect(a.run(model), journey.Failed, "I give up")
}

func TestBadCallsAreAnsweredAndDoNothing(t *testing.T) {
	a := newApp(t, editor, keepDraft)
	model := a.model(`teleport {}`+"\n"+clickSave, `click {"ref": 999}`, `click {"ref": true}`, `upload {"files": ["notes.txt"]}`, giveUp)
	a.expect(a.run(model), journey.Failed, "I give up")
	for index, phrase := range []string{"there is no tool", "not on the page", "do not fit", "a file that the journey names"} {
		model.wasTold(index+1, phrase)
	}
}

func TestALongPageMakesASmallRequest(t *testing.T) {
	a := newApp(t, `<h1>Stock</h1><p id="note"></p><table><tr><th>Part<th>Price<th>Action</table><script>
$('tbody').innerHTML += Array.from({length: 800}, (_, i) => '<tr><td>Part ' + i + '<td>$' + i % 90 + '.50<td><button>Order</button>').join('');
$('tbody').onclick = e => { did(e.target.closest('tr').cells[0].textContent); $('#note').textContent = 'On its way'; };
</script>`, "Get hold of the part numbered seven hundred")
	a.job.Timeout *= 10
	model := a.model(`look {"text": "Part 700"}`, `click {"ref": <"Part 700" … button>}`, `done {"checks": [{"value": "On its way"}]}`)
	a.expect(a.run(model), journey.Passed, "", "Part 700")
	model.wasTold(0, "more lines")
	for index, sent := range model.requests {
		if len(sent.text) > 6000 {
			t.Errorf("request %d has %d characters", index+1, len(sent.text))
		}
	}
}
