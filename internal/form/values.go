package form

import "encoding/json"

// Value is any JSON, as it was written.
type Value = json.RawMessage
