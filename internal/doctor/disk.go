package doctor

import (
	"errors"
	"os"

	"github.com/dustin/go-humanize"
)

func tryWriting(folder string) error {
	file, err := os.CreateTemp(folder, ".doctor-")
	if err != nil {
		return err
	}
	_, err = file.WriteString("\n")
	return errors.Join(err, file.Close(), os.Remove(file.Name()))
}

func freeIn(free uint64, folder string) string { return humanize.Bytes(free) + " is free in " + folder }
