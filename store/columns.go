package store

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"time"
)

// inJSON is a column that holds a value as JSON. To be read, the value must be a pointer.
type inJSON struct{ value any }

func (c inJSON) Value() (driver.Value, error) {
	text, err := json.Marshal(c.value)
	return string(text), err
}

func (c inJSON) Scan(stored any) error {
	text, _ := stored.(string)
	return json.Unmarshal([]byte(text), c.value)
}

// inMillis reads a column of Unix milliseconds.
type inMillis struct{ time *time.Time }

func (c inMillis) Scan(stored any) error {
	milliseconds, _ := stored.(int64)
	*c.time = time.UnixMilli(milliseconds).UTC()
	return nil
}

// ifEver is inMillis for a column in which 0 means never.
type ifEver inMillis

func (c ifEver) Scan(stored any) error {
	if stored == int64(0) {
		return nil
	}
	return inMillis(c).Scan(stored)
}

// jsonList is for json_each, which takes a list of any length as one parameter.
func jsonList(texts []string) string {
	encoded, _ := json.Marshal(append([]string{}, texts...)) // Strings always encode.
	return string(encoded)
}

// instant stores a time as Unix milliseconds, and the zero time as NULL.
func instant(at time.Time) sql.NullInt64 {
	return sql.NullInt64{Int64: at.UnixMilli(), Valid: !at.IsZero()}
}

func timeOfInstant(stored sql.NullInt64) time.Time {
	if !stored.Valid {
		return time.Time{}
	}
	return time.UnixMilli(stored.Int64).UTC()
}
