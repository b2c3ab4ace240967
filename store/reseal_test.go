package store

import (
	"slices"
	"strings"
	"testing"
)

// A new column of bytes must be named so that Reseal finds it, or be listed here as holding nothing sealed.
func TestEveryColumnOfBytesIsResealedOrPlain(t *testing.T) {
	s, err := Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close()
	columns, err := listOf(t.Context(), s, "the columns", itself[string], `
		SELECT tables.name || '.' || columns.name FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
		WHERE tables.type = 'table' AND columns.type = 'BLOB'`)
	if err != nil || !slices.Contains(columns, "variables.sealed") {
		t.Fatalf("got %q, %v", columns, err)
	}
	plain := []string{"files.content", "ledgers.ledger", "tokens.hash", "token_cookies.hash"}
	for _, name := range columns {
		if !strings.Contains(name, ".sealed") && name != "pairs.conditions" && !slices.Contains(plain, name) {
			t.Errorf("a change of key would pass over %s", name)
		}
	}
}
