package agent

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/jpeg"
	"slices"

	"approxima/internal/journey"
	"approxima/internal/llm"
)

var screenshotTool = tool("screenshot", "See the page as a picture, now and after each change for the rest of this step.", "why", why)

// picturesOnRequest is a setting of the journey agent's, so it does not hold for the explorer.
func (c *conversation) picturesOnRequest() bool {
	read, _ := readSettings(c.prompt(journey.SettingsFile))
	isExploring := c.job.Journey.OnlyGoal() && c.index == 0
	return read.picturesOnRequest && !isExploring
}

// isTextOnly reports whether the model has been shown no picture in this step, and is to get none yet.
func (c *conversation) isTextOnly() bool { return c.picturesOnRequest() && !c.hasAskedToSee }

// withSettings adds the tools that the version's settings call for.
func (c *conversation) withSettings(usual []llm.Tool) []llm.Tool {
	if c.picturesOnRequest() {
		return append(slices.Clip(usual), screenshotTool)
	}
	return usual
}

func (c *conversation) screenshot(ctx context.Context) (llm.Part, error) {
	picture, err := c.page.Screenshot(ctx)
	if err != nil {
		return llm.Part{}, refuse("the page cannot be pictured just now, so go by its outline")
	}
	c.picture, c.hasAskedToSee = picture, true
	return llm.Part{Text: "The page as it is now.", JPEG: picture}, nil
}

// refuseBlindPoints keeps a model from pointing into a picture that it had not seen when it wrote the call.
func (c *conversation) refuseBlindPoints(args arguments) error {
	if c.isGuessingPoints && (args.X != nil || args.Y != nil || args.ToX != nil || args.ToY != nil) {
		return refuse("x and y are points of a screenshot, and you have seen none: call screenshot, and look at it first")
	}
	return nil
}

const cropSize = 400

// crop shows a square of a fresh screenshot, moved if need be to lie inside it.
func (c *conversation) crop(ctx context.Context, args arguments) (llm.Part, error) {
	if args.X == nil || args.Y == nil {
		return llm.Part{}, refuse("crop needs x and y")
	}
	picture, err := c.page.Screenshot(ctx)
	if err != nil {
		return llm.Part{}, err
	}
	whole, err := jpeg.Decode(bytes.NewReader(picture))
	if err != nil {
		return llm.Part{}, fmt.Errorf("reading the screenshot: %w", err)
	}
	size := whole.Bounds().Size()
	share := c.shareOfPicture(*args.X, *args.Y)
	corner := func(share float64, length int) int {
		return max(0, min(int(share*float64(length))-cropSize/2, length-cropSize))
	}
	area := image.Rect(0, 0, cropSize, cropSize).Add(image.Pt(corner(share.X, size.X), corner(share.Y, size.Y))).Intersect(whole.Bounds())
	var cropped bytes.Buffer
	err = jpeg.Encode(&cropped, whole.(interface {
		SubImage(image.Rectangle) image.Image
	}).SubImage(area), &jpeg.Options{Quality: 90})
	return llm.Part{Text: fmt.Sprintf("The screenshot from %d,%d to %d,%d.", area.Min.X, area.Min.Y, area.Max.X, area.Max.Y), JPEG: cropped.Bytes()}, err
}

// shareOfPicture turns the model's coordinates into shares of the picture, which no scaling of the display changes.
func (c *conversation) shareOfPicture(x, y float64) journey.Point {
	width, height := c.shown.Width, c.shown.Height
	if size, err := jpeg.DecodeConfig(bytes.NewReader(c.picture)); err == nil {
		width, height = float64(size.Width), float64(size.Height)
	}
	if c.usesThousandths() {
		width, height = 1000, 1000
	}
	return journey.Point{X: x / max(1, width), Y: y / max(1, height)}
}
