package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableEscapes is needed by the classic console, which otherwise prints escape sequences as text.
func enableEscapes(file *os.File) bool {
	var mode uint32
	console := windows.Handle(file.Fd())
	return windows.GetConsoleMode(console, &mode) == nil &&
		windows.SetConsoleMode(console, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
