package journey

import (
	"encoding/json"
	"errors"
)

// MaxScriptResult is the most bytes of JSON that a script may give.
const MaxScriptResult = 8 << 20

// ErrScriptResult is the error of one that gives more.
var ErrScriptResult = errors.New("the script's result is over the limit of 8 MB")

// ScriptEnding is what a script gave or threw.
type ScriptEnding struct {
	Result json.RawMessage `json:"result"`
	Thrown string          `json:"thrown"`
}

// PageScript is the body of an async function to run in the page.
type PageScript struct {
	Code      string
	Variables map[string]string
	// Vet may refuse the address of the document that is about to get the variables.
	Vet func(address string) error
}
