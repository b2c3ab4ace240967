package live

import "approxima/internal/journey"

// Kind names an update.
type Kind string

// The kinds of update, in the order that they come.
const (
	// Waiting has Text, which says what a queued run waits for.
	Waiting Kind = "waiting"
	// Started has Text, the journey's name.
	Started Kind = "started"
	// StepStarted has Index and Text.
	StepStarted Kind = "step_started"
	// Caption has Index and Text: the model's reasoning, or what is about to be done.
	Caption Kind = "caption"
	// Target has Box, around the element that is about to be acted on.
	Target Kind = "target"
	// Evidence has Index and Evidence: an action that was done, or a check as it passed or failed.
	Evidence Kind = "evidence"
	// StepEnded has Index and Step.
	StepEnded Kind = "step_ended"
	// Ready says that a session takes sentences. It has the Status of its steps so far, and their reason as Text.
	Ready Kind = "ready"
	// Ended has Status, and the reason as Text. It is the last.
	Ended Kind = "ended"
)

// Update is one thing that a viewer is told, as the websocket and the event stream carry it.
type Update struct {
	Sequence int  `json:"seq"`
	Kind     Kind `json:"type"`
	// Index is that of the step, from 0.
	Index    int                 `json:"index"`
	Text     string              `json:"text,omitempty"`
	Status   journey.Status      `json:"status,omitempty"`
	Box      *journey.Rect       `json:"box,omitempty"`
	Evidence *journey.Evidence   `json:"evidence,omitempty"`
	Step     *journey.StepResult `json:"step,omitempty"`
}

func updateOf(event journey.Event) (Update, bool) {
	switch event := event.(type) {
	case journey.Started:
		return Update{Kind: Started, Text: event.Name}, true
	case journey.StepStarted:
		return Update{Kind: StepStarted, Index: event.Index, Text: event.Text}, true
	case journey.Captioned:
		return Update{Kind: Caption, Index: event.Index, Text: event.Caption}, true
	case journey.Aimed:
		return Update{Kind: Target, Box: &event.Box}, true
	case journey.Evidenced:
		return Update{Kind: Evidence, Index: event.Index, Evidence: &event.Evidence}, true
	case journey.StepEnded:
		return Update{Kind: StepEnded, Index: event.Index, Status: event.Result.Status, Step: &event.Result}, true
	case journey.Ended:
		return Update{Kind: Ended, Status: event.Result.Status, Text: event.Result.Reason}, true
	default:
		return Update{}, false
	}
}
