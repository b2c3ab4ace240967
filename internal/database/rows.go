package database

import (
	"bytes"
	"database/sql"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	maxRows  = 10_000
	maxBytes = 8 << 20
)

var (
	binaryType  = regexp.MustCompile(`BYTEA|BLOB|BINARY|RAW|IMAGE|^BIT$|UNIQUEIDENTIFIER`)
	numericType = regexp.MustCompile(`NUMERIC|DECIMAL|NUMBER|MONEY|INT$|DOUBLE|FLOAT`)
	jsonNumber  = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)
)

// Rows are a statement's answer. It has no Columns if it is not the kind that returns rows.
type Rows struct {
	Columns []string
	Count   int
	// JSON is a list with an object for each row, whose keys are in the order of the columns.
	JSON json.RawMessage
}

func collect(rows *sql.Rows, err error) (Rows, error) {
	if err != nil {
		return Rows{}, err
	}
	defer func() { _ = rows.Close() }() // Err has said all there is.
	types, err := rows.ColumnTypes()
	if err != nil {
		return Rows{}, err
	}
	var all Rows
	values, places := make([]any, len(types)), make([]any, len(types))
	for i, column := range types {
		if slices.Contains(all.Columns, column.Name()) {
			return Rows{}, fmt.Errorf("two columns are named %q. Tell them apart with AS", column.Name())
		}
		all.Columns, places[i] = append(all.Columns, column.Name()), &values[i]
	}
	list := []byte{'['}
	for rows.Next() {
		if err := rows.Scan(places...); err != nil {
			return Rows{}, err
		}
		fields := make([][]byte, len(values))
		for i, value := range values {
			fields[i] = slices.Concat(encoded(all.Columns[i]), []byte{':'}, encoded(plain(value, strings.ToUpper(types[i].DatabaseTypeName()))))
		}
		list = fmt.Appendf(list, "{%s},", bytes.Join(fields, []byte{','}))
		if all.Count++; all.Count > maxRows || len(list) > maxBytes {
			return Rows{}, fmt.Errorf("the answer is over the limit of %d rows or %d MB. Ask for less, or for count(*)", maxRows, maxBytes>>20)
		}
	}
	all.JSON = append(bytes.TrimSuffix(list, []byte{','}), ']')
	return all, rows.Err()
}

// plain gives a value the same shape whichever driver read it.
func plain(value any, columnType string) any {
	switch value := value.(type) {
	case time.Time:
		if columnType == "DATE" && value.Format(time.TimeOnly) == "00:00:00" {
			return value.Format(time.DateOnly)
		}
		return value.UTC().Format(time.RFC3339Nano)
	case []byte:
		// Only SQLite leaves a type out, and it gives bytes for nothing but a blob.
		if columnType == "" || binaryType.MatchString(columnType) || !utf8.Valid(value) {
			return hex.EncodeToString(value)
		}
		return plain(string(value), columnType)
	case string:
		if numericType.MatchString(columnType) && jsonNumber.MatchString(value) || strings.HasPrefix(columnType, "JSON") && json.Valid([]byte(value)) {
			return json.RawMessage(value)
		}
	}
	return value
}

// encoded makes a text of what JSON cannot hold, such as NaN.
func encoded(value any) []byte {
	var buffer bytes.Buffer
	encoder := json.NewEncoder(&buffer)
	encoder.SetEscapeHTML(false)
	if encoder.Encode(value) != nil {
		return encoded(fmt.Sprint(value))
	}
	return bytes.TrimSpace(buffer.Bytes())
}
