package live

import (
	"context"
	"errors"
	"io"
	"testing"
	"testing/synctest"

	"approxima/internal/journey"
)

func TestALateViewerGetsEveryUpdateAndOnlyTheLatestFrame(t *testing.T) {
	var hub Hub
	hub.Open("run")
	for i := range 3 {
		hub.Publish("run", journey.Captioned{Index: i, Caption: "Click"})
		hub.Publish("run", journey.Framed{JPEG: []byte{byte(i)}})
		hub.Publish("run", journey.ConsoleLine{Text: "not for viewers"})
	}
	late, resumed := hub.Watch("run", 0), hub.Watch("run", 2)
	hub.Close("run")

	updates, frame, err := late.Next(t.Context())
	if err != nil || len(updates) != 3 || updates[2].Sequence != 3 || frame == nil || frame.JPEG[0] != 2 {
		t.Fatalf("got %v, %v, %v", updates, frame, err)
	}
	if _, _, err := late.Next(t.Context()); !errors.Is(err, io.EOF) {
		t.Errorf("after the end: %v", err)
	}
	if updates, _, _ := resumed.Next(t.Context()); len(updates) != 1 || updates[0].Index != 2 {
		t.Errorf("resumed with %v", updates)
	}
	if hub.Watch("run", 0) != nil {
		t.Error("an ended stream is still held")
	}
}

func TestAViewerWaitsForNewsOrItsContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var hub Hub
		hub.Open("run")
		viewer := hub.Watch("run", 0)
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			synctest.Wait()
			hub.Publish("run", journey.Started{Name: "Buy"})
			synctest.Wait()
			cancel()
		}()
		if updates, _, err := viewer.Next(ctx); err != nil || updates[0].Text != "Buy" {
			t.Fatalf("got %v, %v", updates, err)
		}
		if _, _, err := viewer.Next(ctx); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}
