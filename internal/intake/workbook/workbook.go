// Package workbook lets intake read XLSX files. It is imported for that effect alone.
package workbook

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"

	"github.com/xuri/excelize/v2"

	"approxima/internal/intake"
)

func init() { intake.OpenWorkbook = open }

type book struct{ *excelize.File }

// open trusts the sizes that the archive states, since reading past one is an error.
func open(data []byte) (intake.Workbook, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, errors.New("this is no XLSX workbook, or it has a password. Save it again as .xlsx, without one")
	}
	var size uint64
	for _, file := range archive.File {
		size += min(file.UncompressedSize64, intake.MaxUnpacked+1)
	}
	if size > intake.MaxUnpacked {
		return nil, errors.New("the workbook unpacks to more than 500 MB. Export fewer cases at a time")
	}
	file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: intake.MaxUnpacked})
	if err != nil {
		return nil, fmt.Errorf("the workbook cannot be read: %w. Save it again as .xlsx", err)
	}
	return book{file}, nil
}

func (b book) Sheets() []string { return b.GetSheetList() }

func (b book) Each(sheet string, take func(line int, cells []string) bool) error {
	rows, err := b.Rows(sheet)
	if err != nil {
		return fmt.Errorf("the sheet %q cannot be read: %w", sheet, err)
	}
	for line := 1; rows.Next(); line++ {
		var cells []string
		if cells, err = rows.Columns(); err != nil || !take(line, cells) {
			break
		}
	}
	if err := errors.Join(err, rows.Error(), rows.Close()); err != nil {
		return fmt.Errorf("the sheet %q cannot be read: %w", sheet, err)
	}
	return nil
}
