package report

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"io/fs"
	"math/rand/v2"

	"approxima/internal/journey"
)

// hostile is what a page might print to break out of a report.
const hostile = "</dd>]]><script>alert(1)</script>\x1b]0;title\x07\x1b[2J\u009b\x00\xff\uffff\u202e\r\n::error::[[ATTACHMENT|/x]]"

func passedRun(name string) journey.Result {
	return journey.Result{Name: name, File: "a.yaml", Status: journey.Passed, DurationMS: 412, Steps: []journey.StepResult{
		{Text: "Click Buy", Status: journey.Passed, By: journey.ByLiteral},
	}}
}

func failedRun(name, seen string) journey.Result {
	return journey.Result{
		Name: name, File: "b.yaml", Status: journey.Failed, Reason: "Step 2: saw " + seen, DurationMS: 1500, Screenshot: "shot",
		Steps: []journey.StepResult{
			{Text: "Click Buy", Status: journey.Passed},
			{
				Text: `The total is "$18"`, Status: journey.Failed, Reason: "saw " + seen,
				Origin: journey.Origin{File: "skills/pay.yaml", Line: 7, Skill: "Pay"},
				Evidence: []journey.Evidence{{
					Caption: "Expect the total", Status: journey.Failed, Expected: "$18", Seen: seen, Where: "the summary",
					Waited: []string{"POST /cart"}, Candidates: []string{"Subtotal", "Total due"},
				}},
			},
			{Text: "Click Pay", Status: journey.Skipped},
		},
	}
}

func unstartedRun(name string) journey.Result {
	return journey.Unstarted(journey.Journey{Name: name, Steps: []journey.Step{{Text: "Click Buy"}}},
		journey.Indeterminate, "the app is unreachable")
}

// longRun has a picture for each step, with the keys "0", "1" and so on.
func longRun(steps int, status journey.Status) journey.Result {
	result := journey.Result{Name: "Long", Status: status}
	for i := range steps {
		stepStatus := journey.Passed
		if i == steps-1 {
			stepStatus = status
		}
		text := fmt.Sprintf(`Click "Add to cart" in row %d.`, i+1)
		result.Steps = append(result.Steps, journey.StepResult{Text: text, Status: stepStatus, Evidence: []journey.Evidence{
			{Caption: text, Status: stepStatus, Where: "the button", URL: "http://shop.test/", Picture: fmt.Sprint(i)},
		}})
	}
	return result
}

// busyPicture is 960×540 of small random blocks, which compress worse than any page.
func busyPicture(seed uint64) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	picture := image.NewRGBA(image.Rect(0, 0, 320, 180))
	for i := range picture.Pix {
		picture.Pix[i] = byte(random.Uint32())
	}
	blocks := image.NewRGBA(image.Rect(0, 0, 960, 540))
	for y := range 540 {
		for x := range 960 {
			blocks.SetRGBA(x, y, picture.RGBAAt(x/3, y/3))
		}
	}
	var encoded bytes.Buffer
	if err := jpeg.Encode(&encoded, blocks, &jpeg.Options{Quality: 70}); err != nil {
		panic(err)
	}
	return encoded.Bytes()
}

type artifacts map[string][]byte

func (a artifacts) read(key string) ([]byte, error) {
	if data, exists := a[key]; exists {
		return data, nil
	}
	return nil, fs.ErrNotExist
}

func busyArtifacts(keys int) artifacts {
	pictures := [][]byte{busyPicture(1), busyPicture(2), busyPicture(3)}
	all := artifacts{"shot": pictures[0]}
	for i := range keys {
		all[fmt.Sprint(i)] = pictures[i%len(pictures)]
	}
	return all
}

var errDiskFull = errors.New("disk full")

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, errDiskFull }
