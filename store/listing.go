package store

import (
	"fmt"
	"strings"

	"approxima/internal/catalog"
)

// conditions gathers a WHERE clause.
type conditions struct {
	clauses   []string
	arguments []any
}

// given adds a clause with one parameter, unless its value is empty.
func (c *conditions) given(clause, value string) {
	if value != "" {
		c.add(clause, value)
	}
}

func (c *conditions) add(clause string, arguments ...any) {
	c.clauses, c.arguments = append(c.clauses, clause), append(c.arguments, arguments...)
}

func (c *conditions) where() string {
	if len(c.clauses) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(c.clauses, " AND ")
}

// arrivalOrder sorts runs or batches by their serials.
type arrivalOrder bool

const (
	oldestFirst arrivalOrder = false
	newestFirst arrivalOrder = true
)

func (o arrivalOrder) String() string {
	if o == newestFirst {
		return " ORDER BY serial DESC"
	}
	return " ORDER BY serial"
}

// cut selects the rows of a page that is not empty, in no set order. It counts
// from the nearer end of the list, and reads no further than its last match.
func (o arrivalOrder) cut(paging catalog.Paging, total int) string {
	before := paging.Offset()
	size := min(paging.Limit(), total-before)
	if after := total - before - size; after < before {
		o, before = !o, after
	}
	return fmt.Sprintf("%s LIMIT %d OFFSET %d", o, size, before)
}
