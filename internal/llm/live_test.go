package llm

import (
	"bytes"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"os"
	"regexp"
	"strings"
	"testing"
)

// TestLive holds a short, billed conversation with each provider whose key is
// set, or with APPROXIMA_MODEL alone.
func TestLive(t *testing.T) {
	if os.Getenv("APPROXIMA_LIVE") != "1" {
		t.Skip("set APPROXIMA_LIVE=1 and a provider's key to call real models")
	}
	if name := os.Getenv("APPROXIMA_MODEL"); name != "" {
		converse(t, Config{Model: name, BaseURL: os.Getenv("APPROXIMA_MODEL_URL"), Getenv: os.Getenv})
		return
	}
	if _, err := New(Config{Getenv: os.Getenv}); err != nil {
		t.Fatal(err)
	}
	for _, p := range providers {
		if key, _ := p.key(os.Getenv); key != "" && !p.selfHosted {
			t.Run(p.name, func(t *testing.T) { converse(t, Config{Model: p.name, Getenv: os.Getenv}) })
		}
	}
}

func converse(t *testing.T, config Config) {
	canvas := image.NewRGBA(image.Rect(0, 0, 200, 200))
	draw.Draw(canvas, canvas.Bounds(), image.NewUniform(color.RGBA{R: 255, A: 255}), image.Point{}, draw.Src)
	var red bytes.Buffer
	if err := jpeg.Encode(&red, canvas, nil); err != nil {
		t.Fatal(err)
	}

	c := mustNew(t, config).Start(testSystem, testTools)
	reply := mustSend(t, c, words("Call the look tool. Then tell me the order number on the page, and the colour of its picture."))
	t.Logf("%+v", reply)
	if len(reply.Calls) == 0 {
		t.Fatal("the model called no tool")
	}
	for turn := 0; len(reply.Calls) > 0 && turn < 3; turn++ {
		var input Input
		for _, call := range reply.Calls {
			input.Results = append(input.Results, Result{CallID: call.ID, Parts: []Part{{Text: "Order number 4172", JPEG: red.Bytes()}}})
		}
		reply = mustSend(t, c, input)
		t.Logf("%+v", reply)
	}
	if !strings.Contains(reply.Text, "4172") {
		t.Error("the model did not read the result")
	}
	if !reply.Blind && !regexp.MustCompile(`(?i)\bred\b`).MatchString(reply.Text) {
		t.Error("the model did not see the picture")
	}
}
