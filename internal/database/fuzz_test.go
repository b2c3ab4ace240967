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

// FuzzAddress opens nothing.
func FuzzAddress(f *testing.F) {
	Drivers["postgres"], Drivers["sqlite"] = Driver{Dialect: PostgreSQL, Harmless: []string{"sslmode"}}, Driver{Dialect: SQLite}
	f.Cleanup(func() { clear(Drivers) })
	f.Add("Postgres://me:s3cret@a.example:5432/shop?sslmode=disable")
	f.Add("postgres://me:s3cret@[::1],b/?host=c")
	f.Add(" sqlite://a.db")
	f.Fuzz(func(t *testing.T, written string) {
		source, err := Find(written, "", false)
		if err != nil {
			// The name of an option is repeated.
			if !strings.Contains(written, "?") && strings.Contains(err.Error(), "s3cret") {
				t.Fatalf("the error repeats %q", written)
			}
			return
		}
		if IsFile(written) || source.Dialect == SQLite || strings.ContainsAny(source.address.Host, `,/\`) {
			t.Fatalf("%q is accepted without --allow-scripts", written)
		}
		for option := range source.address.Query() {
			if strings.ToLower(option) != "sslmode" {
				t.Fatalf("%q has the option %q", written, option)
			}
		}
	})
}
