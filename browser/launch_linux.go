package browser

import "syscall"

// dieWithParent also ends a browser that is too stuck to notice its closed pipes.
func dieWithParent(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGKILL }
