package cli

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
)

// isTerminal reports whether w can be coloured and drawn over.
func isTerminal(w io.Writer) bool {
	file, isFile := w.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" && enableEscapes(file)
}

// askUnseen takes a line from a terminal without showing it. Any other input is left to read.
func (p *program) askUnseen(question string, read func(io.Reader) ([]byte, error)) ([]byte, error) {
	input := int(os.Stdin.Fd())
	if !term.IsTerminal(input) {
		return read(os.Stdin)
	}
	fmt.Fprint(p.stderr, question, ": ")
	defer fmt.Fprintln(p.stderr)
	return term.ReadPassword(input)
}
