package form

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"approxima/internal/datacheck"
	"approxima/internal/journey"
)

// The ways in which a table's rows are compared.
const (
	MatchExactly  = "exactly"
	MatchAnyOrder = "any_order"
	MatchContains = "contains"
)

// Table is a table of the page, as a whole or by one row.
type Table struct {
	Table   string            `json:"table" doc:"The table, as a sentence would name it" example:"the \"Orders\" table"`
	Rows    Value             `json:"rows,omitempty" doc:"The rows that it must have: a list of objects by column, a list of lists with the headers first, or a variable that holds either" example:"[{Name: Lamp, Status: Open}]"`
	CSV     string            `json:"csv,omitempty" doc:"A CSV file with the rows that it must have, under their headers" example:"orders.csv"`
	Match   string            `json:"match,omitempty" doc:"How the rows are compared. Left out, exactly" enum:"exactly,any_order,contains"`
	Columns []string          `json:"columns,omitempty" doc:"The only columns to compare or save" example:"[Name, Status]"`
	Save    string            `json:"save,omitempty" doc:"A variable for the rows as a list of objects, or for the one row as an object" example:"ORDERS"`
	Row     map[string]string `json:"row,omitempty" doc:"The one row whose cells have these texts, by column" example:"{Name: Lamp, Status: Open}"`
	Click   string            `json:"click,omitempty" doc:"What to click in that row" example:"Edit"`
	Do      string            `json:"do,omitempty" doc:"A sentence to do or check within that row" example:"Tick the checkbox"`
}

// Defines implements Definer.
func (t *Table) Defines() []string { return named(t.Save) }

// Title implements Fields.
func (t *Table) Title() string {
	switch {
	case t.Click != "":
		return fmt.Sprintf("Click %q in the row of %s with %s", t.Click, t.Table, RowWords(t.Row))
	case t.Do != "":
		return fmt.Sprintf("In the row of %s with %s: %s", t.Table, RowWords(t.Row), t.Do)
	case t.Row != nil:
		return fmt.Sprintf("Find the row of %s with %s", t.Table, RowWords(t.Row))
	case t.Rows != nil || t.CSV != "":
		return "Check the rows of " + t.Table
	default:
		return fmt.Sprintf("Save %s as %s", t.Table, t.Save)
	}
}

// RowWords describes a row by its cells.
func RowWords(row map[string]string) string {
	var cells []string
	for _, column := range slices.Sorted(maps.Keys(row)) {
		cells = append(cells, column+" "+journey.Quote(row[column]))
	}
	return strings.Join(cells, ", ")
}

// Faults implements Fields.
func (t *Table) Faults() map[string]string {
	faults := map[string]string{"save": savedNameFault(t.Save)}
	compares := t.Rows != nil || t.CSV != ""
	switch {
	case strings.TrimSpace(t.Table) == "":
		faults["table"] = `name the table, as in: the "Orders" table`
	case howMany(t.Rows != nil, t.CSV != "", t.Row != nil) > 1:
		faults["table"] = "keep one of rows, csv and row"
	case t.Click != "" && t.Do != "":
		faults["do"] = "keep one of click and do"
	case len(t.Row) == 0 && (t.Row != nil || t.Click != "" || t.Do != ""):
		faults["table"] = "say which row by its cells, as in row: {Name: Lamp}"
	case !compares && t.Row == nil && t.Save == "":
		faults["table"] = "say what to do with it: rows or csv to compare, save, or row"
	case t.Match != "" && (!compares || !slices.Contains([]string{MatchExactly, MatchAnyOrder, MatchContains}, t.Match)):
		faults["match"] = "it goes with rows or csv, and is exactly, any_order or contains"
	case t.Rows != nil:
		faults["rows"] = t.rowsFault()
	}
	return withoutBlanks(faults)
}

func (t *Table) rowsFault() string {
	value, _ := datacheck.Decode(t.Rows) // What is no JSON is no list either.
	if text, isText := value.(string); isText && journey.VariablePattern.FindString(text) == cmp.Or(text, " ") {
		return ""
	}
	if _, err := t.Expected(value); err != nil {
		return err.Error()
	}
	return ""
}

// Expected turns a list of objects, or of lists with the headers first, into the rows to compare.
func (t *Table) Expected(value any) ([]map[string]string, error) {
	list, isList := value.([]any)
	if !isList {
		return nil, errors.New("the rows must be a list, as in [{Name: Lamp}], or a variable that holds one")
	}
	var headers []any
	if len(list) > 0 {
		if headers, isList = list[0].([]any); isList {
			list = list[1:]
		}
	}
	rows := make([]map[string]string, len(list))
	for i, item := range list {
		cells, _ := item.(map[string]any)
		if values, isList := item.([]any); isList && len(values) == len(headers) {
			cells = map[string]any{}
			for at, header := range headers {
				cells[datacheck.Text(header)] = values[at]
			}
			if len(cells) < len(headers) {
				return nil, errors.New("two headers of the rows are the same; name each column once")
			}
		}
		var err error
		if rows[i], err = t.compared(cells); err != nil {
			return nil, fmt.Errorf("row %d %w", i+1, err)
		}
	}
	if len(rows) == 0 && t.Match == MatchContains {
		return nil, errors.New("there are no rows to look for, so the check could not fail; give at least one")
	}
	return rows, nil
}

func (t *Table) compared(cells map[string]any) (map[string]string, error) {
	if len(cells) == 0 {
		return nil, errors.New("must be an object by column, or a list with one cell for each header")
	}
	row := map[string]string{}
	for column, cell := range cells {
		if len(t.Columns) > 0 && !slices.ContainsFunc(t.Columns, func(kept string) bool { return strings.EqualFold(kept, column) }) {
			continue
		}
		if row[column] = ""; cell != nil {
			row[column] = datacheck.Text(cell)
		}
	}
	if len(row) < len(t.Columns) {
		return nil, fmt.Errorf("lacks one of the columns %s", strings.Join(t.Columns, ", "))
	}
	return row, nil
}
