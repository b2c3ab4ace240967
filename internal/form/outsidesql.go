package form

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"approxima/internal/journey"
)

// SQL runs one statement on a database.
type SQL struct {
	SQL      string            `json:"sql" code:"true" doc:"One statement. Each $NAME is bound as a parameter, so write it without quotes" example:"SELECT state FROM orders WHERE id = $ORDER"`
	Database string            `json:"database" required:"true" doc:"The secret variable that holds the database's address" example:"$DATABASE_URL"`
	Rows     string            `json:"rows,omitempty" doc:"How many rows it must return: a number, at least N, or at most N" example:"1"`
	Affected string            `json:"affected,omitempty" doc:"How many rows it must insert, update or delete" example:"1"`
	Expect   map[string]Value  `json:"expect,omitempty" doc:"A column of the only row, or a JSONPath into the list of rows, and its value" example:"{state: open}"`
	Save     map[string]string `json:"save,omitempty" doc:"A variable, and the column or JSONPath to keep in it; $ is all rows" example:"{STATE: state}"`
	Timeout  string            `json:"timeout,omitempty" doc:"How long a read is tried again until its checks hold" example:"30s"`
}

// Title implements Fields.
func (q *SQL) Title() string { return "SQL: " + opening(q.SQL) }

// Defines implements Definer.
func (q *SQL) Defines() []string { return slices.Sorted(maps.Keys(q.Save)) }

// Address is the name of the variable that holds the database's address.
func (q *SQL) Address() string { return soleVariable(q.Database) }

// Faults implements Fields.
func (q *SQL) Faults() map[string]string {
	faults := map[string]string{}
	if strings.TrimSpace(q.SQL) == "" {
		faults["sql"] = "the statement is empty. Write one, such as SELECT count(*) FROM orders"
	}
	if q.Address() == "" {
		faults["database"] = "the database's address must come from a secret variable. Write database: $DATABASE_URL, and give that variable the address"
	}
	for key, written := range map[string]string{"rows": q.Rows, "affected": q.Affected} {
		if _, err := ReadAmount(written); written != "" && len(journey.VariablesIn(written)) == 0 && err != nil {
			faults[key] = err.Error()
		}
	}
	if q.Affected != "" && (q.Rows != "" || len(q.Expect)+len(q.Save) > 0) {
		faults["affected"] = "affected is for a statement that returns no rows, so it does not go with rows, expect or save. With RETURNING, check rows"
	}
	noteChecks(faults, q.Expect, q.Save, func(place string) string {
		if strings.HasPrefix(place, "$") {
			return place
		}
		return "$.column"
	})
	notePatience(faults, q.Timeout)
	return faults
}

// Amount is a number of rows that a step wants.
type Amount struct {
	bound  string
	number int64
}

var amountPattern = regexp.MustCompile(`^(?:(at least|at most) +)?(\d{1,18})$`)

// ReadAmount reads "3", "at least 3" or "at most 3".
func ReadAmount(written string) (Amount, error) {
	groups := amountPattern.FindStringSubmatch(strings.ToLower(strings.TrimSpace(written)))
	if groups == nil {
		return Amount{}, fmt.Errorf("%s is not a number of rows. Write it like 1, at least 1, or at most 5", journey.Quote(written))
	}
	number, err := strconv.ParseInt(groups[2], 10, 64)
	if groups[1] == "at least" && number == 0 {
		err = fmt.Errorf("%s is always true. Ask for at least 1, or leave it out", journey.Quote(written))
	}
	return Amount{groups[1], number}, err
}

// Admits reports whether count is such an amount.
func (a Amount) Admits(count int64) bool {
	return count == a.number || a.bound == "at least" && count > a.number || a.bound == "at most" && count < a.number
}
