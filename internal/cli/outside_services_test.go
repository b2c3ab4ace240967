//go:build services

package cli

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func serviceAddress(t *testing.T, variable string) string {
	if os.Getenv(variable) == "" {
		t.Fatalf("%s is not set. Run these tests with make test-services", variable)
	}
	return os.Getenv(variable)
}

// everyDatabase has the trials that all pass alike. Its table's columns are the same apart from the type of bytes.
func everyDatabase(bytesType, twoBytes string) []trial {
	return []trial{
		{`
- {sql: "CREATE TABLE orders (id int, note varchar(80), total decimal(8,2), day date, at timestamp NULL, raw ` + bytesType + `)", database: $DB}
- sql: INSERT INTO orders VALUES (1, $NOTE, 18.50, '2031-02-03', NULL, ` + twoBytes + `), (2, NULL, 3, NULL, '2031-02-03 04:05:06', NULL)
  database: $DB
  affected: 2
- sql: SELECT * FROM orders WHERE id = $ONE AND note = $NOTE AND total * 2 > $ONE -- it's not $BOUND
  database: $DB
  expect: {note: $NOTE, total: 18.5, day: "2031-02-03", at: null, raw: 00ff}
  save: {ID: id}
- {sql: "SELECT id, at FROM orders ORDER BY id;", database: $DB, rows: at least 2, expect: {"$[1].at": "2031-02-03T04:05:06Z"}, save: {ALL: $}}
- {script: javascript, code: "return JSON.parse(vars.ALL).map(row => row.id)", expect: {$: [1, 2]}}
- {sql: UPDATE orders SET id = id WHERE id = $ID, database: $DB, affected: 1}`, "", ""},
		{"\n- {sql: UPDATE orders SET total = total + 1 WHERE id = 2, database: $DB, affected: 5}", "failed", "to be 5, but saw 1"},
		{"\n- {sql: SELECT total FROM orders WHERE id = 2, database: $DB, expect: {total: 9}, timeout: 300ms}", "failed", "total to be 9, but saw 4"},
		{"\n- {sql: SELECT id FROM orders, database: $DB, expect: {id: 1}, timeout: 10ms}", "failed", "but saw 2"},
		{"\n- {sql: DELETE FROM orders WHERE id = 7, database: $DB, rows: 0}", "indeterminate", "Check it with affected"},
		{"\n- {sql: SELECT id FROM absent, database: $DB, rows: 0}", "indeterminate", "absent"},
	}
}

func runOnDatabase(t *testing.T, address string, trials []trial, flags ...string) {
	t.Helper()
	report := runTrials(t, blankApp, map[string]string{"shop.db": ""}, trials,
		append(flags, "--var", "DB="+address, "--var", "ONE=1", "--var", `NOTE=Zoë's "lamp"; -- \ $1 ?`)...)
	if parsed, _ := url.Parse(address); parsed.User != nil {
		if password, _ := parsed.User.Password(); strings.Contains(report, password) {
			t.Error("the report has the password")
		}
	}
}

func TestServicePostgres(t *testing.T) {
	address := serviceAddress(t, "TEST_POSTGRES")
	bare, _ := url.Parse(address)
	password, _ := bare.User.Password()
	bare.User = url.User(bare.User.Username())
	passwords := filepath.Join(t.TempDir(), "pgpass")
	if err := os.WriteFile(passwords, []byte("*:*:*:*:"+password), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PGPASSWORD", password)
	t.Setenv("PGPASSFILE", passwords)
	runOnDatabase(t, address, append(everyDatabase("bytea", `'\x00ff'`), []trial{
		{`
- {sql: "CREATE FUNCTION add_order() RETURNS int AS $$ INSERT INTO orders (id) VALUES (9); SELECT 1 $$ LANGUAGE sql", database: $DB}
- {sql: SELECT add_order() AS n, database: $DB, expect: {n: 2}}`, "failed", "but saw 1"},
		{"\n- {sql: \"SELECT count(*), $ONE::int + 1 AS two, '{\\\"a\\\": [1]}'::jsonb AS doc FROM orders WHERE id = 9\", database: $DB, expect: {count: 1, two: 2, \"$[0].doc.a[0]\": 1}}", "", ""},
		{"\n- {sql: \"SELECT generate_series(1, 10001)\", database: $DB}", "indeterminate", "limit of 10000 rows"},
		{"\n- {sql: SELECT 1, database: $BARE}", "indeterminate", "authentication failed"},
		{"\n- {sql: SELECT 1, database: $FILE}", "indeterminate", `"passfile" may reach`},
	}...), "--var", "BARE="+bare.String(), "--var", "FILE="+bare.String()+"?passfile="+url.QueryEscape(passwords))
}

func TestServiceMariaDB(t *testing.T) {
	address, file := serviceAddress(t, "TEST_MARIADB"), filepath.Join(t.TempDir(), "rows.txt")
	if err := os.WriteFile(file, []byte("5\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	runOnDatabase(t, address, append(everyDatabase("blob", "x'00ff'"), []trial{
		{"\n- {sql: \"LOAD DATA LOCAL INFILE '" + file + "' INTO TABLE orders\", database: $DB}", "indeterminate", "did not succeed"},
		{"\n- {sql: SELECT 1, database: $FILES}", "indeterminate", `"allowAllFiles" may reach`},
	}...), "--var", "FILES="+address+"?allowAllFiles=true")
}

func TestServiceSQLite(t *testing.T) {
	runOnDatabase(t, "sqlite:shop.db", append(everyDatabase("blob", "x'00ff'"),
		trial{"\n- {sql: SELECT 1, database: $ABSENT}", "indeterminate", "no such SQLite file"},
	), "--allow-scripts", "--var", "ABSENT=sqlite:absent.db")
}

func TestServiceInterpreters(t *testing.T) {
	t.Setenv("ANTHROPIC_API_KEY", "not-for-scripts")
	t.Setenv("SHOP_KEY", "k3y-of-the-shop")
	files, trials := map[string]string{}, []trial{}
	for language, code := range map[string]struct{ echo, failing string }{
		"python": {"import os\nprint('{', vars['SHOP_KEY'])\nresult = {'note': vars['NOTE'], 'list': [1, True, os.getenv('ANTHROPIC_API_KEY')]}", "assert 1 == 2, 'no cart'"},
		"node":   {"console.log('{', vars.SHOP_KEY)\nreturn {note: await vars.NOTE, list: [1, true, process.env.ANTHROPIC_API_KEY]}", "require('node:assert').ok(false, 'no cart')"},
		"java": {"import java.time.Duration;\nSystem.out.println(\"{\" + vars.get(\"SHOP_KEY\"));\n" +
			`return Map.of("note", vars.get("NOTE"), "list", Arrays.asList(Duration.ofDays(1).toDays(), true, System.getenv("ANTHROPIC_API_KEY")));`, `assert 1 == 2 : "no cart";`},
		"groovy": {"println '{' + vars.SHOP_KEY\nreturn [note: vars.NOTE, list: [1, true, System.getenv('ANTHROPIC_API_KEY')]]", "assert 1 == 2 : 'no cart'"},
	} {
		files["echo."+language] = code.echo
		trials = append(trials, trial{`
- {script: ` + language + `, file: echo.` + language + `, secrets: [SHOP_KEY], expect: {$.note: $NOTE, $.list: [1, true, null]}}
- script: ` + language + `
  code: |
    ` + code.failing, "failed", "no cart"})
	}
	late := filepath.Join(t.TempDir(), "late")
	trials = append([]trial{
		{"\n- {script: python, timeout: 1s, code: \"import os; os.system('(sleep 3; touch " + late + ") & sleep 60')\"}", "indeterminate", "time limit of 1s"},
		{"\n- {script: python, code: 'if'}", "indeterminate", "could not start: line 1"},
		{"\n- {script: python, code: 'result = 1 == 2'}", "failed", "result is false"},
		{"\n- {script: node, code: 'await new Promise(() => {})'}", "indeterminate", "stopped before its end"},
		{"\n- {script: node, code: 'return vars.SHOP_KEY'}", "indeterminate", "Add secrets: [SHOP_KEY]"},
	}, trials...)
	report := runTrials(t, blankApp, files, trials, "--allow-scripts", "--secret", "SHOP_KEY", "--var", "NOTE=Zoë's \"💡\"\n\\ `x` $HOME")
	if strings.Contains(report, "k3y-of-the-shop") || strings.Count(report, "What the script printed") < len(files) {
		t.Errorf("what was printed is missing or not masked:\n%s", report)
	}
	if _, err := os.Stat(late); err == nil {
		t.Error("a script's child outlived its time limit")
	}
}
