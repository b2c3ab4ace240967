package database

import (
	"strings"
	"testing"
)

func FuzzBind(f *testing.F) {
	f.Add("SELECT a, 'it''s $$B' FROM \"t\" /* $C /* d */ */ WHERE id = $ID -- e\n AND f = {{G h}};")
	f.Add("UPDATE [t] SET a = $tag$ b $tag$, `c` = E'\\'', d = q'[e]' # $F")
	f.Fuzz(func(t *testing.T, query string) {
		const value = "'; -- \x00 the value"
		for dialect := range SQLite + 1 {
			statement, err := Bind(query, dialect, func(string) (string, bool) { return value, true })
			if err != nil {
				if err.Error() == "" {
					t.Fatalf("%q has an empty error", query)
				}
				continue
			}
			if strings.Count(statement.Text, value) > strings.Count(query, value) {
				t.Fatalf("%q has its value in %q", query, statement.Text)
			}
			if !strings.ContainsAny(query, "${") && (len(statement.Arguments) > 0 || !strings.HasPrefix(query, statement.Text)) {
				t.Fatalf("%q has no variable, and became %+v", query, statement)
			}
		}
	})
}
