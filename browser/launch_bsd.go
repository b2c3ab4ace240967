//go:build unix && !linux

package browser

import "syscall"

// dieWithParent has no kernel support here; the closing pipes end the browser.
func dieWithParent(*syscall.SysProcAttr) {}

func sharedMemoryFlags() []string { return nil }
