package script

import (
	"os/exec"
	"strconv"
)

// runInGroup ends the command's children with it when its time is up.
func runInGroup(command *exec.Cmd) error {
	command.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(command.Process.Pid)).Run()
	}
	return command.Run()
}
