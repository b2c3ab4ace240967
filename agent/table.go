package agent

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"approxima/internal/datacheck"
	"approxima/internal/form"
	"approxima/internal/journey"
	"approxima/internal/literal"
)

var _ = leaf((*step).table)

const mostRowsShown = 20

func (s *step) table(ctx context.Context, fields *form.Table) error {
	named, err := literal.ReadTable(fields.Table)
	if err != nil {
		return err
	}
	resolved, err := s.resolve(journey.Op{Target: named})
	if err != nil {
		return err
	}
	if fields.Row != nil {
		return s.tableRow(ctx, fields, named, resolved.Target)
	}
	expected, err := s.expectedRows(fields)
	if err != nil {
		return err
	}
	return s.await(ctx, expected != nil && len(expected) == 0, func(probe journey.Probe, evidence *journey.Evidence) error {
		grid, err := readGrid(probe, resolved.Target, evidence)
		if err != nil {
			return err
		}
		if expected != nil {
			evidence.Expected = datacheck.Text(expected[:min(len(expected), mostRowsShown)])
			err = grid.Compare(expected, fields.Match == "" || fields.Match == form.MatchExactly, fields.Match == form.MatchContains)
		}
		if grid.IsPartial && (err != nil || fields.Match != form.MatchContains || fields.Save != "") {
			return errPartialTable
		}
		if err != nil || fields.Save == "" {
			return err
		}
		rows, err := grid.Objects(fields.Columns)
		if err == nil {
			s.define(fields.Save, datacheck.Text(rows))
		}
		return err
	})
}

var errPartialTable = &journey.Unmet{Cause: journey.Unsure, Reason: "the table draws only the rows that are scrolled into view, so it cannot be read whole; filter it first"}

func readGrid(probe journey.Probe, target *journey.Target, evidence *journey.Evidence) (*datacheck.Grid, error) {
	table, err := probe.Table(target)
	if err != nil {
		return nil, err
	}
	grid := datacheck.NewGrid(table)
	lines := []string{strings.Join(grid.Names(), " | ")}
	for row := range min(len(grid.Rows), mostRowsShown) {
		lines = append(lines, grid.Line(row))
	}
	if len(grid.Rows) > mostRowsShown {
		lines = append(lines, fmt.Sprintf("and %d more", len(grid.Rows)-mostRowsShown))
	}
	evidence.Seen = strings.Join(lines, "\n")
	return grid, nil
}

// expectedRows are nil for a step that compares none.
func (s *step) expectedRows(fields *form.Table) ([]map[string]string, error) {
	if fields.CSV != "" {
		name, err := s.fill(fields.CSV)
		if err != nil {
			return nil, err
		}
		objects, err := s.rowsOf(name)
		if err != nil {
			return nil, err
		}
		rows := make([]any, len(objects))
		for i, object := range objects {
			rows[i], _ = datacheck.Decode(object) // Expected refuses what is no object.
		}
		return fields.Expected(rows)
	}
	if fields.Rows == nil {
		return nil, nil
	}
	filled, err := datacheck.FillJSON(fields.Rows, s.lookup)
	if err != nil {
		return nil, err
	}
	rows, _ := datacheck.Decode(filled) // Expected refuses what is no list.
	if held, isVariable := rows.(string); isVariable {
		rows, _ = datacheck.Decode([]byte(held))
	}
	return fields.Expected(rows)
}

func (s *step) tableRow(ctx context.Context, fields *form.Table, named, table *journey.Target) error {
	cells := map[string]string{}
	for column, text := range fields.Row {
		if err := s.fillAll(&column, &text); err != nil {
			return err
		}
		cells[column] = text
	}
	// The page finds the row anew by its cells at the moment of acting, so one that has moved is never mistaken for its neighbour.
	row := &journey.Target{Name: strings.ReplaceAll(form.RowWords(fields.Row), `"`, ""), Quoted: true, Role: journey.RoleRow, Within: named}
	err := s.await(ctx, false, func(probe journey.Probe, evidence *journey.Evidence) error {
		evidence.Expected = "one row with " + form.RowWords(cells)
		grid, err := readGrid(probe, table, evidence)
		if err != nil {
			return err
		}
		at, texts, err := grid.Find(cells)
		if _, isMissing := errors.AsType[*datacheck.Mismatch](err); isMissing && grid.IsPartial {
			return errPartialTable
		} else if err != nil {
			return err
		}
		encoded, _ := json.Marshal(texts) // Texts always encode.
		row.CSS, evidence.Seen = journey.RowSelector+hex.EncodeToString(encoded), grid.Line(at)
		if fields.Save == "" {
			return nil
		}
		rows, err := grid.Objects(fields.Columns)
		if err == nil {
			s.define(fields.Save, datacheck.Text(rows[at]))
		}
		return err
	})
	if err != nil || fields.Click+fields.Do == "" {
		return err
	}
	readings := []journey.Plan{{{Kind: journey.Click, Target: &journey.Target{Name: fields.Click, Quoted: true, Within: row}}}}
	if fields.Do != "" {
		if readings, err = literal.ReadInRow(fields.Do, row); err != nil {
			return err
		}
	}
	return s.follow(ctx, slices.Clip(readings), func(_ context.Context, _ journey.Op, outcome journey.Outcome) error { return faultOf(outcome) })
}
