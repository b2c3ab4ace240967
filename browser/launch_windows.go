package browser

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"
)

// attach hands the browser its pipes, as handles named in a flag. It exits when
// they close, so it does not outlive a killed parent.
func attach(command *exec.Cmd, commands, answers *os.File) {
	command.SysProcAttr = &syscall.SysProcAttr{
		CreationFlags:              syscall.CREATE_NEW_PROCESS_GROUP,
		AdditionalInheritedHandles: []syscall.Handle{syscall.Handle(commands.Fd()), syscall.Handle(answers.Fd())},
	}
	command.Args = append(command.Args, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", commands.Fd(), answers.Fd()))
	// Edge may otherwise start itself anew, without the pipes.
	command.Args = append(command.Args, "--edge-skip-compat-layer-relaunch")
}

// killTree needs to end only the first process: Chromium's children are in its job object.
func killTree(process *os.Process) {
	_ = process.Kill() // It may have ended already.
}

func sharedMemoryFlags() []string { return nil }
