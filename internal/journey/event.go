package journey

import "time"

// Event is one thing that happened during a run. The types below are all of them.
type Event interface{ event() }

// Started opens a run.
type Started struct {
	Name  string
	File  string
	Steps int
}

// StepStarted opens the step at Index, counted from 0.
type StepStarted struct {
	Index int
	Text  string
}

// Captioned says in one line what is being done in the step at Index.
type Captioned struct {
	Index   int
	Caption string
}

// Aimed says where the element lies that is about to be acted on.
type Aimed struct{ Box Rect }

// Acting comes once, before the first op of a step that may change anything in the app.
// Until its receiver returns, nothing is done. A run that ends before it can be run again.
type Acting struct{}

// Restarted says that a run starts again, since its browser crashed before Acting.
type Restarted struct{}

// Evidenced is the end of one op of the step at Index. StepEnded repeats its evidence.
type Evidenced struct {
	Index    int
	Evidence Evidence
}

// Framed is one frame of the screencast, for whoever watches. It is not stored.
type Framed struct {
	// At is when the page looked like this.
	At   time.Time
	JPEG []byte
}

// StepEnded closes the step at Index.
type StepEnded struct {
	Index  int
	Result StepResult
}

// Pictured carries a JPEG. Evidence and results refer to it by Name, which the
// runner turns into an artifact key.
type Pictured struct {
	Name string
	JPEG []byte
}

// ConsoleLine is a console message or an uncaught error of the page.
type ConsoleLine struct {
	At    time.Time `json:"at"`
	Level string    `json:"level"`
	Text  string    `json:"text"`
}

// NetworkLine is a request that ended, or was still open when the run did.
type NetworkLine struct {
	At         time.Time `json:"at"`
	Method     string    `json:"method"`
	URL        string    `json:"url"`
	Type       string    `json:"type,omitempty"`
	Status     int       `json:"status,omitempty"`
	Error      string    `json:"error,omitempty"`
	DurationMS int64     `json:"duration_ms"`
}

// Recorded comes once, near the end of a run that passed and changed its recordings.
type Recorded struct {
	// Made replace those with the same keys.
	Made []Recording
	// Dropped are the keys of those that the run showed to be out of date.
	Dropped []string
}

// Ended closes a run.
type Ended struct{ Result Result }

func (Started) event()     {}
func (StepStarted) event() {}
func (Captioned) event()   {}
func (Aimed) event()       {}
func (Acting) event()      {}
func (Restarted) event()   {}
func (Evidenced) event()   {}
func (Framed) event()      {}
func (StepEnded) event()   {}
func (Pictured) event()    {}
func (ConsoleLine) event() {}
func (NetworkLine) event() {}
func (Recorded) event()    {}
func (Ended) event()       {}
