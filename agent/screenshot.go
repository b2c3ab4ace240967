package agent

import (
	"context"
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
