//go:build unix

package script

import (
	"os/exec"
	"syscall"
)

// runInGroup leaves nothing running that the command started.
func runInGroup(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	if err := command.Start(); err != nil {
		return err
	}
	defer func() { _ = command.Cancel() }() // The group is usually empty by now.
	return command.Wait()
}
