package database

import (
	"fmt"
	"strings"
	"testing"
)

func TestBind(t *testing.T) {
	lookup := func(name string) (string, bool) { return "7", name == "ID" || name == "order id" }
	for _, c := range []struct {
		dialect     Dialect
		query, want string
	}{
		{PostgreSQL, "SELECT $ID::int, {{order id}} /* /* */ $ID */ -- it's $ID", `read SELECT $1::int, $2 /* /* */ $ID */ -- it's $ID ["7" "7"]`},
		{PostgreSQL, `SELECT $$it's; ?$$, $a$x$a$, E'\'', '$$ID', '$2a$10$abc', doc ? 'k'`, `read SELECT $$it's; ?$$, $a$x$a$, E'\'', '$ID', '$2a$10$abc', doc ? 'k' []`},
		{PostgreSQL, "WITH gone AS (DELETE FROM t RETURNING id) SELECT * FROM gone", "write WITH"},
		{PostgreSQL, "SELECT 'delete' FROM t;", "read SELECT"},
		{PostgreSQL, "SELECT '%$ID%'", "$ID is inside quotes"},
		{PostgreSQL, "SELECT '$MISTYPED'", "$MISTYPED is inside quotes"},
		{PostgreSQL, "DO $$ BEGIN PERFORM $ID; END $$", "$ID is inside quotes"},
		{PostgreSQL, "SELECT $1", "the statement has a placeholder"},
		{PostgreSQL, "SELECT $OTHER", "the variable OTHER has no value"},
		{PostgreSQL, "SELECT * FROM t_$ID", "$ID is part of a name"},
		{PostgreSQL, "SELECT 1; DELETE FROM t", "a step runs one statement"},
		{PostgreSQL, "SELECT 'open", "a quote in the statement is never closed"},
		{MySQL, `SELECT 'a\'', 1--$ID # $ID`, `read SELECT 'a\'', 1--? # $ID ["7"]`},
		{SQLServer, "UPDATE [it's] SET a = $ID", `write UPDATE [it's] SET a = @p1 ["7"]`},
		{SQLServer, "SELECT NEXT VALUE FOR ids", "write SELECT"},
		{Oracle, "SELECT q'[it's]' FROM v$session WHERE sid = ${ID};", `read SELECT q'[it's]' FROM v$session WHERE sid = :1 ["7"]`},
		{Oracle, "BEGIN ship($ID); END;", `write BEGIN ship(:1); END; ["7"]`},
		{SQLite, "SELECT $ID", `read SELECT ? ['\a']`},
	} {
		statement, err := Bind(c.query, c.dialect, lookup)
		got := fmt.Sprintf("%s %s %q", map[bool]string{true: "read", false: "write"}[statement.IsRead], statement.Text, statement.Arguments)
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, c.want) {
			t.Errorf("%s\n got %s\nwant %s", c.query, got, c.want)
		}
	}
}
