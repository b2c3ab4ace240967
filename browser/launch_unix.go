//go:build unix

package browser

import (
	"os"
	"os/exec"
	"syscall"
)

// attach hands the browser its pipes. It exits when they close, so it does not
// outlive a killed parent. In a group of its own it does not see Ctrl-C, and the
// run can end in order.
func attach(command *exec.Cmd, commands, answers *os.File) {
	command.ExtraFiles = []*os.File{commands, answers}
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	dieWithParent(command.SysProcAttr)
}

func killTree(process *os.Process) {
	_ = syscall.Kill(-process.Pid, syscall.SIGKILL) // It may have ended already.
}
